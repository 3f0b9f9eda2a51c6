from datetime import timedelta
from unittest import mock

from django.utils import timezone


def clock_moved(**offset):
    now = timezone.now
    return mock.patch.object(timezone, "now", lambda: now() + timedelta(**offset))
