"""Filling a trained starter site with simulated people, candidates and verdicts, in bulk.

Django must be set up before this is imported.
"""

import json
import random
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from benchmarks.load.sites import ADMIN, TEAM, WORDNET
from benchmarks.start import PASSWORD
from lexreview.accounts.models import User
from lexreview.accounts.people import create_user
from lexreview.db.bulk import insert_rows
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.choices import Answer, Origin, Outcome, Status
from lexreview.review.decisions.locking import live_batch
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Action, Batch, Candidate, Decision, Verdict
from lexreview.wordnets.access import find_wordnet, set_role
from lexreview.wordnets.models import Relation, Role, SearchKey, Synset, Wordnet
from lexreview.wordnets.synsets import synsets_of
from ntnmodel.relations import rules
from ntnmodel.relations.types import Edge

DAYS = 80
# Accepting one of this type settles no other candidate, so bulk rows need no recomputing.
JUDGED_TYPE = "classified_by"
OPEN_TYPES = ("hypernym", "holo_part", JUDGED_TYPE)

draw = random.Random(0)


def simulate(candidates: int, verdicts: int, copies: int) -> None:
    wordnet = find_wordnet(WORDNET)
    batch = live_batch(wordnet)
    assert batch, f"{WORDNET} has no queue"
    team = [create_user(None, name) for name in TEAM]
    for person in team:
        set_role(None, person, None, Role.LEXICOGRAPHER)
    nouns = {synset.key: synset for synset in synsets_of(wordnet).filter(pos="n").order_by("key")}
    _shuffle(batch)
    edges = _new_edges(wordnet, batch, list(nouns))
    judged = list(islice(edges([JUDGED_TYPE]), verdicts))
    _add_verdicts(wordnet, judged, team, nouns)
    _add_candidates(batch, judged, Status.DECIDED)
    lacking = max(candidates - batch.candidates.filter(status=Status.OPEN).count(), 0)
    _add_candidates(batch, list(islice(edges(OPEN_TYPES), lacking)), Status.OPEN)
    _multiply(copies)
    create_user(None, ADMIN, is_admin=True)
    User.objects.filter(username__in=[ADMIN, *TEAM]).update(password=make_password(PASSWORD))


def _shuffle(batch: Batch) -> None:
    """So that any stretch of the queue has the run's own mix of bridges and rival parents."""
    real = list(batch.candidates.order_by("pk").values_list("pk", flat=True))
    draw.shuffle(real)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE review_candidate SET rank = %s, confidence = %s WHERE id = %s",
            [(rank, 0.99 - 0.49 * rank / len(real), pk) for rank, pk in enumerate(real, 1)],
        )


def _new_edges(
    wordnet: Wordnet, batch: Batch, nouns: list[str]
) -> Callable[[Sequence[str]], Iterator[Edge]]:
    """Makes endless random relations that the graph rules allow, each pair of synsets once."""
    graph = view_of(wordnet).graph
    real = list(batch.candidates.values_list("source", "target"))
    pairs, on_cards = {frozenset(pair) for pair in real}, {source for source, _ in real}

    def edges(kinds: Sequence[str]) -> Iterator[Edge]:
        while True:
            source, kind, target = draw.choice(nouns), draw.choice(kinds), draw.choice(nouns)
            edge, pair = (source, kind, target), frozenset((source, target))
            joins_a_card = kind == "hypernym" and source in on_cards
            if not (pair in pairs or joins_a_card or rules.check(graph, edge, "", "")):
                pairs.add(pair)
                yield edge

    return edges


def _insert(model: type[Model], rows: Iterable[dict[str, Any]]) -> None:
    fields = (field for field in model._meta.fields if not (field.primary_key or field.null))
    defaults = {str(field.column): field.get_default() for field in fields}
    if rows := [defaults | row for row in rows]:
        insert_rows(model, list(rows[0]), (tuple(row.values()) for row in rows))


