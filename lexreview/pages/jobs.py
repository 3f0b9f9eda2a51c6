"""The progress of a job, as a fragment that refreshes itself."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from lexreview.jobs.control import cancel_job
from lexreview.jobs.models import Job
from lexreview.pages.access import Request, admin_only


@require_GET
def progress(request: Request, pk: int) -> HttpResponse:
    """When the job ends, the page around it reloads."""
    job = _job_for(request, pk)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "jobs/refresh.html", {"job": job})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    cancel_job(request.user, _job_for(request, pk))
    return HttpResponseClientRefresh()


def _job_for(request: Request, pk: int) -> Job:
    job = Job.objects.defer("log").filter(pk=pk).first()
    if not (job and job.is_open_to(request.user)):
        admin_only(request)
    if job is None:
        raise Http404
    return job
