"""The health page."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from lexreview.pages.access import Request, wordnet_to_read
from lexreview.pages.desk.rows import page_of
from lexreview.review.health import check_health
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.names import names_of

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


@dataclass(frozen=True)
class Line:
    code: str
    before: int
    now: int
    findings: list[Any]

    @property
    def title(self) -> str:
        return str(_TITLES[self.code])

    @property
    def change(self) -> str:
        return f"{self.now - self.before:+,}" if self.now != self.before else ""


@require_GET
def health(request: Request, key: str) -> HttpResponse:
    wordnet = wordnet_to_read(request, key)
    lines = [
        Line(c.code, c.count_before, len(c.findings), c.findings) for c in check_health(wordnet)
    ]
    lines.append(_missing_inverses(wordnet))
    chosen = next((line for line in lines if line.code == request.GET.get("list")), lines[0])
    page = page_of(request, chosen.findings)
    context = {"wordnet": wordnet, "lines": lines, "chosen": chosen, "page": page}
    if chosen.code != MISSING_INVERSES:
        names = names_of(wordnet, (key for finding in page for key in finding))
        context["paths"] = [[names[key] for key in finding] for finding in page]
    return render(request, "desk/health.html", context)


def _missing_inverses(wordnet: Wordnet) -> Line:
    """A fault of the file's text, which only its import could see, and review leaves alone."""
    report = wordnet.release.report if wordnet.release else {}
    findings = [found for found in report.get("findings", ()) if found["code"] == "missing_inverse"]
    count = report.get("counts", {}).get("missing_inverse", len(findings))
    return Line(MISSING_INVERSES, count, count, findings)
