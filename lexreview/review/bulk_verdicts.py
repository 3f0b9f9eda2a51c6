"""One answer for many candidates, given and undone as one."""

import uuid

from django.db.models import QuerySet

from lexreview.accounts.models import User
from lexreview.review.choices import Answer, Origin
from lexreview.review.entries import Entry
from lexreview.review.models import Candidate
from lexreview.review.verdicts import Receipt, record_verdicts
from lexreview.wordnets.models import Wordnet
from ntnmodel.relations import PARENT_TYPES


def record_bulk_verdict(
    user: User,
    wordnet: Wordnet,
    candidates: QuerySet[Candidate],
    answer: str,
    reason: str = "",
    action: uuid.UUID | None = None,
    content: object = None,
) -> Receipt:
    """Best first. As on a card, accepting a synset's parent leaves the model's rivals moot.

    content: what was selected. `candidates` will not do, since a repeat finds them decided.
    """
    entries, given_parent = [], set()
    rows = candidates.order_by("rank", "pk").values_list("source", "type", "target", "origin")
    for source, kind, target, origin in rows:
        if answer == Answer.ACCEPT and kind in PARENT_TYPES:
            if origin == Origin.MODEL and source in given_parent:
                continue
            given_parent.add(source)
        entries.append(Entry((source, kind, target), answer, reason))
    said = [wordnet.key, answer, reason, content]
    receipt = record_verdicts(user, wordnet, entries, action=action, partly=True, content=said)
    receipt.lesser_rivals = len(rows) - len(entries)
    return receipt
