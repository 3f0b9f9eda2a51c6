"""What beat calls to finish, or clear away, bulk work that a kill cut short."""

from lexreview.review.decisions.deciding import settle
from lexreview.review.models import Backlog
from lexreview.review.verdicts.landing import discard_silent_stages
from lexreview.wordnets.models import Wordnet


def tick() -> None:
    for wordnet in Wordnet.objects.filter(pk__in=Backlog.objects.values("wordnet")):
        settle(wordnet)
    discard_silent_stages()
