"""Times are shown in the time zone of the person's browser, which a cookie names."""

from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

View = Callable[[HttpRequest], HttpResponse]


@cache
def zone_choices() -> dict[str, str]:
    return {name: name.replace("_", " ") for name in sorted(available_timezones() - {"localtime"})}


def browser_time_zone(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        name = request.COOKIES.get("lexreview_zone")
        with timezone.override(name if name in zone_choices() else None):
            return get_response(request)

    return middleware
