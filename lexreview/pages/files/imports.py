"""Bringing wordnets in: by upload, from the catalogue, or the starter set."""

from dataclasses import dataclass
from itertools import groupby

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from lexreview.formats import containers, wndb
from lexreview.formats.records import FormatError
from lexreview.jobs.models import Job
from lexreview.pages.access import Request, admin_only
from lexreview.training import after_import, first_start
from lexreview.wordnets import catalogue as published
from lexreview.wordnets.languages import short_code
from lexreview.wordnets.models import Release, Wordnet

JOBS_SHOWN = 5
FIRST_LANGUAGES = ("ar", "de", "it", "en")


@dataclass(frozen=True)
class Import:
    job: Job
    releases: list[Release]

    @property
    def names(self) -> list[str]:
        given = self.job.arguments
        uploads = [name for _stored, name in given.get("files", ())]
        return uploads or given.get("specifiers") or given.get("paths", [])


@require_GET
def wordnets(request: Request) -> HttpResponse:
    admin_only(request)
    jobs = Job.objects.filter(kind__in=(after_import.KIND, first_start.KIND)).defer("log")
    live = list(Wordnet.objects.live().select_related("release").defer("release__report"))
    context = {
        "imports": _imports(list(jobs.order_by("-pk")[:JOBS_SHOWN])),
        "wordnets": live,
        "has_starter": any(wordnet.key == wndb.ID for wordnet in live),
        "most_megabytes": containers.MAX_FILE_BYTES // containers.MB,
    }
    return render(request, "files/wordnets.html", context)


def _imports(jobs: list[Job]) -> list[Import]:
    published = Release.objects.filter(job__in=jobs).exclude(published_at=None)
    made = list(published.select_related("wordnet").defer("report").order_by("pk"))
    return [Import(job, [each for each in made if each.job_id == job.pk]) for job in jobs]


@require_POST
def upload(request: Request) -> HttpResponse:
    admin = admin_only(request)
    try:
        if not (files := request.FILES.getlist("files")):
            raise FormatError(_("Choose a file."))
        after_import.start_upload(admin, files)
    except FormatError as error:
        messages.error(request, str(error))
    return redirect("files:wordnets")


@require_POST
def starter(request: Request) -> HttpResponse:
    first_start.start_starter(admin_only(request))
    return redirect("files:wordnets")


@require_GET
def catalogue(request: Request) -> HttpResponse:
    admin_only(request)
    projects = [list(group) for _id, group in groupby(published.catalogue(), lambda e: e.id)]
    projects.sort(key=lambda versions: _place(versions[0].language))
    here = dict(Wordnet.objects.live().values_list("key", "release__version"))
    rows = [(versions[0], versions, here.get(versions[0].id)) for versions in projects]
    return render(request, "files/catalogue.html", {"rows": rows})


def _place(language: str) -> tuple[int, str]:
    code = short_code(language)
    return (*FIRST_LANGUAGES, code).index(code), code


@require_POST
def fetch(request: Request) -> HttpResponse:
    after_import.start_fetch(admin_only(request), request.POST.get("id", ""))
    return redirect("files:wordnets")
