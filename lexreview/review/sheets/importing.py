"""A filled-in sheet back into verdicts, through the same checks as a card."""

import uuid
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.db.bulk import chunks
from lexreview.errors import Conflict, Refusal
from lexreview.formats.encoding.markup import UNWRITABLE
from lexreview.formats.reading.any_file import naming
from lexreview.formats.sheets.sheet_reader import EDGES, Row, read_sheet
from lexreview.review.changes.change import Obstacle
from lexreview.review.changes.kinds import other_columns
from lexreview.review.decisions.lookups import decisions_on, verdicts_on
from lexreview.review.decisions.tally import counting_among
from lexreview.review.models import Verdict
from lexreview.review.sheets import cells, ids
from lexreview.review.sheets.lines import AT_ONCE, TO_RECORD, Fate, Line, Lines
from lexreview.review.verdicts.actions import is_saved
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.recording import record_many
from lexreview.wordnets.access import find_wordnet, require_role
from lexreview.wordnets.models import Wordnet
from lexreview.wordnets.synsets import own_ids, parts_of_speech
from ntnmodel.records import Progress

READING, CHECKING, RECORDING = "Reading the sheet", "Checking the rows", "Recording the verdicts"


@dataclass
class Reading:
    """What there is to know of a sheet besides its lines. It fits in a job's result."""

    name: str
    releases: dict[str, int] = field(default_factory=dict)
    """For each wordnet in it, the release whose ids the lines have."""
    unanswered: int = 0


def _quietly(stage: str, share: float) -> None:
    """The progress of work that nobody watches."""


def read_lines(
    user: User,
    path: Path,
    lines: Lines,
    *,
    name: str,
    wordnet: Wordnet | None = None,
    progress: Progress = _quietly,
) -> Reading:
    """Fill `lines` from the whole file, with today's ids, or raise FormatError.

    wordnet: the one meant by rows that name none; by default, the one that has the row's source.
    """
    reading, homes = Reading(name), _Homes(user, wordnet)
    with naming(name):
        rows = read_sheet(
            path, cells.REQUIRED, (*cells.OPTIONAL, *other_columns()), partial(progress, READING)
        )
        for part in chunks(enumerate(rows, 1), AT_ONCE):
            answered = [(n, row) for n, row in part if row.cells["verdict"] or row.overflows]
            reading.unanswered += len(part) - len(answered)
            lines.save(_lines_of(user, answered, homes))
    for key, home in homes.found.items():
        reading.releases[key] = home.current_release_id
        follower = ids.Follower(home, lines.release_tags(key))
        for waiting in lines.waiting(key):
            progress(READING, 1)
            follower.follow(waiting)
            _check_notes(user, home, [line for line in waiting if line.fate in TO_RECORD])
            lines.save(waiting)
    return reading


class _Homes:
    """The wordnet that each line is for."""

    def __init__(self, user: User, default: Wordnet | None) -> None:
        self._user, self._default = user, default
        self._holders: dict[str, list[str]] = {}
        self._obstacle = lru_cache(256)(self._find_obstacle)
        self.found: dict[str, Wordnet] = {}

    def look_up(self, lines: Sequence[Line]) -> None:
        self._holders = defaultdict(list)
        sources = {line.source for line in lines if not line.wordnet and "\0" not in line.source}
        for wordnet in Wordnet.objects.reviewed() if sources and not self._default else ():
            own = own_ids(wordnet, sources)
            held = parts_of_speech(wordnet, own.values())
            for source in sources:
                if own[source] in held:
                    self._holders[source].append(wordnet.key)

    def of(self, line: Line) -> Wordnet:
        key = line.wordnet or (self._default.key if self._default else self._holder(line.source))
        if key not in self.found:
            if obstacle := self._obstacle(key):
                raise Refusal(obstacle)
            self.found[key] = find_wordnet(key)
        return self.found[key]

    def _find_obstacle(self, key: str) -> str:
        try:
            require_role(self._user, find_wordnet(key))
        except Refusal as refusal:
            return str(refusal)
        return ""

    def _holder(self, source: str) -> str:
        if source not in self._holders:
            raise Refusal(_("No reviewed wordnet has the synset %(key)s.") % {"key": source})
        if len(self._holders[source]) > 1:
            message = _("Several wordnets have the synset %(key)s. Add a wordnet column.")
            raise Refusal(message % {"key": source})
        return self._holders[source][0]


def _lines_of(user: User, rows: list[tuple[int, Row]], homes: _Homes) -> list[Line]:
    lines = [cells.line_of(number, row) for number, row in rows]
    homes.look_up(lines)
    for line, (_number, row) in zip(lines, rows, strict=True):
        try:
            cells.check_cells(user, row)
            home = homes.of(line)
        except Refusal as refusal:
            line.wordnet, line.fate, line.message = "", Fate.BAD, str(refusal)
            continue
        line.wordnet = home.key
        if line.release != ids.release_tag(home.release):
            line.descriptions = ids.descriptions_in(row.cells)
    return lines


