"""One whole run on PostgreSQL and Redis, with web, workers and beat on three "machines"."""

import httpx

from tests.factories import PASSWORD
from tests.formats.samples import as_lmf
from tests.ntnmodel.worlds import World, write_encoder
from tests.running_site import wait_until


def test_an_upload_is_trained_on_reviewed_and_exported(machine, postgres_url, redis_url, tmp_path):
    shared = {
        "DATABASE_URL": postgres_url,
        "CELERY_BROKER_URL": redis_url,
        "LEXREVIEW_FILES": str(tmp_path / "files"),
        "LEXREVIEW_ENCODER": str(tmp_path / "encoder"),
    }
    # All at once, on a database that has no tables yet.
    web, workers, beat = (machine(**shared) for _ in range(3))
    workers.launch("--only=workers")
    beat.launch("--only=beat")
    web.start("--only=web", "--no-starter")
    write_encoder(tmp_path / "encoder")
    link = web.admin_link

    with httpx.Client(base_url=web.url, timeout=60, trust_env=False) as site:

        def post(path, **content):
            response = site.post(
                path, headers={"X-CSRFToken": site.cookies["lexreview_csrf"]}, **content
            )
            assert not response.is_error, response.text
            return response

        def runs():
            return site.get("/api/v1/runs/").json()["results"]

        site.get(link)
        post(link, data={"username": "admin", "new_password1": PASSWORD, "new_password2": PASSWORD})
        wait_until(lambda: site.get("/health/").status_code == 200)

        world = World(120)
        wordnets = world.wordnet("en"), world.wordnet("it", orphans=world.leaves[:20])
        post("/import/upload/", files=[("files", (f"{w.id}.xml", as_lmf(w))) for w in wordnets])
        [run] = wait_until(lambda: [run for run in runs() if run["finished_at"]], seconds=240)
        assert (run["error"], run["is_live"]) == ("", True)
        assert list((tmp_path / "files/runs").iterdir())

        post("/api/v1/schedules/", json={"trigger": "verdicts", "verdicts": 1})
        queue = {"wordnet": "it", "min_confidence": 0}
        best = post("/api/v1/candidates/next/", json=queue).json()["card"]["rivals"][0]
        assert best["confidence"] is not None
        post("/api/v1/verdicts/", json=best | {"answer": "accept"})
        export = post("/api/v1/exports/", json={"wordnet": "it", "kind": "extension"}).json()
        assert f'target="{best["target"]}"' in site.get(export["download"]).text

        wait_until(lambda: len(runs()) == 2)
        post(f"/api/v1/runs/{runs()[0]['id']}/cancel/")
        beat.stop()
        assert [name for name, is_up in site.get("/health/").json().items() if not is_up] == [
            "beat"
        ]
