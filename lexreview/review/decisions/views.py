"""Loading a wordnet's view, and keeping it in memory from one verdict to the next."""

from collections import defaultdict, deque
from typing import NamedTuple

from django.db import transaction

from lexreview.review.changes.kinds import stored_change
from lexreview.review.changes.view import Layer, View
from lexreview.review.choices import Outcome
from lexreview.review.decisions.lookups import decisions_of
from lexreview.review.models import CHANGE_COLUMNS
from lexreview.wordnets.graphs import base_graph, graph_key
from lexreview.wordnets.models import Wordnet


class _Committed(NamedTuple):
    revision: int
    view: View
    witness: int
    """A decision's id. A release that returns gets new decisions, so this one is then gone."""


# More than the web server has threads: a card is still being drawn while others' verdicts arrive.
_recent: dict[int, deque[tuple[object, View]]] = defaultdict(lambda: deque(maxlen=12))
_committed: dict[int, _Committed] = {}
"""Each wordnet's last view here that cannot be rolled back."""


def view_of(wordnet: Wordnet) -> View:
    if view := dict(_recent[wordnet.pk].copy()).get(_state(wordnet)):
        return view
    witness = decisions_of(wordnet).order_by("revision").values_list("pk", flat=True).first()
    view = _caught_up(wordnet) or load_view(wordnet)
    # Under a newer token these rows may be newer too, and must not be kept for the old one.
    if Wordnet.objects.filter(pk=wordnet.pk, graph_token=wordnet.graph_token).exists():
        remember(wordnet, view, witness)
    return view


def load_view(wordnet: Wordnet) -> View:
    base = base_graph(wordnet)
    view = View(wordnet, base, Layer(base.graph))
    accepted = decisions_of(wordnet).filter(outcome=Outcome.ACCEPTED).order_by("pk")
    for columns in accepted.values_list(*CHANGE_COLUMNS):
        stored_change(*columns).apply(view)
    return view


def _caught_up(wordnet: Wordnet) -> View | None:
    """While another process works through many decisions, read only those that it changed."""
    earlier = _committed.get(wordnet.pk)
    if earlier is None or earlier.view.base is not base_graph(wordnet):
        return None
    if not decisions_of(wordnet).filter(pk=earlier.witness).exists():
        return None
    view = earlier.view.copy()
    changed = decisions_of(wordnet).filter(revision__gt=earlier.revision, is_displaced=False)
    for outcome, *columns in changed.values_list("outcome", *CHANGE_COLUMNS):
        change = stored_change(*columns)
        (change.apply if outcome == Outcome.ACCEPTED else change.withdraw)(view)
    return view


def remember(wordnet: Wordnet, view: View, witness: int | None = None) -> None:
    _recent[wordnet.pk].append((_state(wordnet), view))
    earlier = _committed.get(wordnet.pk)
    latest = _Committed(wordnet.revision, view, witness or (earlier.witness if earlier else 0))
    transaction.on_commit(lambda: _committed.update({wordnet.pk: latest}))


def _state(wordnet: Wordnet) -> object:
    return wordnet.graph_token, graph_key(wordnet)
