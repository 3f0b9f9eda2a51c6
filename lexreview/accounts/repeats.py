"""A request says which action it is. Sent again it does nothing; with other content it says so.

Work of one transaction asks `is_repeat` inside it. Work of several is `claim`ed first, and ends
with `keep_answer`, `keep_failure` or `forget`.
"""

import hashlib
import hmac
import json
import time
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from lexreview.accounts.models import SentRequest, User
from lexreview.errors import Conflict

KEPT_FOR = timedelta(days=30)
PRUNED_AT_ONCE = 1000
PATIENCE_SECONDS = 20
POLL_SECONDS = 0.05
_FAILED = "failed"


def is_repeat(user: User, action: UUID, content: object) -> bool:
    """Record the action, inside the transaction that does its work. Was it done before?"""
    return _earlier(user, action, content) is not None


def was_done(user: User, action: UUID, content: object) -> bool:
    """As `is_repeat`, but nothing is recorded."""
    record = _record(user, action).first()
    if record:
        _require_same(record, action, content)
    return record is not None


def claim(user: User, action: UUID, content: object) -> Any:
    """The answer that the action got, once it has one; or None, and the caller does the work."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while earlier := _earlier(user, action, content):
        if earlier.answer == _FAILED:
            raise Conflict(_("This was sent before, and failed. See whether it was done."))
        if earlier.answer is not None:
            return earlier.answer
        if time.monotonic() > deadline:
            raise Conflict(
                _("This was sent before, and is under way or was cut off. See whether it was done.")
            )
        time.sleep(POLL_SECONDS)
    return None


def keep_answer(user: User, action: UUID, answer: object) -> None:
    _record(user, action).update(answer=answer)


def forget(user: User, action: UUID) -> None:
    """Nothing was done, so the action may be tried again, with any content."""
    _record(user, action).delete()


def keep_failure(user: User, action: UUID) -> None:
    """It broke off at an unknown point, so a repeat must not begin it again."""
    keep_answer(user, action, _FAILED)


def secret_of(user: User, action: UUID) -> str:
    """A recorded action's secret, which a repeat can show again though it is stored nowhere.

    The record's time goes in, so that the id cannot revive a revoked secret once that is pruned.
    """
    made = f"{user.pk} {action} {_record(user, action).get().at.timestamp()}"
    return urlsafe_base64_encode(salted_hmac("secret", made, algorithm="sha256").digest())


def prune_actions() -> None:
    """Forget old requests, and expired sessions with the forms that were kept in them.

    A verdict holds its action's id too, so its repeat is known however late it comes.
    """
    _delete_some(SentRequest.objects.filter(at__lt=timezone.now() - KEPT_FOR))
    _delete_some(Session.objects.filter(expire_date__lt=timezone.now()))


def _delete_some(rows: QuerySet[Any]) -> None:
    """Read first, so that a tick with nothing to do takes no write lock."""
    if doomed := list(rows.values_list("pk", flat=True)[:PRUNED_AT_ONCE]):
        rows.filter(pk__in=doomed).delete()


def _earlier(user: User, action: UUID, content: object) -> SentRequest | None:
    record, is_new = SentRequest.objects.get_or_create(
        key=_key(user, action), defaults={"digest": _digest(action, content)}
    )
    if is_new:
        return None
    _require_same(record, action, content)
    return record


def _require_same(record: SentRequest, action: UUID, content: object) -> None:
    if record.digest != _digest(action, content):
        raise Conflict(_("This was sent before with other content, which was saved and stands."))


def _record(user: User, action: UUID) -> QuerySet[SentRequest]:
    return SentRequest.objects.filter(key=_key(user, action))


def _key(user: User, action: UUID) -> str:
    return hashlib.sha256(f"{user.pk} {action}".encode()).hexdigest()


def _digest(action: UUID, content: object) -> str:
    """Keyed by the id, which is not stored, so that a password in it cannot be guessed."""
    text = json.dumps(content, sort_keys=True, default=str)
    return hmac.new(action.bytes, text.encode(), "sha256").hexdigest()
