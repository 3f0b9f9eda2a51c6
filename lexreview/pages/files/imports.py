"""Bringing wordnets in: by upload, from the catalogue, or the starter set."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from lexreview.formats.encoding import containers
from lexreview.formats.reading import wndb
from lexreview.formats.records import FormatError
from lexreview.formats.vocabulary.language_codes import primary_language
from lexreview.imports import first_start, work
from lexreview.imports.planning.surprises import REASONS
from lexreview.imports.questions import answer_question, is_stale, open_questions
from lexreview.imports.sources import catalogue as published
from lexreview.jobs.models import Job, State
from lexreview.pages.access import Request, admin_only, wordnet_for
from lexreview.wordnets.models import Difference, Question, Release, Wordnet

JOBS_SHOWN = 5
FIRST_LANGUAGES = ("ar", "de", "it", "en")


@dataclass(frozen=True)
class Import:
    job: Job
    releases: list[Release]
    left: Release | None
    """The release that it goes back from, if that is its work."""

    @property
    def names(self) -> list[str]:
        given = self.job.arguments
        uploads = [name for _stored, name in given.get("files", ())]
        return uploads or given.get("specifiers") or given.get("paths", [])


@require_GET
def wordnets(request: Request) -> HttpResponse:
    admin_only(request)
    jobs = Job.objects.filter(kind__in=(work.KIND, first_start.KIND)).defer("log")
    live = list(Wordnet.objects.live().select_related("release").defer("release__report"))
    context = {
        "imports": _imports(list(jobs.prefetch_related("questions").order_by("-pk")[:JOBS_SHOWN])),
        "questions": [_asked(question) for question in open_questions()],
        "wordnets": live,
        "offered": offered_for_review(live),
        "has_starter": any(wordnet.key == wndb.ID for wordnet in live),
        "most_megabytes": containers.MAX_FILE_BYTES // containers.MB,
    }
    return render(request, "files/wordnets.html", context)


def offered_for_review(wordnets: list[Wordnet]) -> list[Wordnet]:
    """The references, while there is nothing else."""
    return wordnets if all(wordnet.is_reference for wordnet in wordnets) else []


def _imports(jobs: list[Job]) -> list[Import]:
    published = Release.objects.exclude(number=None).select_related("wordnet").defer("report")
    made = list(published.filter(job__in=jobs).order_by("pk"))
    left = published.in_bulk([job.arguments["left"] for job in jobs if "left" in job.arguments])
    return [
        Import(job, [r for r in made if r.job_id == job.pk], left.get(job.arguments.get("left")))
        for job in jobs
    ]


def _asked(question: Question) -> dict[str, Any]:
    surprise = question.surprise
    return {
        "question": question,
        "is_stale": is_stale(question),
        "reasons": [REASONS[reason] for reason in surprise["reasons"]],
        "sides": [(_("Here"), surprise["here"]), (_("File"), surprise["arriving"])],
        "losses": [x | {"title": Difference.Kind(x["kind"]).label} for x in surprise["losses"]],
    }


@require_POST
def answer(request: Request, pk: int) -> HttpResponse:
    admin, given = admin_only(request), request.POST
    question = get_object_or_404(Question, pk=pk, job__state=State.DONE)
    answer_question(admin, question, given.get("answer", ""), given.get("id", "").strip())
    return redirect("files:wordnets")


@require_POST
def review(request: Request, key: str) -> HttpResponse:
    work.start_reviewing(admin_only(request), wordnet_for(request, key))
    return redirect("home")


@require_POST
def upload(request: Request) -> HttpResponse:
    admin = admin_only(request)
    try:
        if not (files := request.FILES.getlist("files")):
            raise FormatError(_("Choose a file."))
        work.start_upload(admin, files, request.POST.get("id", "").strip())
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
    code = primary_language(language)
    return (*FIRST_LANGUAGES, code).index(code), code


@require_POST
def fetch(request: Request) -> HttpResponse:
    work.start_fetch(admin_only(request), request.POST.get("id", ""))
    return redirect("files:wordnets")
