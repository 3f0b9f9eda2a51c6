"""`serve` as a user meets it: real processes, SQLite and the embedded broker."""

import signal
import socket

import psutil
import pytest

from tests.ntnmodel.worlds import write_encoder
from tests.running_site import Site, free_port, wait_until
from tests.small_wordnets import write_small_wordnets


def ended_jobs(site, kind):
    ended = "state NOT IN ('queued', 'running')"
    return site.rows(f"SELECT state, attempt, error FROM jobs_job WHERE kind='{kind}' AND {ended}")


def are_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


def import_small_wordnets(site):
    assert site.command("import_wordnet", *write_small_wordnets(site.folder)).returncode == 0


def test_a_taken_port_is_named_with_the_way_out(site):
    with socket.create_server(("127.0.0.1", site.port)):
        result = site.command("serve", "--port", site.port)
    assert result.returncode == 1
    assert f"Port {site.port} is already in use" in result.stderr


def test_dead_processes_and_their_run_recover_and_a_second_start_repeats_nothing(site):
    site.environment["LEXREVIEW_ENCODER"] = write_encoder(site.folder / "encoder")
    import_small_wordnets(site)
    site.start()
    wait_until(lambda: site.part("run_job")).kill()
    killed = [site.part("web"), site.part("beat")]
    for process in killed:
        process.kill()
    wait_until(lambda: are_gone(killed) and site.part("beat"))
    assert site.get("/login/").status_code == 200
    assert wait_until(lambda: ended_jobs(site, "train")) == [("done", 2, "")]

    children = site.process.children(recursive=True)
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(30) == 0
    assert are_gone(children)

    jobs = site.rows("SELECT * FROM jobs_job")
    site.start()
    assert site.rows("SELECT * FROM jobs_job") == jobs
    children = site.process.children(recursive=True)
    site.process.kill()
    wait_until(lambda: are_gone(children))


def test_a_run_that_a_stop_interrupts_waits_and_is_not_blamed(site):
    site.environment["LEXREVIEW_ENCODER"] = str(site.folder / "never-reached")
    import_small_wordnets(site)
    site.launch()
    wait_until(lambda: site.part("run_job"))
    assert site.stop() == 0
    assert site.rows("SELECT state, attempt, crashes FROM jobs_job WHERE kind = 'train'") == [
        ("queued", 2, 0)
    ]


_OVERDUE = """
from django.utils import timezone
from lexreview.training.models import Schedule
Schedule.objects.create(due_at=timezone.now())
"""


def test_beat_serves_a_schedule_with_no_worker_free_and_withdraws_its_pulse(site):
    import_small_wordnets(site)
    assert site.command("shell", "--no-imports", "-c", _OVERDUE).returncode == 0
    site.launch("--only=beat")
    wait_until(lambda: site.rows("SELECT id FROM training_schedule WHERE last_tick <> ''"))
    wait_until(lambda: site.rows("SELECT id FROM serving_pulse"))
    assert site.stop() == 0
    assert not site.rows("SELECT id FROM serving_pulse")


def test_with_no_source_of_wordnets_it_starts_and_says_why(site):
    nowhere = f"http://127.0.0.1:{free_port()}"
    site.environment |= {"HOME": str(site.folder), "PATH": "", "LEXREVIEW_NLTK_INDEX": nowhere}
    site.start()
    [(state, _, error)] = wait_until(lambda: ended_jobs(site, "starter"))
    assert state == "failed"
    assert "upload" in error.lower()
    assert site.get(site.admin_link.removeprefix(site.url)).status_code == 200
    assert site.stop() == 0


def test_without_the_encoder_a_run_fails_with_the_cause_and_bridges_can_be_reviewed(site):
    site.environment |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(site.folder / "no-models")}
    import_small_wordnets(site)
    result = site.command("train")
    assert result.returncode == 1
    assert "encoder" in result.stderr
    site.command("export_candidates", "--wordnet", "small-ar", "-o", "open.csv")
    assert "ar-wolf,hypernym,ar-animal" in (site.folder / "open.csv").read_text("utf-8-sig")