def _check_notes(user: User, wordnet: Wordnet, lines: list[Line]) -> None:
    """A note that went out in a sheet is the same note when it comes back, whatever it holds."""
    noted = [(line, line.change.key(wordnet)) for line in lines if line.note]
    verdicts = verdicts_on(decisions_on(wordnet.release_id, {key for _line, key in noted}))
    for line, key in noted:
        own = (verdict for verdict in counting_among(verdicts[key]) if verdict.user_id == user.pk)
        if any(_says_the_same(verdict, line) for verdict in own):
            line.fate = Fate.REPEATED
        elif line.is_note_garbled:
            line.fate, line.message = Fate.BAD, cells.lost_text("note", line.note)


def _says_the_same(verdict: Verdict, line: Line) -> bool:
    def words(note: str) -> list[str]:
        return UNWRITABLE.sub("\ufffd", note.strip(EDGES)).split()

    is_alike = (verdict.answer, words(verdict.note)) == (line.answer, words(line.note))
    return is_alike and line.reason in ("", verdict.reason)


def check_lines(user: User, reading: Reading, lines: Lines, progress: Progress = _quietly) -> None:
    """Give each line the fate that recording would give it, and record nothing."""
    _Pass(user, lines, progress, dry_run=True).over(reading, uuid.uuid4())


def record_lines(
    user: User, reading: Reading, lines: Lines, token: uuid.UUID, progress: Progress = _quietly
) -> None:
    """Record the good lines as `user`'s: one action for each wordnet, whole or not at all.

    A second call with the same `token` records only what the first did not.
    """
    _Pass(user, lines, progress, dry_run=False).over(reading, token)
    if count := count_new(lines.counts()):
        audit(user, "sheet imported", reading.name, f"{count} verdicts")


def count_new(counts: Counter[str]) -> int:
    return sum(counts[fate] for fate in TO_RECORD)


def action_of(token: uuid.UUID, wordnet: str) -> uuid.UUID:
    return uuid.uuid5(token, wordnet)


def require_same_release(reading: Reading, wordnet: Wordnet) -> None:
    if wordnet.release_id != reading.releases[wordnet.key]:
        message = _("%(wordnet)s has had a new release since this sheet was read. Bring it again.")
        raise Conflict(message % {"wordnet": wordnet.key})


class _Pass:
    """Takes the waiting lines through `record_many`, and notes what it says of each."""

    def __init__(self, user: User, lines: Lines, progress: Progress, dry_run: bool) -> None:
        self._user, self._lines, self._dry_run = user, lines, dry_run
        self._report = partial(progress, CHECKING if dry_run else RECORDING)
        self._done, self._total = 0, count_new(lines.counts())
        self._sent: deque[Line] = deque()

    def over(self, reading: Reading, token: uuid.UUID) -> None:
        for key in reading.releases:
            wordnet, action = find_wordnet(key), action_of(token, key)
            if is_saved(self._user, action):
                self._recall(wordnet, action)
                continue
            try:
                require_same_release(reading, wordnet)
                self._send(wordnet, action)
            except Refusal as refusal:
                for part in self._lines.waiting(key):
                    self._lines.save(_refused(line, refusal) for line in part)

    def _send(self, wordnet: Wordnet, action: uuid.UUID) -> None:
        self._sent.clear()
        entries = self._entries(wordnet)
        record_many(
            self._user, wordnet, entries, action=action, report=self._note, dry_run=self._dry_run
        )

    def _entries(self, wordnet: Wordnet) -> Iterator[Entry]:
        for part in self._lines.waiting(wordnet.key):
            for line in part:
                self._report(self._done / self._total)
                self._done += 1
                self._sent.append(line)
                yield Entry(line.change, line.answer, line.reason or None, line.note or None)

    def _note(self, place: int, result: Verdict | Refusal, is_new: bool) -> None:
        line = self._sent.popleft()
        if isinstance(result, Refusal):
            _refused(line, result)
        elif is_new:
            line.key, line.fate = result.key, Fate.CHANGED if result.replaces else Fate.RECORDED
        elif result.pk:
            line.fate = Fate.REPEATED
        else:
            _repeat(line, self._lines.with_key(result.key))
        self._lines.save([line])

    def _recall(self, wordnet: Wordnet, action: uuid.UUID) -> None:
        """An attempt was killed after its verdicts had landed: find the lines that it refused."""
        landed = Verdict.objects.filter(user=self._user, action=action)
        refusal = Refusal(_("This could no longer be recorded. Bring the sheet again to see why."))
        for part in self._lines.waiting(wordnet.key):
            among = landed.filter(key__among=[line.key for line in part])
            keys = set(among.values_list("key", flat=True))
            self._lines.save(_refused(line, refusal) for line in part if line.key not in keys)


def _refused(line: Line, refusal: Refusal) -> Line:
    # Another row, or a colleague, may have settled it: that is no fault of the sheet's.
    settled = isinstance(refusal, Obstacle) and refusal.is_moot
    line.fate, line.message = Fate.MOOT if settled else Fate.BAD, str(refusal)
    return line


def _repeat(line: Line, first: Line) -> None:
    if line.reason in ("", first.reason) and line.note in ("", first.note):
        line.fate, message = Fate.REPEATED, _("Row %(row)s says the same.")
    else:
        line.fate = Fate.BAD
        message = _("Row %(row)s gives this verdict already. Put the reason and note there.")
    line.message = message % {"row": first.place}
