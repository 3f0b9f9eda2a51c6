import uuid

import pytest
from rest_framework.test import APIClient
from rest_framework.throttling import UserRateThrottle

from lexreview.formats.records import SynsetRecord
from lexreview.review.models import Verdict
from lexreview.review.wordnet_settings import set_quorum
from tests.factories import DOG, DOOR, WOLF, judge, load, outcome, person

AR = {"wordnet": "test-ar"}


def verdict(edge=DOG, answer="accept", **more):
    return AR | dict(zip(("source", "type", "target"), edge, strict=True), answer=answer, **more)


def column(response, name):
    return [row[name] for row in response.json()["results"]]


def test_a_person_sees_their_own_wordnets_and_the_reference(api, arabic):
    load("test-it", "it", [SynsetRecord("it-dog", "n", "i-dog", ["cane"])])
    client = api(person("limited", "lexicographer", arabic))
    assert column(client.get("wordnets/"), "id") == ["test-ar", "test-en"]
    assert client.get("wordnets/test-ar/").json()["reference"] == "test-en"
    assert client.get("synsets/", {"wordnet": "test-en"}).status_code == 200
    assert client.get("synsets/", {"wordnet": "test-it"}).status_code == 403
    assert client.get("synsets/", {"wordnet": "test-xx"}).status_code == 404


def test_synsets_are_searched_filtered_and_paged(api, arabic, lexicographer):
    client = api(lexicographer)
    assert column(client.get("synsets/", AR | {"search": "مدرسه"}), "id") == ["ar-school"]
    assert column(client.get("synsets/", AR | {"id": "ar-puppy"}), "parents") == [["ar-dog"]]
    last = client.get("synsets/", AR | {"pos": "n", "page_size": 4, "page": 3}).json()
    assert (last["count"], len(last["results"]), last["next"]) == (10, 2, None)


def test_candidates_come_best_first_and_are_filtered(api, arabic, lexicographer):
    client = api(lexicographer)
    assert column(client.get("candidates/", AR), "confidence") == [0.98, 0.95, 0.8, 0.6]
    weak = client.get("candidates/", AR | {"min_confidence": 0, "max_confidence": 0.15})
    assert column(weak, "target") == ["ar-house", "ar-entity"]
    assert client.get("candidates/", AR | {"min_confidence": "nan"}).status_code == 400


def test_a_card_is_held_and_an_empty_queue_says_who_has_the_rest(
    api, arabic, lexicographer, colleague
):
    own, other, parts = api(lexicographer), api(colleague), AR | {"relation": "holo_part"}
    card = own.post("candidates/next/", parts).json()["card"]
    assert card["rivals"][0]["source_synset"]["lemmas"] == ["بَاب"]
    assert other.post("candidates/next/", parts).json()["empty"]["held_by_others"] == 1
    own.post("candidates/skip/", AR | {"keys": [card["lead"]]})
    assert own.post("candidates/next/", parts).json()["empty"]["skipped"] == 1
    assert other.post("candidates/next/", parts).json()["card"]["lead"] == card["lead"]


def test_a_verdict_and_its_undo_are_safe_to_retry_in_any_order(api, arabic, lexicographer):
    client, given = api(lexicographer), verdict(action=uuid.uuid4())
    first, again = client.post("verdicts/", given), client.post("verdicts/", given)
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    for _ in range(2):
        assert client.post(f"verdicts/{first.json()['id']}/undo/").json()["is_undone"]
    assert client.post("verdicts/", given).json()["is_undone"]
    assert (Verdict.objects.count(), outcome(DOG)) == (2, "open")


@pytest.mark.parametrize(("seconds", "kept"), [(599, 599), (3600, None)])
def test_a_verdict_on_a_card_left_open_is_saved_untimed(api, arabic, lexicographer, seconds, kept):
    saved = api(lexicographer).post("verdicts/", verdict(seconds=seconds))
    assert (saved.status_code, saved.json()["seconds"]) == (201, kept)


def test_an_action_reused_for_another_verdict_is_refused_not_swallowed(api, arabic, lexicographer):
    client, action = api(lexicographer), uuid.uuid4()
    client.post("verdicts/", verdict(action=action))
    assert client.post("verdicts/", verdict(WOLF, action=action)).status_code == 409


def test_without_an_action_a_repeat_adds_nothing_and_a_change_must_be_meant(
    api, arabic, lexicographer
):
    client = api(lexicographer)
    sent = verdict(), verdict(), verdict(answer="reject"), verdict(answer="reject", replace=True)
    assert [client.post("verdicts/", each).status_code for each in sent] == [201, 200, 409, 201]
    assert column(client.get("verdicts/", AR), "answer") == ["accept", "reject"]
    assert column(client.get("verdicts/", AR | {"is_undone": False}), "answer") == ["reject"]


@pytest.mark.parametrize(
    ("given", "status", "why"),
    [
        (verdict(("ar-dog", "hypernym", "ar-puppy")), 409, "cycle"),
        (verdict(("ar-cat", "hypernym", "ar-animal")), 409, "no synset ar-cat"),
        (verdict(release=10**9), 409, "imported anew"),
        (verdict(answer="maybe"), 400, "not a valid choice"),
        (verdict(is_final=True), 403, "Only an adjudicator"),
    ],
)
def test_a_verdict_that_cannot_stand_says_why(given, status, why, api, arabic, lexicographer):
    response = api(lexicographer).post("verdicts/", given)
    assert (response.status_code, why in response.text) == (status, True)
    assert not Verdict.objects.exists()


def test_second_opinions_are_blind(api, arabic, lexicographer, colleague, adjudicator):
    set_quorum(adjudicator, arabic, 2)
    first = judge(lexicographer, arabic, DOOR, "reject")
    for client in (api(colleague), api(adjudicator)):
        assert client.get("verdicts/", AR).json()["count"] == 0
        assert client.get(f"verdicts/{first.pk}/").status_code == 404
        assert client.post(f"verdicts/{first.pk}/undo/").status_code == 404
    judge(colleague, arabic, DOOR)
    assert column(api(colleague).get("verdicts/", AR), "user") == ["colleague"]
    assert column(api(adjudicator).get("verdicts/", AR), "answer") == ["reject", "accept"]


@pytest.mark.parametrize("body", ["[" * 50_000, '"' + "x" * 200_000 + '"', "{"], ids=len)
def test_a_body_too_deep_too_long_or_broken_is_refused(body, api, lexicographer):
    response = api(lexicographer).post("verdicts/", body, content_type="application/json")
    assert response.status_code == 400


def test_the_rate_is_limited_per_person(api, lexicographer, colleague, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "2/hour"})
    responses = [api(lexicographer).get("wordnets/") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert "Retry-After" in responses[-1]
    assert api(colleague).get("wordnets/").status_code == 200


def test_a_revoked_token_and_a_login_without_csrf_are_refused(api, arabic, lexicographer):
    client = api(lexicographer)
    lexicographer.tokens.all().delete()
    assert client.get("wordnets/").status_code == 401
    browser = APIClient(enforce_csrf_checks=True)
    browser.force_login(lexicographer)
    assert browser.post("/api/v1/verdicts/", verdict(), format="json").status_code == 403
