import random
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.utils import timezone
from nltk.metrics.agreement import AnnotationTask

from lexreview.exports.exporting import create_export
from lexreview.pages.team.charts import Series, column_plot
from lexreview.review.models import Verdict
from lexreview.review.reports.statistics import agreement, nominal_alpha
from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.review.wordnet_settings import set_quorum
from tests.factories import DOG, DOOR, SCHOOL, VERSE, WOLF, entry, judge
from tests.training.staged import finished_run


def rates(groups):
    return {group.label: group.bars[0].share for group in groups}


def test_the_dashboard_counts_standing_verdicts(arabic, lexicographer, as_adjudicator):
    run = finished_run()
    for edge, answer, seconds in ((DOG, "accept", 3), (WOLF, "reject", 5), (DOOR, "accept", 70)):
        record_verdict(lexicographer, arabic, entry(edge, answer, seconds=seconds))
    judge(lexicographer, arabic, VERSE, "unsure")
    undo_verdict(lexicographer, judge(lexicographer, arabic, SCHOOL))
    shown = as_adjudicator.get("/dashboard/").context
    assert (shown["overall"].total, shown["overall"].median_seconds) == (4, 5)
    assert rates(shown["by_confidence"]) == {"90–100%": 0.5, "60–70%": 1}
    assert rates(shown["by_origin"]) == {"bridged": 0.5, "model": 1}
    assert rates(shown["by_run"]) == {f"Run {run.pk}": pytest.approx(2 / 3)}
    assert [box["title"].split(":")[0] for box in shown["seconds"].boxes] == ["<4", "<6", "60+"]
    assert [box["title"].split(": ")[1] for box in shown["over_time"][0].boxes] == [
        "2 accepted",
        "1 rejected",
        "1 unsure",
    ]


def test_alpha_matches_a_case_worked_out_by_formula_and_survives_a_ruling(
    arabic, lexicographer, adjudicator
):
    set_quorum(adjudicator, arabic, 2)
    for edge, answers in {DOG: "aa", WOLF: "aa", DOOR: "rr", VERSE: "ar"}.items():
        for user, letter in zip((lexicographer, adjudicator), answers, strict=True):
            judge(user, arabic, edge, {"a": "accept", "r": "reject"}[letter])
    judge(lexicographer, arabic, SCHOOL)
    judge(adjudicator, arabic, VERSE, "accept", is_final=True)
    found = agreement(adjudicator, [arabic], None)
    # 8 paired values, of which 5 accept and 3 reject, with one pair that disagrees.
    assert found.alpha == pytest.approx(1 - (8 - 1) * 1 / (5 * 3))
    assert (found.candidates, found.unanimous) == (4, 0.75)


def test_alpha_agrees_with_nltk_where_candidates_have_two_to_five_verdicts():
    draw = random.Random(0)
    units = [draw.choices("aaaaru", k=draw.randint(2, 5)) for _ in range(60)]
    given = [(who, n, answer) for n, unit in enumerate(units) for who, answer in enumerate(unit)]
    assert nominal_alpha(units) == pytest.approx(AnnotationTask(given).alpha())
    assert nominal_alpha([["a", "a"], ["a", "a", "a"]]) is None


@pytest.mark.parametrize(("zone", "day"), [("UTC", "1 Mar"), ("Asia/Kathmandu", "2 Mar")])
def test_the_dashboards_days_are_those_of_the_browser(
    arabic, lexicographer, client_of, monkeypatch, zone, day
):
    late = datetime(2026, 3, 1, 18, 15, 0, 5, tzinfo=UTC)  # Midnight in Kathmandu.
    monkeypatch.setattr(timezone, "now", lambda: late + timedelta(days=2))
    Verdict.objects.create(
        wordnet=arabic,
        user=lexicographer,
        answer="accept",
        action=uuid4(),
        ends=[],
        created_at=late,
    )
    client = client_of(lexicographer)
    client.cookies["lexreview_zone"] = zone
    [box] = client.get("/dashboard/").context["over_time"][0].boxes
    assert box["title"] == f"{day}: 1 accepted"


def test_the_dashboard_and_the_trail_keep_second_opinions_blind(
    arabic, lexicographer, colleague, admin, client_of, as_admin
):
    judge(lexicographer, arabic, DOG)
    assert client_of(colleague).get("/dashboard/").context["overall"].total == 0
    set_quorum(admin, arabic, 2)
    record_verdict(lexicographer, arabic, entry(WOLF, "reject", note="a giveaway"))
    assert as_admin.get("/dashboard/").context["overall"].total == 0
    assert "giveaway" not in as_admin.get("/audit/").text
    for text in ("giveaway", "reject"):
        assert not as_admin.get("/audit/", {"text": text}).context["lines"]
    judge(colleague, arabic, WOLF, "reject")
    assert len(as_admin.get("/audit/", {"text": "giveaway"}).context["lines"]) == 1


def test_the_trail_is_searched_by_word_person_action_and_day(arabic, lexicographer, as_admin):
    def found(**query):
        lines = as_admin.get("/audit/", query).context["lines"]
        return [
            line["event"].action if "event" in line else line["verdict"].answer for line in lines
        ]

    undo_verdict(lexicographer, judge(lexicographer, arabic, DOOR))
    judge(lexicographer, arabic, WOLF, "reject")
    finished_run()
    create_export(None, arabic)
    assert found()[:6] == ["export", "run published", "run started", "reject", "retract", "accept"]
    assert found(text="ذئب") == found(text="wolf") == ["reject"]
    assert found(person=lexicographer.pk) == found(action="verdict") != []
    assert found(action="import") == ["import", "import"]
    assert found(text="lexicographer in all") == ["role changed"]
    today = timezone.localdate()
    assert found(first_day=today - timedelta(1), last_day=today) == found()
    assert found(first_day=today + timedelta(1)) == found(last_day="9999-12-31") == []


def test_columns_are_stacked_on_a_round_axis():
    plot = column_plot(["a", "b"], {Series("x", "first"): [10, 0], Series("y", "second"): [20, 35]})
    assert [label for _, label in plot.y_ticks] == ["0", "10", "20", "30", "40"]
    assert [(box["y"], box["height"]) for box in plot.boxes] == [
        ("75.00%", "25.00%"),
        ("25.00%", "50.00%"),
        ("12.50%", "87.50%"),
    ]
