"""An action is what one key press did: some verdicts, or a mark. It is undone as one."""

import uuid

from django.db import transaction

from lexreview.accounts.models import User
from lexreview.review.marks import withdraw_mark
from lexreview.review.models import Mark, Verdict
from lexreview.review.verdicts import undo_verdicts, verdicts_of_action
from lexreview.wordnets.models import Wordnet


def last_action(user: User, wordnet: Wordnet) -> Verdict | Mark | None:
    """The person's latest verdict or mark in the wordnet that still stands."""
    verdict = Verdict.objects.standing().filter(user=user, wordnet=wordnet).order_by("-pk").first()
    mark = wordnet.marks.filter(user=user, withdrawn_at=None).order_by("-pk").first()
    if verdict and mark:
        return verdict if verdict.created_at > mark.created_at else mark
    return verdict or mark


@transaction.atomic
def undo_action(user: User, wordnet: Wordnet, action: uuid.UUID) -> list[Verdict | Mark]:
    """Undo what still stands of the person's own action, and return that."""
    verdicts = undo_verdicts(user, wordnet, verdicts_of_action(user, action))
    marks = list(wordnet.marks.filter(user=user, action=action, withdrawn_at=None))
    for mark in marks:
        withdraw_mark(user, mark)
    return [*verdicts, *marks]
