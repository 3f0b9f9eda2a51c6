import uuid
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from lexreview.accounts import repeats
from lexreview.accounts.models import SentRequest
from lexreview.accounts.tokens import create_token, token_user
from lexreview.errors import Conflict
from lexreview.review.models import Verdict
from lexreview.review.verdicts.recording import record_verdicts
from lexreview.review.verdicts.undoing import undo_verdict
from tests.factories import DOG, entry
from tests.pages.sending.tabs import browser, is_logged_in

ACTION = uuid.uuid4()


def grow_old():
    SentRequest.objects.update(at=timezone.now() - repeats.KEPT_FOR - timedelta(seconds=1))


def test_an_action_is_known_again_only_for_its_own_user_and_content(lexicographer, colleague):
    assert not repeats.was_done(lexicographer, ACTION, {"a": 1, "b": 2})
    assert not repeats.is_repeat(lexicographer, ACTION, {"a": 1, "b": 2})
    assert repeats.is_repeat(lexicographer, ACTION, {"b": 2, "a": 1})
    assert not repeats.is_repeat(colleague, ACTION, "other")
    for ask in (repeats.is_repeat, repeats.was_done):
        with pytest.raises(Conflict):
            ask(lexicographer, ACTION, "other")


def test_an_action_whose_work_was_rolled_back_is_not_done(lexicographer):
    with transaction.atomic():
        repeats.is_repeat(lexicographer, ACTION, 1)
        transaction.set_rollback(True)
    assert not repeats.is_repeat(lexicographer, ACTION, 2)


def test_work_that_was_cut_off_is_not_begun_again(lexicographer, monkeypatch):
    monkeypatch.setattr(repeats, "PATIENCE_SECONDS", 0)
    assert repeats.claim(lexicographer, ACTION, 1) is None
    with pytest.raises(Conflict, match="cut off"):
        repeats.claim(lexicographer, ACTION, 1)


def test_only_old_actions_are_pruned(lexicographer):
    repeats.is_repeat(lexicographer, uuid.uuid4(), 1)
    grow_old()
    repeats.is_repeat(lexicographer, ACTION, 1)
    repeats.prune_actions()
    assert SentRequest.objects.count() == 1
    assert repeats.was_done(lexicographer, ACTION, 1)


def test_only_expired_sessions_are_pruned(lexicographer):
    browser(lexicographer)
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    client = browser(lexicographer)
    repeats.prune_actions()
    assert Session.objects.count() == 1 and is_logged_in(client)


def test_a_verdict_sent_again_after_its_record_was_pruned_adds_nothing(arabic, lexicographer):
    def send():
        record_verdicts(lexicographer, arabic, [entry(DOG, "accept")], action=ACTION)

    send()
    undo_verdict(lexicographer, Verdict.objects.get())
    grow_old()
    repeats.prune_actions()
    send()
    assert not Verdict.objects.standing().exists()


def test_a_pruned_action_does_not_revive_its_revoked_token(lexicographer):
    secret = create_token(lexicographer, "script", ACTION)
    lexicographer.tokens.all().delete()
    SentRequest.objects.all().delete()
    create_token(lexicographer, "script", ACTION)
    assert token_user(secret) is None
