"""Decisions that the first version left on an id after their synset had moved to another."""

from django.db.models import Max

from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.models import Verdict
from lexreview.wordnets.identity.likeness import Sketch, is_edit
from lexreview.wordnets.identity.succession import Description
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import synsets_of


def note_misplaced(wordnet: Wordnet) -> None:
    """It took one shared lemma for proof. The next handover follows these, or holds them."""
    given = Verdict.objects.given().filter(wordnet=wordnet).order_by("pk")
    if not (seen := dict(given.values_list("key", "ends"))):
        return
    rows = synsets_of(wordnet).values_list("key", "ili", "lemmas")
    synsets = {key: Sketch.of(key, "", ili, lemmas, "") for key, ili, lemmas in rows}
    in_use = {sketch.lemmas for sketch in synsets.values()}

    def lost(key: str, end: Description) -> Description | None:
        was, now = Sketch.of(key, "", end["ili"], end["lemmas"], ""), synsets.get(key)
        if not now or (was.ili and now.ili) or was.lemmas not in in_use or is_edit(was, now):
            return None
        # With its id it is not looked for elsewhere, since one lemma may well be another sense.
        return end if len(was.lemmas) > 1 else end | {"id": key}

    last = Verdict.objects.aggregate(last=Max("pk"))["last"]
    decisions = decisions_of(wordnet).filter(lost__isnull=True)
    for pk, key, *ids in list(decisions.values_list("pk", "verdict_key", "source", "target")):
        if any(ends := list(map(lost, ids, seen.get(key, ())))):
            decisions.filter(pk=pk).update(lost=ends, lost_after=last)
