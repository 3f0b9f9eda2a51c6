import pytest
from lxml import html

from lexreview.review.models import Verdict
from lexreview.review.verdicts.undoing import undo_verdict
from tests.factories import DOG, QUEUE, SCHOOL, VERSE, WOLF, judge, publish, standing_verdicts


@pytest.fixture
def table(client, arabic, lexicographer):
    """Opens the table, and gives a function that sends its form and reads the page after."""
    client.force_login(lexicographer)

    def open_table(query):
        address = f"/w/test-ar/table/?{query}"
        [form] = html.fromstring(client.get(address).text).xpath("//form[.//*[@name='batch']]")
        fields = dict(form.form_values()) | {"keys": form.xpath(".//*[@name='keys']/@value")}

        def send(answer, **changes):
            sent = fields | {"answer": answer} | changes
            reply = client.post(form.action, sent, headers={"Referer": address}, follow=True)
            return " ".join(html.fromstring(reply.text).text_content().split())

        return send

    return open_table


def test_accepting_rivals_says_why_fewer_were_saved(table, arabic, colleague):
    send = table("relation=parent&min=0")
    judge(colleague, arabic, DOG)
    said = send("accept")
    for expected in ("Verdicts saved: 3", "Passed over: 2", "Left out: 1"):
        assert expected in said
    assert [edge for edge, *_ in standing_verdicts()] == [DOG, WOLF, SCHOOL, VERSE]


def test_a_repeat_is_harmless_after_a_new_batch_but_another_answer_is_refused(table, arabic):
    send = table("origin=bridged")
    send("accept")
    publish(arabic, QUEUE)
    assert "Verdicts saved: 2" in send("accept")
    assert "sent before with other content" in send("reject")
    assert Verdict.objects.count() == 2


def test_a_repeat_after_an_undo_counts_only_what_stands(table, lexicographer):
    send = table("origin=bridged")
    send("accept")
    undo_verdict(lexicographer, Verdict.objects.first())
    assert "Verdicts saved: 1" in send("accept")
    assert standing_verdicts() == [(WOLF, "accept", "")]


def test_all_that_match_leaves_out_what_the_page_did_not_count(table, arabic, colleague):
    verdict = judge(colleague, arabic, DOG)
    send = table("origin=bridged")
    undo_verdict(colleague, verdict)
    assert "damaged" in send("reject", everything="on", counted="nonsense")
    send("reject", everything="on")
    assert standing_verdicts() == [(WOLF, "reject", "")]
