import io
import pickle
from functools import partial
from unittest import mock

from django.db.models.functions import Now

from lexreview.review.reports.health import faults_before_review
from lexreview.serving import preloads, warming
from lexreview.serving.models import Part, Preload, Pulse
from lexreview.wordnets import cache
from lexreview.wordnets.current import live_wordnets
from lexreview.wordnets.graphs import base_graph, graph_key
from lexreview.wordnets.words.names import chosen_words
from tests import factories


def test_a_new_reference_is_loaded_before_it_is_current(
    arabic, monkeypatch, django_assert_num_queries
):
    sent, current_then = io.BytesIO(), []

    def child(wordnets, arriving=()):
        if arriving:
            current_then.append(live_wordnets()["test-ar"].reference.release_id)
            cache.hand_over()
            warming.send_loaded([wordnet.pk for wordnet in wordnets], sent, arriving)

    Pulse.objects.create(part=Part.WEB, process="web", at=Now())
    monkeypatch.setattr(warming, "receive_loaded", child)
    web = warming.Warmer("web")
    monkeypatch.setattr(preloads, "time", mock.Mock(monotonic=float, sleep=lambda _: web.round()))
    monkeypatch.setattr(factories, "load", partial(factories.load, version="2"))
    factories.english()
    assert (current_then, Preload.objects.count()) == ([arabic.reference.release_id], 0)

    arabic = live_wordnets()["test-ar"]
    assert arabic.reference.release_id != current_then[0]
    cache.hand_over()
    sent.seek(0)
    for _ in range(2):
        cache.keep(pickle.load(sent))
    with django_assert_num_queries(0):
        assert chosen_words(arabic).get("ar-dog", ("", ""))[1] == "dog"
        assert base_graph(arabic).graph.parents("ar-puppy") == ["ar-dog"]
        assert base_graph(arabic.reference).graph.parents("en-dog") == ["en-canine"]
        faults_before_review(*graph_key(arabic))


def test_an_import_does_not_wait_for_a_web_server_that_has_stopped(db):
    Pulse.objects.create(part=Part.WEB, process="web", at=Now())
    progress = mock.Mock(side_effect=lambda *_: Pulse.objects.all().delete())
    preloads.await_preloads([1], progress)
    assert (progress.call_count, Preload.objects.count()) == (1, 0)
