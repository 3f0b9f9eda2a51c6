"""Loading what pages need before anyone asks, so that no first visit is slow.

A child process does the work. In the web server it would hold up every card for seconds, and
leave its memory in use. An import has its releases loaded before they are current.
"""

import gc
import pickle
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from django.conf import settings
from django.template.loader import get_template
from django.urls import reverse

from lexreview.formats.memory import collector_paused
from lexreview.host import lifeline
from lexreview.jobs.chores import keep_doing
from lexreview.review.decisions.views import view_of
from lexreview.review.reports.health import faults_before_review
from lexreview.serving.health import check_health
from lexreview.serving.models import Preload
from lexreview.wordnets.cache import KEPT_WORDNETS, hand_over, keep
from lexreview.wordnets.current import all_wordnets
from lexreview.wordnets.graphs import graph_key
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.words.names import chosen_words

EVERY_SECONDS = 0.5


def keep_warm(server: str) -> None:
    def begin() -> None:
        _warm_pages()
        keep_doing(Warmer(server).round, EVERY_SECONDS)

    threading.Thread(target=begin, daemon=True).start()


class Warmer:
    def __init__(self, server: str) -> None:
        self._server = server
        self._live: set[object] = set()
        self._preloaded: set[object] = set()

    def round(self) -> None:
        """It costs two queries unless there is an import."""
        live = _wanted()
        new = {basis: wordnet for basis, wordnet in live.items() if basis not in self._live}
        self._live = set(live)
        receive_loaded([wordnet for basis, wordnet in new.items() if basis not in self._preloaded])
        self._preloaded -= new.keys()
        for wordnet in new.values():
            view_of(wordnet)
        for asked in Preload.objects.filter(server=self._server):
            coming = {b: w for b, w in _wanted(asked.releases).items() if b not in live}
            receive_loaded(list(coming.values()), asked.releases)
            self._preloaded = set(coming)
            asked.delete()


def _wanted(arriving: Sequence[int] = ()) -> dict[object, Wordnet]:
    live = (wordnet for wordnet in _wordnets_with(arriving).values() if wordnet.release_id)
    wordnets = sorted(live, key=lambda each: each.is_reference)
    return {_basis(wordnet): wordnet for wordnet in wordnets[:KEPT_WORDNETS]}


def _wordnets_with(arriving: Sequence[int]) -> dict[int, Wordnet]:
    """As they will be once those releases are current."""
    wordnets = all_wordnets()
    for wordnet, release in Release.objects.filter(pk__in=arriving).values_list("wordnet", "pk"):
        wordnets[wordnet].release_id = release
    return wordnets


def _warm_pages() -> None:
    reverse("home")
    check_health()  # It imports the broker's client.
    folder = settings.ASSETS / "templates"
    for path in folder.rglob("*.html"):
        get_template(path.relative_to(folder).as_posix())
    gc.freeze()  # The code stays for good, so no collection need walk it.


def _basis(wordnet: Wordnet) -> object:
    return graph_key(wordnet), wordnet.reference and wordnet.reference.release_id


def receive_loaded(wordnets: list[Wordnet], arriving: Sequence[int] = ()) -> None:
    """What the child fails to send, the first page that needs it loads."""
    if not wordnets:
        return
    arguments = [str(wordnet.pk) for wordnet in wordnets] + [f"--arriving={pk}" for pk in arriving]
    with lifeline.spawn("load_wordnets", *arguments, stdout=subprocess.PIPE) as child:
        assert child.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            for _ in wordnets:
                keep(pickle.load(child.stdout))  # From our own child, and never stored.


@collector_paused()
def send_loaded(ids: list[int], pipe: IO[bytes], arriving: Sequence[int] = ()) -> None:
    for wordnet in map(_wordnets_with(arriving).__getitem__, ids):
        faults_before_review(*graph_key(wordnet))
        if not wordnet.is_reference:
            chosen_words(wordnet)
        pickle.dump(hand_over(), pipe)
        pipe.flush()
