"""Loading each wordnet's graph and names before anyone asks, so that no first card is slow."""

import threading
import time
from contextlib import suppress

from django.db import DatabaseError, connection

from lexreview.wordnets.graphs import CACHED_WORDNETS, base_graph
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import chosen_words

EVERY_SECONDS = 5


def keep_warm() -> None:
    threading.Thread(target=_warm_for_ever, daemon=True).start()


def _warm_for_ever() -> None:
    """Both loaders cache by release, so a round costs one query unless there was an import."""
    while True:
        with suppress(DatabaseError):
            for wordnet in Wordnet.objects.reviewed().select_related("reference")[:CACHED_WORDNETS]:
                base_graph(wordnet)
                chosen_words(wordnet)
        connection.close()
        time.sleep(EVERY_SECONDS)
