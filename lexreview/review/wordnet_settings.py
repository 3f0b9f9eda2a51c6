"""Changing how a wordnet is reviewed. Its decisions follow at once."""

from copy import copy
from typing import Any

from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.review.decisions import recompute_decisions, verdicts_needed
from lexreview.review.locking import locked
from lexreview.review.models import Decision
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
    with locked(wordnet) as current:
        before = copy(current)
        if _change(user, current, "quorum changed", quorum=quorum, quorum_share=share):
            recompute_decisions(current, _needing_another_number(before, current))


def _needing_another_number(before: Wordnet, now: Wordnet) -> list[str]:
    """Only those decisions can change, and reviewers wait while any are worked out again."""
    decided = Decision.objects.filter(wordnet=now).values_list("key", "source")
    return [
        key
        for key, source in decided
        if verdicts_needed(before, source) != verdicts_needed(now, source)
    ]


def set_reference(
    user: User, wordnet: Wordnet, *, reference: Wordnet | None, inherits: bool, is_reference: bool
) -> None:
    require_admin(user)
    if reference == wordnet:
        raise Refusal(_("A wordnet cannot be its own reference."))
    if inherits and reference is None:
        raise Refusal(_("Choose the reference whose relations it inherits."))
    values = {"reference": reference, "inherits": inherits, "is_reference": is_reference}
    with locked(wordnet) as current:
        if _change(user, current, "reference changed", **values):
            recompute_decisions(current)


def _change(user: User, wordnet: Wordnet, action: str, **values: Any) -> bool:
    changed = {name: new for name, new in values.items() if getattr(wordnet, name) != new}
    if changed:
        for name, new in changed.items():
            setattr(wordnet, name, new)
        wordnet.save(update_fields=list(changed))
        audit(user, action, wordnet.key, ", ".join(f"{n}: {new}" for n, new in changed.items()))
    return bool(changed)
