"""A filled-in sheet back into verdicts, through the same checks as a card."""

import time
import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.formats.reading import naming
from lexreview.formats.sheets import Row, normal_name, read_sheet
from lexreview.review.ends import is_same_concept
from lexreview.review.entries import Entry
from lexreview.review.refusals import RuleRefusal
from lexreview.review.sheets import LEMMA_SEPARATOR, release_tag
from lexreview.review.verdicts import Receipt, record_verdicts
from lexreview.wordnets.access import find_wordnet, require_role
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import fetch_synsets, synsets_of
from ntnmodel.rules import Fault

# Recording holds the wordnet's lock, so a long sheet lets colleagues' verdicts in between.
ROWS_AT_ONCE = 1000
PAUSE_SECONDS = 0.1

REQUIRED = ("source", "relation", "target", "verdict")
_SEEN = ("source_lemmas", "source_ili", "target_lemmas", "target_ili")
_OPTIONAL = ("wordnet", "reason", "note", "given_by", "release", *_SEEN)
_PAST_TENSE = {"accepted": "accept", "rejected": "reject"}


class Fate(models.TextChoices):
    RECORDED = "recorded", gettext_lazy("new")
    REPEATED = "repeated", gettext_lazy("already recorded")
    MOOT = "moot", gettext_lazy("moot")
    BAD = "bad", gettext_lazy("bad row")


@dataclass
class Line:
    """A row with a verdict, and what became of it."""

    row: Row
    entry: Entry
    wordnet: Wordnet | None = None
    fate: Fate = Fate.RECORDED
    message: str = ""

    def refuse(self, refusal: Refusal) -> None:
        # Another row, or a colleague, may have settled it: that is no fault of the sheet's.
        settled = isinstance(refusal, RuleRefusal) and refusal.fault in (Fault.KNOWN, Fault.IMPLIED)
        self.fate, self.message = Fate.MOOT if settled else Fate.BAD, str(refusal)


@dataclass
class SheetReceipt:
    lines: list[Line] = field(default_factory=list)
    unanswered: int = 0

    @property
    def counts(self) -> Counter[str]:
        return Counter(line.fate.value for line in self.lines)


def import_sheet(
    user: User,
    path: Path,
    *,
    name: str = "",
    wordnet: Wordnet | None = None,
    dry_run: bool = False,
) -> SheetReceipt:
    """Record the good rows as `user`'s verdicts and name the others, or raise FormatError.

    wordnet: the one meant by rows that name none; by default, the one that has the row's source.
    dry_run: a preview, which records nothing.
    """
    with naming(name or path.name):
        rows = read_sheet(path, REQUIRED, _OPTIONAL)
    lines = [Line(row, _entry(row)) for row in rows if row.cells["verdict"] or row.overflows]
    for home, own in _by_wordnet(user, lines, wordnet).items():
        _record(user, home, own, dry_run)
    receipt = SheetReceipt(lines, len(rows) - len(lines))
    if not dry_run and (count := receipt.counts[Fate.RECORDED]):
        audit(user, "sheet imported", name or path.name, f"{count} verdicts")
    return receipt


def _entry(row: Row) -> Entry:
    cells, answer = row.cells, normal_name(row.cells["verdict"])
    edge = cells["source"], normal_name(cells["relation"]), cells["target"]
    return Entry(edge, _PAST_TENSE.get(answer, answer), normal_name(cells["reason"]), cells["note"])


def _by_wordnet(
    user: User, lines: list[Line], default: Wordnet | None
) -> dict[Wordnet, list[Line]]:
    unnamed = [] if default else [line for line in lines if not line.row.cells["wordnet"]]
    homes = _homes({line.entry.edge[0] for line in unnamed if "\0" not in line.entry.edge[0]})
    named = defaultdict(list)
    for line in lines:
        try:
            _check_cells(user, line.row)
            key = line.row.cells["wordnet"] or (default.key if default else _home(line, homes))
            named[key].append(line)
        except Refusal as refusal:
            line.refuse(refusal)
    found = {}
    for key, own in named.items():
        try:
            wordnet = find_wordnet(key)
            require_role(user, wordnet)
            found[wordnet] = own
        except Refusal as refusal:
            for line in own:
                line.refuse(refusal)
    return found


