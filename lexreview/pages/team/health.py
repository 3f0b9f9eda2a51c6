"""The endpoint for monitors and load balancers."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from lexreview.serving.health import check_health


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    parts = check_health()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
