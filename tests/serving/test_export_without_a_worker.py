import httpx

from tests.formats.samples import LMF
from tests.running_site import Site

MAKE_TOKEN = """
from lexreview.accounts.people import create_user
from lexreview.accounts.tokens import create_token
print(create_token(create_user(None, "admin", is_admin=True), "test"))
"""


def test_the_api_exports_in_a_process_of_its_own_under_the_web_server_alone(tmp_path):
    (tmp_path / "zoo.xml").write_text(LMF, encoding="utf-8")
    with Site(tmp_path) as site:
        assert site.command("import_wordnet", "zoo.xml").returncode == 0
        token = site.command("shell", "-v0", "-c", MAKE_TOKEN).stdout.strip()
        site.start("--only", "web")
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(headers=headers, timeout=120, trust_env=False) as api:
            export = api.post(f"{site.url}/api/v1/exports/", json={"wordnet": "zoo"})
            assert export.status_code == 201
            assert api.get(export.json()["download"]).content == LMF.encode()
        assert site.rows("SELECT state FROM jobs_job WHERE kind = 'export'") == [("done",)]