def _check_cells(user: User, row: Row) -> None:
    cells = row.cells
    if not cells["verdict"]:
        raise Refusal(_("The verdict is empty, and there is text beyond the last column."))
    if empty := [name for name in REQUIRED if not cells[name]]:
        raise Refusal(_("The cell %(column)s is empty.") % {"column": ", ".join(empty)})
    if any(mark in cells[name] for name in (*REQUIRED, "wordnet", "note") for mark in "\0\ufffd"):
        raise Refusal(_("Some text cannot be read. Save the sheet as .xlsx or as CSV UTF-8."))
    if cells["given_by"].casefold() not in ("", user.username.casefold()):
        raise Refusal(_("This verdict was given by %(name)s.") % {"name": cells["given_by"]})


def _homes(sources: set[str]) -> dict[str, list[str]]:
    homes = defaultdict(list)
    for wordnet in Wordnet.objects.reviewed() if sources else ():
        for key in synsets_of(wordnet).filter(key__among=sources).values_list("key", flat=True):
            homes[key].append(wordnet.key)
    return homes


def _home(line: Line, homes: dict[str, list[str]]) -> str:
    source = line.entry.edge[0]
    if source not in homes:
        raise Refusal(_("No reviewed wordnet has the synset %(key)s.") % {"key": source})
    if len(homes[source]) > 1:
        message = _("Several wordnets have the synset %(key)s. Add a wordnet column.")
        raise Refusal(message % {"key": source})
    return homes[source][0]


def _record(user: User, wordnet: Wordnet, lines: list[Line], dry_run: bool) -> None:
    for line in lines:
        line.wordnet = wordnet
    _refuse_stale(wordnet, lines)
    lines = [line for line in lines if line.fate == Fate.RECORDED]
    # A preview must take all rows at once, since it records none for later ones to meet.
    size = len(lines) + 1 if dry_run else ROWS_AT_ONCE
    for start in range(0, len(lines), size):
        if start:
            time.sleep(PAUSE_SECONDS)
        _record_together(user, wordnet, lines[start : start + size], dry_run)


def _record_together(user: User, wordnet: Wordnet, lines: list[Line], dry_run: bool) -> None:
    entries = [line.entry for line in lines]
    try:
        receipt = record_verdicts(user, wordnet, entries, partly=True, dry_run=dry_run)
    except Refusal as refusal:
        receipt = Receipt(uuid.uuid4(), refused=dict.fromkeys(range(len(lines)), refusal))
    for place in receipt.repeated:
        lines[place].fate = Fate.REPEATED
    for place, cause in receipt.refused.items():
        lines[place].refuse(cause)


def _refuse_stale(wordnet: Wordnet, lines: list[Line]) -> None:
    """A sheet made before a re-import may show other concepts than its ids now name."""
    tag = release_tag(wordnet)
    older = [line for line in lines if line.row.cells["release"].lower() not in ("", tag)]
    synsets = fetch_synsets(wordnet, (end for line in older for end in line.entry.edge[::2]))
    for line in older:
        cells = line.row.cells
        for end in ("source", "target"):
            lemmas, ili = cells[f"{end}_lemmas"], cells[f"{end}_ili"]
            seen = {"ili": ili, "lemmas": lemmas.split(LEMMA_SEPARATOR)}
            now = synsets.get(cells[end])
            if now and (lemmas or ili) and not is_same_concept(seen, now):
                message = _("Since this sheet was made, %(key)s has come to name another concept.")
                line.refuse(Refusal(message % {"key": now.key}))
