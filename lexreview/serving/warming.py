"""Loading what pages need before anyone asks, so that no first visit is slow."""

import gc
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError, connection
from django.template.loader import get_template
from django.urls import reverse

from lexreview.formats.memory import collector_paused
from lexreview.review.health import faults_before_review
from lexreview.review.known import known_relations
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.graphs import CACHED_WORDNETS
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import chosen_words

EVERY_SECONDS = 5


def keep_warm() -> None:
    threading.Thread(target=_warm_for_ever, daemon=True).start()


def _warm_for_ever() -> None:
    """The loaders cache by release, so a round costs one query unless there was an import."""
    _warm_pages()
    releases: list[int | None] = []
    while True:
        with suppress(DatabaseError):
            # References take most room to load, which the others can then use again.
            wordnets = sorted(live_wordnets().values(), key=lambda each: not each.is_reference)
            for wordnet in wordnets[:CACHED_WORDNETS]:
                _warm(wordnet)
            if releases != (releases := [wordnet.release_id for wordnet in wordnets]):
                gc.collect()  # Python's spare tuples would keep that room from the system.
        connection.close()
        time.sleep(EVERY_SECONDS)


def _warm_pages() -> None:
    reverse("home")
    folder = settings.ASSETS / "templates"
    for path in folder.rglob("*.html"):
        get_template(path.relative_to(folder).as_posix())
    gc.freeze()  # The code stays for good, and each full collection would take 60 ms over it.


@collector_paused()
def _warm(wordnet: Wordnet) -> None:
    faults_before_review(known_relations(wordnet).base, wordnet.current_release_id)
    if not wordnet.is_reference:
        chosen_words(wordnet)
