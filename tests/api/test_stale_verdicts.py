from lexreview.formats.records import SynsetRecord
from tests.api.test_review_endpoints import column, verdict
from tests.factories import DOG, judge, load, outcome, person, publish


def test_a_ruling_on_what_has_changed_is_refused_until_that_is_seen(api, arabic):
    first, second = (person(name, "adjudicator", arabic) for name in ("first", "second"))
    ruling = judge(first, arabic, DOG, "reject", is_final=True)
    client = api(second)

    def rule(seen):
        return client.post("verdicts/", verdict(is_final=True, seen_verdict=seen))

    assert "first has ruled" in rule(0).text
    undone = api(first).post(f"verdicts/{ruling.pk}/undo/").json()
    assert rule(ruling.pk).status_code == 409
    assert rule(undone["retraction"]).status_code == 201
    assert outcome(DOG) == "accepted"


def test_a_satellite_is_found_by_its_princeton_id(api, arabic):
    big, vast = "omw-it-00000001-a", "omw-it-00000002-a"
    synsets = [SynsetRecord(big, "a", "", ["grande"]), SynsetRecord(vast, "a", "", ["vasto"])]
    italian = load("omw-it", "it", synsets)
    publish(italian, [((big, "similar", vast), "model", 0.9, {})])
    client, written = api(person("italian", "lexicographer", italian)), big[:-1] + "s"
    found = client.get("candidates/", {"wordnet": "omw-it", "synset": written})
    assert column(found, "target") == [vast]
    given = client.post("verdicts/", verdict((written, "similar", vast)) | {"wordnet": "omw-it"})
    assert (given.status_code, given.json()["source"]) == (201, big)
