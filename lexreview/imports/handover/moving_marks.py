"""Marks, flags and assigned filters follow their synsets into a release, under the lock."""

from django.http import QueryDict

from lexreview.imports.handover.tracing import Place, Tracer
from lexreview.review.models import Flag, Mark
from lexreview.wordnets.models import Wordnet


def move_marks(wordnet: Wordnet, tracer: Tracer) -> None:
    marks = list(wordnet.marks.filter(withdrawn_at=None).order_by("-pk"))
    marks.sort(key=lambda mark: bool(mark.lost))  # One that was never lost must follow its synset.
    places = tracer.trace([Place([mark.synset], mark.lost) for mark in marks])
    moved, said = [], set()
    for mark, ([synset], lost) in zip(marks, places, strict=True):
        # One that is found again stays held if its author has also said the same.
        is_doubled = not lost and (mark.user_id, mark.kind, synset) in said
        said |= set() if lost else {(mark.user_id, mark.kind, synset)}
        if not is_doubled and (synset, lost) != (mark.synset, mark.lost):
            mark.synset, mark.lost = synset, lost
            moved.append(mark)
    # Taken out and put back, since two marks may trade ids.
    Mark.objects.filter(pk__in=[mark.pk for mark in moved]).delete()
    Mark.objects.bulk_create(moved)


def move_flags(wordnet: Wordnet, tracer: Tracer) -> None:
    flags = list(wordnet.flags.all())
    ends = [[flag.synset, flag.target] if flag.type else [flag.synset] for flag in flags]
    places = tracer.trace([Place(ids, flag.lost) for ids, flag in zip(ends, flags, strict=True)])
    moved = []
    for flag, before, (ids, lost) in zip(flags, ends, places, strict=True):
        if (list(ids), lost) != (before, flag.lost):
            flag.synset, flag.target, flag.lost = ids[0], ids[-1] if flag.type else "", lost
            moved.append(flag)
    Flag.objects.filter(pk__in=[flag.pk for flag in moved]).delete()
    Flag.objects.bulk_create(moved)


def move_saved_filters(wordnet: Wordnet, tracer: Tracer) -> None:
    for saved in wordnet.saved_filters.all():
        query = QueryDict(saved.query, mutable=True)
        for name in ("branch", "synset"):
            if new := tracer.succession.moved.get(str(query.get(name))):
                query[name] = new
                saved.query = query.urlencode()
                saved.save(update_fields=["query"])
