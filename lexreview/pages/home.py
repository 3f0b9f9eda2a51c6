"""The home page: each wordnet's queue, one's own pace, and what is under way."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from lexreview.imports import first_start, work
from lexreview.imports.questions import open_questions
from lexreview.jobs.models import ACTIVE, Job, State
from lexreview.pages.access import Request
from lexreview.pages.files.imports import offered_for_review
from lexreview.review.queue.assignments import assignments_of
from lexreview.review.reports.progress import QueueState, pace_of
from lexreview.training import runs
from lexreview.training.models import Run
from lexreview.wordnets.access import visible_wordnets
from lexreview.wordnets.models import Wordnet

_BEFORE_A_RUN = (work.KIND, first_start.KIND, runs.KIND)


@require_GET
@never_cache
def home(request: Request) -> HttpResponse:
    wordnets = list(visible_wordnets(request.user).select_related("release", "reference"))
    has_wordnets = Wordnet.objects.live().exists()
    starter = Job.objects.filter(kind=first_start.KIND).order_by("-pk").first()
    is_admin = request.user.is_admin
    active = list(Job.objects.filter(state__in=ACTIVE).defer("log").order_by("pk"))
    jobs = [job for job in active if job.is_open_to(request.user)]
    context = {
        "queues": [QueueState(wordnet) for wordnet in wordnets if not wordnet.is_reference],
        "references": [wordnet for wordnet in wordnets if wordnet.is_reference],
        "offered": offered_for_review(wordnets) if is_admin else [],
        "has_questions": is_admin and open_questions().exists(),
        "jobs": jobs,
        "is_busy": len(active) > len(jobs),
        "is_loading_or_training": any(job.kind in _BEFORE_A_RUN for job in active),
        "starter_error": starter.error if is_admin and starter and not has_wordnets else "",
        "last_run": _last_run() if is_admin else None,
        "assignments": assignments_of(request.user),
        "pace": pace_of(request.user),
    }
    return render(request, "home.html", context)


def _last_run() -> Run | None:
    """The latest that came to an end by itself, so that a failure stays in sight until mended."""
    ended = Run.objects.filter(job__state__in=[State.DONE, State.FAILED])
    return ended.select_related("job").order_by("-pk").first()
