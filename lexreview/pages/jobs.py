"""The progress of a job, as a fragment that refreshes itself."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from lexreview.jobs.control import cancel_job
from lexreview.jobs.models import Job
from lexreview.pages.access import Request, admin_only


@require_GET
def progress(request: Request, pk: int) -> HttpResponse:
    """Anyone may watch the stages; when the job ends, the page around it reloads."""
    job = get_object_or_404(Job.objects.defer("log"), pk=pk)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html", {"job": job})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    cancel_job(admin_only(request), get_object_or_404(Job, pk=pk))
    return HttpResponseClientRefresh()
