import pytest
from django.core.management import CommandError

from lexreview.formats.encoding import containers
from lexreview.imports.sources import catalogue
from lexreview.jobs.models import Job
from lexreview.wordnets.models import Wordnet
from tests.files import command, serving, work_off, zoo
from tests.formats.samples import LMF, tarred

pytestmark = pytest.mark.django_db


@pytest.fixture
def published(settings, tmp_path):
    (tmp_path / "zoo-1.tar.xz").write_bytes(tarred({"zoo/zoo.xml": LMF.encode()}))
    (tmp_path / "page.html").write_text("<html>Please log in</html>")
    (tmp_path / "empty.xz").touch()
    with serving(tmp_path) as url:
        settings.CATALOGUE = tmp_path / "index.toml"
        settings.CATALOGUE.write_text(f"""
            [zoo]
            label = "The Zoo"
            language = "de"
            versions.1.url = "{url}/moved.xz {url}/page.html {url}/empty.xz {url}/zoo-1.tar.xz"
            versions.gone.url = "{url}/gone.xz"
            versions.page.url = "{url}/page.html"
        """)
        yield


@pytest.mark.parametrize("specifier", ["odenet:1.4", "omw-arb:1.4", "omw-iwn:1.4", "oewn:2024"])
def test_wns_index_has_the_wordnets_that_matter_most(specifier):
    assert catalogue.find_published(specifier).urls[0].startswith("https://")
    assert specifier in command("fetch_wordnet")


@pytest.mark.parametrize("specifier", ["zoo:1", "Zoo"])
def test_a_wordnet_is_fetched_from_the_first_address_that_has_it(published, specifier):
    assert "zoo:1: 4 synsets" in command("fetch_wordnet", specifier)


@pytest.mark.parametrize(
    ("specifier", "message"),
    [
        ("park:1", "The catalogue has no park:1"),
        ("zoo:9", "no zoo:9, but has: zoo:1, "),
        ("zoo:gone", "zoo:gone could not be downloaded .*gone.xz: HTTP 404"),
        ("zoo:page", "zoo:page could not be downloaded .*page.html: it answered with a web page"),
    ],
)
def test_a_failed_fetch_names_the_cause(published, specifier, message):
    with pytest.raises(CommandError, match=message):
        command("fetch_wordnet", specifier)
    assert not Wordnet.objects.exists()


def test_a_download_over_the_limit_is_refused(published, monkeypatch):
    monkeypatch.setattr(catalogue, "check_size", lambda size: containers.check_size(size, 100))
    with pytest.raises(CommandError, match=r"zoo:1: .* over the limit"):
        command("fetch_wordnet", "zoo:1")


def test_the_page_fetches_as_a_job_and_a_run_follows(published, admin, client):
    client.force_login(admin)
    assert "The Zoo" in client.get("/import/catalogue/").text
    client.post("/import/catalogue/fetch/", {"id": "zoo:1"})
    assert work_off().stages[0] == ["Downloading zoo:1", 1.0]
    assert zoo().release.user == admin
    assert Job.objects.filter(kind="train").count() == 1
