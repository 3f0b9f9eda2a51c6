from argparse import ArgumentParser
from dataclasses import asdict

import pytest
from django.core.management import CommandError, call_command

from lexreview.errors import Refusal
from lexreview.management.commands import train
from lexreview.training.models import Run, Schedule
from lexreview.training.runs import current_settings, default_settings
from lexreview.training.schedules import tick_schedules
from lexreview.training.wordfiles import converted, with_files_checked
from ntnmodel.papers.vectorfiles import read_vectors
from ntnmodel.settings import Settings, files_by_language, with_preset
from tests.ntnmodel.papers.test_word_vectors import write_aravec
from tests.training.staged import finish, finished_run
from tests.training.test_schedules import last_tick, overdue

BATITA = with_preset(Settings(), "batita")


def parsed(*arguments):
    parser = ArgumentParser()
    train.Command().add_arguments(parser)
    return train.settings_from(vars(parser.parse_args(arguments)))


def test_the_command_takes_a_preset_changes_to_it_and_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = "--vectors", "ar=a.vec", "--vectors", "en=/e.bin"
    chosen = parsed("--preset", "klein", "--optimiser", "lbfgs", *files)
    assert (chosen.slices, chosen.optimiser) == (4, "lbfgs")
    assert chosen.vectors == f"ar={tmp_path}/a.vec,en=/e.bin"


def test_a_run_that_names_a_setting_which_is_gone_still_has_its_preset():
    assert Run(settings=asdict(BATITA) | {"long_gone": 1}).preset == "batita"


def test_the_command_refuses_a_file_that_the_default_model_would_ignore(arabic):
    with pytest.raises(CommandError, match=r"--vectors\. Add --preset"):
        call_command("train", "--vectors", "ar=a.vec")


def test_the_environment_names_files_for_every_preset(arabic, settings):
    settings.VECTORS = "ar=/a.vec"
    assert current_settings("batita").vectors == "ar=/a.vec"
    settings.VECTORS = "/a.vec"
    with pytest.raises(Refusal, match="LEXREVIEW_VECTORS"):
        default_settings()


def test_a_file_is_matched_to_a_wordnet_under_either_code_of_its_language(arabic):
    chosen = Settings(entities="words", vectors=f"ara={__file__}")
    assert with_files_checked(chosen, [arabic]).vectors == f"{arabic.language}={__file__}"


@pytest.mark.parametrize(
    ("named", "cause"),
    [("ar=/none.vec", "no file at /none.vec"), (f"fi={__file__}", "named for fi")],
    ids=["file", "language"],
)
def test_a_run_with_a_wrong_file_fails_before_it_trains(arabic, named, cause):
    run = finished_run(Settings(entities="words", vectors=named), meanwhile=pytest.fail)
    assert cause in run.job.error


def test_aravec_from_the_command_line_becomes_a_file_that_a_worker_may_read(tmp_path, settings):
    settings.VECTORS_FOLDER, said = tmp_path / "vectors", []
    path, _ = write_aravec(tmp_path, ["كلب"])
    files = files_by_language(converted(f"ar={path},de=de.vec", said.append))
    assert list(read_vectors(files["ar"], {"كلب"})) == ["كلب"]
    assert (files["de"].name, len(said)) == ("de.vec", 1)


def test_the_page_fills_in_a_preset_and_lists_the_run_under_its_name(arabic, admin, client):
    client.force_login(admin)
    form = client.get("/runs/", {"preset": "batita"}).context["form"]
    assert form.initial == asdict(BATITA)
    client.post("/runs/start/", form.initial | {"with_settings": ""})
    assert "<td>Batita et al. (2019)</td>" in client.get("/runs/").text


def test_the_api_starts_a_preset_with_changes(arabic, admin, client):
    client.force_login(admin)
    answer = client.post("/api/v1/runs/", {"preset": "klein", "seed": 3}, "application/json").json()
    assert (answer["preset"], answer["settings"]["slices"], answer["settings"]["seed"]) == (
        "klein",
        4,
        3,
    )


def test_a_schedule_runs_its_preset_although_another_has_read_everything(arabic):
    finished_run()
    schedule = overdue()
    Schedule.objects.update(preset="batita")
    tick_schedules()
    assert last_tick(schedule) == "started"
    assert finish(Run.objects.latest("pk")).settings == asdict(BATITA)
    Schedule.objects.update(due_at=schedule.ticked_at)
    tick_schedules()
    assert last_tick(schedule) == "nothing_new"
