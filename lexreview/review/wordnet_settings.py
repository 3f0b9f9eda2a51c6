"""Changing how a wordnet is reviewed. Its decisions follow at once."""

from typing import Any

from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.review.decisions import recompute_decisions
from lexreview.review.locking import locked
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet

LARGEST_QUORUM = 9


def set_guidelines(user: User, wordnet: Wordnet, text: str) -> None:
    require_role(user, wordnet, Role.ADJUDICATOR)
    if Wordnet.objects.filter(pk=wordnet.pk).exclude(guidelines=text).update(guidelines=text):
        audit(user, "guidelines changed", wordnet.key, text)


def set_quorum(user: User, wordnet: Wordnet, quorum: int, share: float = 1) -> None:
    """Ask for `quorum` verdicts on `share` of the candidates, those already decided included."""
    require_role(user, wordnet, Role.ADJUDICATOR)
    if not (1 <= quorum <= LARGEST_QUORUM and 0 <= share <= 1):
        message = _("Ask for 1 to %(most)d verdicts, on a share between 0 and 1.")
        raise Refusal(message % {"most": LARGEST_QUORUM})
    _change(user, wordnet, "quorum changed", quorum=quorum, quorum_share=share)


def set_reference(
    user: User, wordnet: Wordnet, *, reference: Wordnet | None, inherits: bool, is_reference: bool
) -> None:
    require_admin(user)
    if reference == wordnet:
        raise Refusal(_("A wordnet cannot be its own reference."))
    if inherits and reference is None:
        raise Refusal(_("Choose the reference whose relations it inherits."))
    values = {"reference": reference, "inherits": inherits, "is_reference": is_reference}
    _change(user, wordnet, "reference changed", **values)


def _change(user: User, wordnet: Wordnet, action: str, **values: Any) -> None:
    with locked(wordnet) as current:
        changed = {name: new for name, new in values.items() if getattr(current, name) != new}
        if not changed:
            return
        for name, new in changed.items():
            setattr(current, name, new)
        current.save(update_fields=list(changed))
        recompute_decisions(current)
        audit(user, action, current.key, ", ".join(f"{n}: {new}" for n, new in changed.items()))
