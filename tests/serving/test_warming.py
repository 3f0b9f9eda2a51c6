import io
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

from lexreview.host import lifeline
from lexreview.review.reports.health import faults_before_review
from lexreview.serving import warming
from lexreview.wordnets import cache
from lexreview.wordnets.graphs import base_graph, graph_key
from lexreview.wordnets.words.names import names_of
from tests.running_site import Site
from tests.small_wordnets import write_small_wordnets


def test_what_was_sent_spares_the_receiver_every_query(arabic, django_assert_num_queries):
    pipe = io.BytesIO()
    warming.send_loaded([arabic.pk, arabic.reference_id], pipe)
    pipe.seek(0)
    assert cache.hand_over() == {}
    for _ in range(2):
        cache.keep(pickle.load(pipe))
    with django_assert_num_queries(0):
        assert names_of(arabic, ["ar-dog"])["ar-dog"].english == "dog"
        assert base_graph(arabic).graph.parents("ar-puppy") == ["ar-dog"]
        assert base_graph(arabic.reference).graph.parents("en-dog") == ["en-canine"]
        assert faults_before_review(*graph_key(arabic))["parentless_verbs"] == [("ar-walk",)]


def test_a_real_child_sends_its_work_and_one_that_fails_does_no_harm(tmp_path, monkeypatch):
    site, spawn = Site(tmp_path), lifeline.spawn
    assert site.command("import_wordnet", *write_small_wordnets(tmp_path)).returncode == 0
    its_own = {"LEXREVIEW_DATA": str(tmp_path / "data"), "DATABASE_URL": ""}
    its_own["DJANGO_SETTINGS_MODULE"] = "lexreview.settings"
    monkeypatch.setattr(lifeline, "spawn", lambda *a, **o: spawn(*a, variables=its_own, **o))
    wordnets = [warming.Wordnet(pk=2), warming.Wordnet(pk=404)]
    warming.receive_loaded(wordnets)
    assert len(cache.hand_over()) == 3


def test_threads_that_ask_together_load_once():
    loads, all_here = [], threading.Barrier(4)

    @cache.Kept
    def slowly(key):
        loads.append(key)
        threading.Event().wait(0.05)
        return object()

    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: (all_here.wait(), slowly(1))[1], range(4)))
    assert (len(found), loads) == (1, [1])
