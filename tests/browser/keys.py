"""Pressing keys on the review page as a person does: after reading the card."""

from contextlib import contextmanager

from playwright.sync_api import expect

READING_MS = 350


@contextmanager
def next_card(page):
    """Waits until what the block does has brought another card, and that has been read."""
    action = page.locator("#card [name=action]")
    before = action.input_value()
    yield
    expect(action).not_to_have_value(before)
    page.wait_for_timeout(READING_MS)


def answer(page, *keys):
    with next_card(page):
        for key in keys:
            page.keyboard.press(key)


def question(page):
    return page.locator(".question:visible .in-english")
