"""Fills the new columns from what was stored. No verdict's answer, person or ids change."""

import unicodedata
from heapq import merge
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from django.db import migrations
from django.db.models import Count, F, Max, Min

_DROP_GUARDS = {
    "sqlite": [
        "DROP TRIGGER IF EXISTS verdict_no_update",
        "DROP TRIGGER IF EXISTS verdict_no_delete",
    ],
    "postgresql": ["DROP TRIGGER IF EXISTS verdict_no_change ON review_verdict"],
}


def fill(apps: Any, schema_editor: Any) -> None:
    for statement in _DROP_GUARDS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)  # They return after the last migration.
    apps.get_model("review", "Mark").objects.update(first_id=F("synset"))
    for wordnet in apps.get_model("wordnets", "Wordnet").objects.exclude(release=None):
        decisions = apps.get_model("review", "Decision").objects.filter(wordnet=wordnet)
        verdicts = apps.get_model("review", "Verdict").objects.filter(wordnet=wordnet)
        decisions.update(release=wordnet.release_id, verdict_key=F("key"))
        _number_batches(wordnet)
        _list_actions(apps.get_model("review", "Action"), wordnet, verdicts)
        _link_changes(decisions, verdicts)
        _describe_lost(wordnet, decisions, verdicts)
        if not wordnet.is_reference:  # The rules for relations are stricter now.
            apps.get_model("review", "Backlog").objects.create(wordnet=wordnet)


def _number_batches(wordnet: Any) -> None:
    published = wordnet.batches.exclude(published_at=None).order_by("published_at", "pk")
    for turn, batch in enumerate(published, 1):
        wordnet.batches.filter(pk=batch.pk).update(turn=turn)


def _list_actions(action: Any, wordnet: Any, verdicts: Any) -> None:
    def actions(rows: Any) -> Any:
        grouped = rows.values("action", "user").annotate(first=Min("pk"), at=Min("created_at"))
        return grouped.order_by("first")

    both = actions(verdicts.filter(retracts=None)), actions(wordnet.marks)
    action.objects.bulk_create(
        (
            action(wordnet=wordnet, user_id=row["user"], key=row["action"], created_at=row["at"])
            for row in merge(*both, key=itemgetter("at"))
        ),
        batch_size=1000,
        ignore_conflicts=True,
    )


def _link_changes(decisions: Any, verdicts: Any) -> None:
    """A change was stored as a retraction and a verdict with one action."""
    verdicts.filter(is_final=True).update(is_blind=False)
    several = verdicts.values("key").annotate(rows=Count("pk")).filter(rows__gt=1).values("key")
    found = list(verdicts.filter(key__in=several).order_by("key", "pk"))
    for key, group in groupby(found, attrgetter("key")):
        rows = list(group)
        retracted = {row.action: row.retracts_id for row in rows if row.retracts_id}
        given = [row for row in rows if not row.retracts_id]
        for place, row in enumerate(given):
            before = given[:place]
            is_own = {other.user_id == row.user_id for other in before}
            is_blind = row.is_blind and len(is_own) < 2 and not any(v.is_final for v in before)
            if row.action in retracted or is_blind != row.is_blind:
                verdicts.filter(pk=row.pk).update(
                    replaces=retracted.get(row.action), is_blind=is_blind
                )
        latest = given[-1].ends
        if stale := [row.pk for row in given if not all(map(_is_same, row.ends, latest))]:
            decisions.filter(key=key).update(void_until=stale[-1])


def _describe_lost(wordnet: Any, decisions: Any, verdicts: Any) -> None:
    last = verdicts.aggregate(last=Max("pk"))["last"]
    synsets = wordnet.release.synsets.values("ili", "lemmas")
    for decision in decisions.filter(cause__in=["gone", "other_concept"]):
        seen = verdicts.filter(key=decision.key, retracts=None).latest("pk").ends
        lost = []
        for key, end in zip((decision.source, decision.target), seen, strict=True):
            now = synsets.filter(key=key).first()
            lost.append(None if now and _is_same(end, now) else end | {"id": key})
        decisions.filter(pk=decision.pk).update(lost=lost, lost_after=last)


def _is_same(seen: dict[str, Any], now: dict[str, Any]) -> bool:
    if seen["ili"] and now["ili"]:
        return bool(seen["ili"] == now["ili"])
    return seen["lemmas"] == now["lemmas"] or bool(_letters(seen) & _letters(now))


def _letters(end: dict[str, Any]) -> set[str]:
    spelt = (unicodedata.normalize("NFKD", lemma).casefold() for lemma in end["lemmas"])
    return {"".join(filter(str.isalnum, lemma)) for lemma in spelt}


class Migration(migrations.Migration):
    dependencies = [("review", "0003_add_actions_and_stages")]

    operations = [migrations.RunPython(fill)]
