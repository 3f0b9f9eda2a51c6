"""Loading what pages need before anyone asks, so that no first visit is slow.

A child process does the work. In the web server it would hold up every card for seconds, and
leave its memory in use.
"""

import gc
import pickle
import subprocess
import threading
import time
from contextlib import suppress
from typing import IO

from django.conf import settings
from django.db import DatabaseError, connection
from django.template.loader import get_template
from django.urls import reverse

from lexreview import lifeline
from lexreview.formats.memory import collector_paused
from lexreview.review.health import faults_before_review
from lexreview.review.known import known_relations
from lexreview.serving.health import check_health
from lexreview.wordnets.current import all_wordnets, live_wordnets
from lexreview.wordnets.graphs import graph_key
from lexreview.wordnets.keeping import KEPT_WORDNETS, hand_over, keep
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import chosen_words

EVERY_SECONDS = 5


def keep_warm() -> None:
    threading.Thread(target=_warm_for_ever, daemon=True).start()


def _warm_for_ever() -> None:
    """A round costs one query unless there was an import."""
    _warm_pages()
    tried: set[object] = set()
    while True:
        with suppress(DatabaseError, OSError):
            wordnets = sorted(live_wordnets().values(), key=lambda each: each.is_reference)
            wanted = {_basis(wordnet): wordnet for wordnet in wordnets[:KEPT_WORDNETS]}
            new = [wordnet for basis, wordnet in wanted.items() if basis not in tried]
            tried = set(wanted)
            if new:
                receive_loaded(new)
        connection.close()
        time.sleep(EVERY_SECONDS)


def _warm_pages() -> None:
    reverse("home")
    check_health()  # It imports the broker's client.
    folder = settings.ASSETS / "templates"
    for path in folder.rglob("*.html"):
        get_template(path.relative_to(folder).as_posix())
    gc.freeze()  # The code stays for good, so no collection need walk it.


def _basis(wordnet: Wordnet) -> object:
    return graph_key(wordnet), wordnet.reference and wordnet.reference.release_id


def receive_loaded(wordnets: list[Wordnet]) -> None:
    """What the child fails to send, the first page that needs it loads."""
    ids = (str(wordnet.pk) for wordnet in wordnets)
    with lifeline.spawn("load_wordnets", *ids, stdout=subprocess.PIPE) as child:
        assert child.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            for wordnet in wordnets:
                keep(pickle.load(child.stdout))  # From our own child, and never stored.
                known_relations(wordnet)


@collector_paused()
def send_loaded(ids: list[int], pipe: IO[bytes]) -> None:
    for wordnet in map(all_wordnets().__getitem__, ids):
        faults_before_review(*graph_key(wordnet))
        if not wordnet.is_reference:
            chosen_words(wordnet)
        pickle.dump(hand_over(), pipe)
        pipe.flush()
