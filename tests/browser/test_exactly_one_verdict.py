"""Whatever goes wrong, a key press ends in one verdict on the card seen, or in "Not saved"."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.keys import answer, next_card, question
from tests.factories import DOG, DOOR, PASSWORD, WOLF, judge, publish, standing_verdicts

ACCEPTED_ONCE = [(DOG, "accept", "")]


def intercept_answers(page, handle):
    page.route("**/review/answer/*", handle)
    page.reload()  # A page that is already open may send its next request past a new route.


def test_a_second_press_does_not_land_on_the_next_card(visit):
    page = visit()
    page.evaluate(
        """document.addEventListener("htmx:afterSettle", () => document.body.dispatchEvent(
             new KeyboardEvent("keydown", {code: "KeyA", bubbles: true})), {once: true})"""
    )
    answer(page, "a")
    assert standing_verdicts() == ACCEPTED_ONCE


def test_presses_while_the_server_is_slow_are_ignored(visit):
    page, held = visit(), []
    intercept_answers(page, lambda route: held.append(route))
    for key in "aar":
        page.keyboard.press(key)
        page.wait_for_timeout(200)
    [route] = held
    with next_card(page):
        route.continue_()
    assert standing_verdicts() == ACCEPTED_ONCE


def test_a_held_key_counts_once(visit):
    page = visit()
    with next_card(page):
        page.keyboard.down("a")
    page.keyboard.down("a")
    page.wait_for_timeout(300)
    assert standing_verdicts() == ACCEPTED_ONCE


def test_a_reply_lost_on_the_way_is_retried_without_doubling(visit):
    page, replies = visit(expect_failed_requests=True), []

    def lose_the_first_reply(route):
        replies.append(route.fetch())
        if len(replies) == 1:
            route.abort()
        else:
            route.fulfill(response=replies[-1])

    intercept_answers(page, lose_the_first_reply)
    page.keyboard.press("a")
    expect(page.get_by_text("Not saved.")).to_be_visible()
    assert standing_verdicts() == ACCEPTED_ONCE
    answer(page, "Enter")
    expect(page.locator("#problem")).to_be_hidden()
    assert [reply.status for reply in replies] == [200, 200]
    assert standing_verdicts() == ACCEPTED_ONCE


def lose_next_reply(page):
    def lose(route):
        route.fetch()
        route.abort()

    page.route("**/review/answer/*", lose, times=1)
    page.reload()


def test_after_a_lost_reply_keys_concern_this_card_alone(visit):
    page = visit(expect_failed_requests=True)
    answer(page, "a")
    for key, left in ("z", []), ("Enter", [(WOLF, "reject", "")]):
        lose_next_reply(page)
        page.fill(".note", "doubtful")
        page.keyboard.press("Enter")
        page.keyboard.press("r")
        expect(page.locator("#retry")).to_be_visible()
        page.keyboard.press("a")
        expect(page.locator("#problem")).to_contain_text("was saved, and stands: rejected")
        answer(page, key)
        expect(page.locator("#problem")).to_be_hidden()
        expect(page.locator(".note")).to_have_value("" if left else "doubtful")
        assert standing_verdicts() == ACCEPTED_ONCE + left


def test_undo_of_an_answer_that_never_left_spares_the_card_before(visit):
    page = visit(expect_failed_requests=True)
    answer(page, "a")
    page.context.set_offline(True)
    page.keyboard.press("r")
    expect(page.locator("#retry")).to_be_visible()
    page.context.set_offline(False)
    answer(page, "z")
    expect(page.locator("#card")).to_contain_text("nothing was undone")
    assert standing_verdicts() == ACCEPTED_ONCE
    page.fill(".note", "of the wolf")
    answer(page, "Enter", "z")
    assert standing_verdicts() == []
    answer(page, "a")
    expect(page.locator(".note")).to_have_value("of the wolf")


def test_a_verdict_given_offline_is_saved_by_trying_again(visit):
    page = visit(expect_failed_requests=True)
    page.context.set_offline(True)
    page.keyboard.press("a")
    expect(page.locator("#retry")).to_be_visible()
    assert standing_verdicts() == []
    page.context.set_offline(False)
    with next_card(page):
        page.click("#retry")
    assert standing_verdicts() == ACCEPTED_ONCE


def test_a_verdict_outlasts_an_expired_login(visit):
    page = visit(expect_failed_requests=True)
    Session.objects.all().delete()
    page.keyboard.press("a")
    with page.context.expect_page() as opened:
        page.click("#log-in-again")
    opened.value.fill("[name=username]", "lexicographer")
    opened.value.fill("[name=password]", PASSWORD)
    with opened.value.expect_navigation():
        opened.value.keyboard.press("Enter")
    with next_card(page):
        page.click("#retry")
    assert standing_verdicts() == ACCEPTED_ONCE


def test_a_stale_tab_cannot_give_a_second_answer(visit):
    page = visit()
    stale = page.context.new_page()
    stale.goto(page.url)
    answer(page, "a")
    stale.keyboard.press("r")
    expect(stale.locator("#problem")).to_contain_text("already gave another verdict")
    assert standing_verdicts() == ACCEPTED_ONCE


def test_a_batch_published_mid_card_leaves_the_verdict_on_the_card_seen(visit, arabic):
    page = visit()
    publish(arabic, [(DOOR, "model", 0.9, {})])
    answer(page, "a")
    expect(question(page)).to_contain_text("door")
    assert standing_verdicts() == ACCEPTED_ONCE


def test_a_cycle_is_shown_and_the_card_can_still_be_answered(visit, arabic, colleague):
    page = visit()
    judge(colleague, arabic, ("ar-animal", "hypernym", "ar-puppy"))
    page.keyboard.press("a")
    expect(page.locator("#problem .name .english")).to_have_text(["dog", "animal", "puppy", "dog"])
    answer(page, "r")
    assert standing_verdicts()[1:] == [(DOG, "reject", "")]
