"""The health page."""

from collections.abc import Sequence
from itertools import starmap, zip_longest
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from lexreview.pages.access import Request, wordnet_to_read
from lexreview.pages.paging import page_of
from lexreview.review.decisions.views import view_of
from lexreview.review.reports.health import Finding, check_health
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.words.names import Name, names_of

Step = tuple[Name, list[str]]
"""A synset, and the types of its relations to the next one."""

MISSING_INVERSES = "missing_inverses"
_TITLES = {
    "parentless_nouns": _("Nouns that lack a parent"),
    "parentless_verbs": _("Verbs that lack a parent"),
    "cycles": _("Cycles"),
    "other_part_of_speech": _("Relations between the wrong parts of speech"),
    "instance_parents": _("Instances that are parents"),
    "mixed_parents": _("Instances that are also a kind of something"),
    "redundant_links": _("Redundant links"),
    "repeated_ilis": _("Repeated ILIs"),
    MISSING_INVERSES: _("Missing inverses"),
}


class FaultCount:
    def __init__(self, code: str, before: int, now: int, findings: list[Any]) -> None:
        self.code, self.title, self.findings = code, _TITLES[code], findings
        self.before, self.now = before, now
        self.change = f"{now - before:+,}" if now != before else ""


@require_GET
def health(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_to_read(request, key)
    checks = check_health(wordnet)
    lines = [FaultCount(c.code, c.count_before, len(c.findings), c.findings) for c in checks]
    lines.append(_missing_inverses(wordnet))
    chosen = next((line for line in lines if line.code == request.GET.get("list")), lines[0])
    page = page_of(request, chosen.findings)
    context = {"wordnet": wordnet, "lines": lines, "chosen": chosen, "page": page}
    if chosen.code != MISSING_INVERSES:
        context["paths"] = _paths(wordnet, page, is_linked=chosen.code != "repeated_ilis")
    return render(request, "desk/health.html", context)


def _paths(wordnet: Wordnet, findings: Sequence[Finding], is_linked: bool) -> list[list[Step]]:
    graph = view_of(wordnet).graph
    names = names_of(wordnet, (key for finding in findings for key in finding))

    def step(key: str, following: str | None) -> Step:
        links = graph.outgoing(key) if is_linked else ()
        return names[key], [kind for kind, other in links if other == following]

    return [list(starmap(step, zip_longest(finding, finding[1:]))) for finding in findings]


def _missing_inverses(wordnet: Wordnet) -> FaultCount:
    """A fault of the file's text, which only its import could see, and review leaves alone."""
    report = wordnet.release.report if wordnet.release else {}
    findings = [found for found in report.get("findings", ()) if found["code"] == "missing_inverse"]
    count = report.get("counts", {}).get("missing_inverse", len(findings))
    return FaultCount(MISSING_INVERSES, count, count, findings)