def _proposed(wordnet: Wordnet, edge: Edge, confidence: float) -> dict[str, Any]:
    return dict(zip(("source", "type", "target"), edge, strict=True)) | {
        "wordnet_id": wordnet.pk,
        "key": AddRelation(*edge).key(wordnet),
        "origin": Origin.MODEL.value,
        "confidence": confidence,
        "run_number": 1,
    }


def _add_candidates(batch: Batch, edges: list[Edge], status: Status) -> None:
    """Behind the run's own, and above the floor."""
    first = batch.candidates.count() + 1
    same = {"batch_id": batch.pk, "status": status.value, "pos": "n", "skipped": ""}
    _insert(
        Candidate,
        (
            _proposed(batch.wordnet, edge, 0.3)
            | same
            | {"rank": rank, "evidence": "{}", "contest": AddRelation(*edge).contest}
            for rank, edge in enumerate(edges, first)
        ),
    )


def _add_verdicts(
    wordnet: Wordnet, edges: list[Edge], team: list[User], synsets: dict[str, Synset]
) -> None:
    verdicts, actions, decisions, now = [], [], [], timezone.now()
    for number, edge in enumerate(edges):
        proposed, is_accepted = _proposed(wordnet, edge, draw.random()), draw.random() < 0.75
        age = timedelta(days=DAYS * (1 - number / len(edges)))
        moment = connection.ops.adapt_datetimefield_value(now - age)
        ends = synsets[edge[0]], synsets[edge[2]]
        given = {
            "user_id": draw.choice(team).pk,
            "answer": (Answer.ACCEPT if is_accepted else Answer.REJECT).value,
            "action": uuid.uuid4().hex,
            "ends": json.dumps([{"ili": end.ili, "lemmas": end.lemmas} for end in ends]),
            "is_sampled": draw.random() < 0.05,
            "seconds": round(draw.uniform(1, 30), 1),
            "created_at": moment,
        }
        verdicts.append(proposed | given)
        person = {"wordnet_id": wordnet.pk, "user_id": given["user_id"]}
        actions.append(person | {"key": given["action"], "created_at": moment})
        outcome = Outcome.ACCEPTED if is_accepted else Outcome.REJECTED
        decided = {"outcome": outcome.value, "decided_at": moment, "evidence": "{}"}
        place = {"release_id": wordnet.release_id, "verdict_key": proposed["key"]}
        decisions.append(proposed | decided | place)
    _insert(Action, actions)
    _insert(Verdict, verdicts)
    _insert(Decision, decisions)


def _multiply(copies: int) -> None:
    """Each wordnet and its queue `copies` times side by side, under other ids. SQLite only."""
    wordnets = {wordnet.pk: wordnet for wordnet in Wordnet.objects.all()}
    live = ", ".join(str(batch.pk) for batch in map(live_batch, wordnets.values()) if batch)
    connection.connection.create_function(
        "candidate_key", 4, lambda pk, *edge: AddRelation(*edge).key(wordnets[pk])
    )
    ends = _renamed("source", "target", "skipped")
    ends["key"] = f"candidate_key(wordnet_id, {ends['source']}, type, {ends['target']})"
    _copy_rows(Synset, copies, _renamed("key", "ili", "concept"))
    _copy_rows(Relation, copies, _renamed("source", "target", "source_concept", "target_concept"))
    _copy_rows(SearchKey, copies, _renamed("synset"))
    _copy_rows(Candidate, copies, ends, also=f"AND batch_id IN ({live}) AND status = 'open'")


def _renamed(*columns: str) -> dict[str, str]:
    return {name: f"iif({name} = '', '', {name} || :suffix)" for name in columns}


def _copy_rows(model: type[Model], copies: int, changed: dict[str, str], also: str = "") -> None:
    table, last = model._meta.db_table, model._default_manager.latest("pk").pk
    columns = [str(field.column) for field in model._meta.fields if not field.primary_key]
    values = ", ".join(changed.get(column, column) for column in columns)
    connection.connection.executemany(
        f"INSERT INTO {table} ({', '.join(columns)}) "
        f"SELECT {values} FROM {table} WHERE id <= {last} {also}",
        [{"suffix": f"-{copy}"} for copy in range(1, copies)],
    )
