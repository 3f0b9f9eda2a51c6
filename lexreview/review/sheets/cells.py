"""What a row's cells say, and what can be wrong with them."""

import json
import re
from functools import cache, lru_cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from lexreview.accounts.models import User, name_key
from lexreview.errors import Refusal
from lexreview.formats.sheets.sheet_reader import Row, normal_name
from lexreview.review.changes.kinds import kind_named, other_columns
from lexreview.review.choices import Answer, Reason
from lexreview.review.sheets.ids import DESCRIBING, tag_in
from lexreview.review.sheets.lines import Line
from lexreview.wordnets.words.relation_names import relation_type

REQUIRED = ("source", "relation", "target", "verdict")
OPTIONAL = ("wordnet", "reason", "note", "given_by", "release", *DESCRIBING)

# Saved in a code page, each letter that the page lacks becomes a question mark.
_LOST_WORD = re.compile(r"(?<![\w?])\?{2,}")
_LOST_LETTER = re.compile(r"\?[^\W\d_]")
_LOST_SENTENCE = re.compile(r"\?{2,}[,.]? \?{2}[?,.!\s]*")
_LONGEST_SHOWN = 200


def line_of(number: int, row: Row) -> Line:
    cells = row.cells
    others = {name: cells[name] for name in other_columns() if cells[name]}
    return Line(
        number,
        row.place,
        wordnet=cells["wordnet"],
        source=cells["source"],
        relation=_relation(cells["relation"][:_LONGEST_SHOWN]),
        target=cells["target"],
        answer=_word(cells["verdict"][:_LONGEST_SHOWN]),
        reason=_word(cells["reason"][:_LONGEST_SHOWN]),
        note=cells["note"],
        others=json.dumps(others) if others else "",
        is_note_garbled=_is_note_garbled(row),
        release=tag_in(cells["release"]),
    )


@lru_cache(256)
def _relation(cell: str) -> str:
    name = normal_name(cell)
    return relation_type(cell) or relation_type(name) or name


@lru_cache(256)
def _word(cell: str) -> str:
    name = normal_name(cell)
    return _words_by_label().get(name, name)


@cache
def _words_by_label() -> dict[str, str]:
    """Answers and reasons as the pages call them, in any interface language."""
    words: dict[str, str] = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            words |= {normal_name(str(each.label)): each.value for each in (*Answer, *Reason)}
    return words


def check_cells(user: User, row: Row) -> None:
    cells = row.cells
    if not cells["verdict"]:
        raise Refusal(_("The verdict is empty, and there is text beyond the last column."))
    if empty := [name for name in kind_named(cells.get("change", "")).columns if not cells[name]]:
        raise Refusal(_("The cell %(column)s is empty.") % {"column": ", ".join(empty)})
    for name in (*REQUIRED, "wordnet", "reason", "given_by"):
        if "??" in cells[name] or _is_unreadable(cells[name]):
            raise Refusal(lost_text(name, cells[name]))
    if cells["given_by"] and name_key(cells["given_by"]) != name_key(user.username):
        raise Refusal(_("This verdict was given by %(name)s.") % {"name": cells["given_by"]})


def lost_text(column: str, text: str) -> str:
    if _is_unreadable(text):
        return _("Some text cannot be read. Save the sheet as .xlsx or as CSV UTF-8.")
    message = _(
        "The cell %(column)s has question marks in place of letters, as Excel leaves them when it "
        "saves plain CSV. Type it again, and save the sheet as .xlsx or as CSV UTF-8."
    )
    return message % {"column": column}


def _is_unreadable(text: str) -> bool:
    return "\0" in text or "\ufffd" in text


def _is_note_garbled(row: Row) -> bool:
    """People type question marks too, so a file that can hold any letter needs more signs."""
    note = row.cells["note"]
    if "?" not in note or _is_unreadable(note):
        return _is_unreadable(note)
    lemmas = f"{row.cells['source_lemmas']} {row.cells['target_lemmas']}"
    if _LOST_SENTENCE.fullmatch(note) or ("??" in note and _LOST_WORD.search(lemmas)):
        return True
    words = " ".join(word for word in note.split() if "/" not in word)  # An address may have one.
    return not row.is_unicode and bool(_LOST_WORD.search(words) or _LOST_LETTER.search(words))
