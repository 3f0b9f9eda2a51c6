"""What a wordnet is when it first arrives: reviewed or a reference, inheriting or not."""

import pytest

from lexreview.jobs.models import Job
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.graphs import base_graph
from tests.files import bring, command
from tests.imports.gardens import garden

pytestmark = pytest.mark.django_db

ENGLISH = garden(key="flora", language="en", word="flower", prefix="f")
OTHER_ENGLISH = garden(key="botany", language="en", word="plant", prefix="p", linked=2)
OWN = garden(linked=3)
REQUIRING = OWN.replace(b"<LexicalEntry", b'<Requires ref="flora" version="1"/><LexicalEntry', 1)


@pytest.mark.parametrize(
    "imports",
    [
        [[ENGLISH], [REQUIRING]],
        [[REQUIRING], [ENGLISH]],
        [[REQUIRING, ENGLISH]],
        [[OTHER_ENGLISH], [REQUIRING], [ENGLISH]],
    ],
    ids=range(4),
)
def test_a_wordnet_inherits_from_what_it_requires_whichever_comes_first(imports):
    for files in imports:
        bring(*files)
    assert len(base_graph(find_wordnet("garden")).inherited) == 17
    assert find_wordnet("flora").is_reference


def test_the_report_says_whether_it_inherits(admin, client, tmp_path):
    (path := tmp_path / "own.xml").write_bytes(REQUIRING)
    assert "It inherits no relations.\n  It requires flora" in command("import_wordnet", path)
    bring(ENGLISH)
    client.force_login(admin)
    assert "It inherits relations from" in client.get("/w/garden/releases/").text


def test_one_with_relations_that_requires_nothing_inherits_nothing():
    bring(ENGLISH, OWN)
    assert (find_wordnet("garden").reference.key, find_wordnet("garden").inherits) == (
        "flora",
        False,
    )


def test_an_english_wordnet_alone_is_offered_for_review(admin, lexicographer, client):
    bring(ENGLISH)
    Job.objects.update(state="done")
    address = "/import/review/flora/"
    client.force_login(lexicographer)
    assert (address in client.get("/").text, client.post(address).status_code) == (False, 403)
    client.force_login(admin)
    assert all(address in client.get(page).text for page in ("/", "/import/"))
    assert address not in client.post(address, follow=True).text
    assert not find_wordnet("flora").is_reference
    assert Job.objects.filter(kind="train").count() == 1


@pytest.mark.parametrize("is_here", [False, True])
def test_the_command_reviews_english_if_asked_and_others_still_have_it(is_here, tmp_path):
    (path := tmp_path / "en.xml").write_bytes(ENGLISH)
    if is_here:
        assert "--review" in command("import_wordnet", path)
    command("import_wordnet", path, "--review")
    bring(garden(linked=0))
    assert not find_wordnet("flora").is_reference
    assert len(base_graph(find_wordnet("garden")).inherited) == 19
