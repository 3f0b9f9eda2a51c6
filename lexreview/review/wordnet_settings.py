"""Changing how a wordnet is reviewed. Its decisions follow at once."""

from typing import Any

from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.accounts.staleness import Seen, require_as_seen
from lexreview.errors import Refusal
from lexreview.review.decisions.deciding import settle, unsettle
from lexreview.review.decisions.locking import locked
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet

LARGEST_QUORUM = 9


def set_guidelines(user: User, wordnet: Wordnet, text: str, seen: Seen = None) -> None:
    require_role(user, wordnet, Role.ADJUDICATOR)
    with locked(wordnet) as current:
        require_as_seen(seen, {"guidelines": current.guidelines})
        if Wordnet.objects.filter(pk=wordnet.pk).exclude(guidelines=text).update(guidelines=text):
            audit(user, "guidelines changed", wordnet.key, text)


def set_quorum(
    user: User, wordnet: Wordnet, quorum: int, share: float = 1, seen: Seen = None
) -> None:
    """Ask for `quorum` verdicts on `share` of the candidates, those already decided included."""
    require_role(user, wordnet, Role.ADJUDICATOR)
    if not (1 <= quorum <= LARGEST_QUORUM and 0 <= share <= 1):
        message = _("Ask for 1 to %(most)d verdicts, on a share between 0 and 1.")
        raise Refusal(message % {"most": LARGEST_QUORUM})
    with locked(wordnet) as current:
        require_as_seen(
            seen, {"quorum": current.quorum, "share": round(100 * current.quorum_share)}
        )
        _change(user, current, "quorum changed", quorum=quorum, quorum_share=share)
    settle(wordnet)


def set_reference(
    user: User,
    wordnet: Wordnet,
    *,
    reference: Wordnet | None,
    inherits: bool,
    is_reference: bool,
    seen: Seen = None,
) -> None:
    require_admin(user)
    if reference == wordnet:
        raise Refusal(_("A wordnet cannot be its own reference."))
    if inherits and reference is None:
        raise Refusal(_("Choose the reference whose relations it inherits."))
    values = {"reference": reference, "inherits": inherits, "is_reference": is_reference}
    with locked(wordnet) as current:
        now = {"inherits": current.inherits, "is_reference": current.is_reference}
        require_as_seen(seen, now | {"reference": current.reference_id})
        _change(user, current, "reference changed", **values)
    settle(wordnet)


def _change(user: User, wordnet: Wordnet, action: str, **values: Any) -> None:
    changed = {name: new for name, new in values.items() if getattr(wordnet, name) != new}
    if changed:
        for name, new in changed.items():
            setattr(wordnet, name, new)
        wordnet.save(update_fields=list(changed))
        audit(user, action, wordnet.key, ", ".join(f"{n}: {new}" for n, new in changed.items()))
        unsettle(wordnet)
