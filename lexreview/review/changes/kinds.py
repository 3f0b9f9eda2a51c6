"""Every kind of change, by its name in sheets, requests and the database."""

import json
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.changes.change import MAIN_COLUMNS, Change

KINDS: dict[str, type[Change]] = {kind.kind: kind for kind in (AddRelation,)}


def kind_named(name: str) -> type[Change]:
    """A row or request that names none adds a relation."""
    if kind := KINDS.get(name or AddRelation.kind):
        return kind
    message = _("%(kind)s is no kind of change. These are: %(kinds)s.")
    raise Refusal(message % {"kind": name, "kinds": ", ".join(KINDS)})


def read_change(cells: Mapping[str, str]) -> Change:
    return kind_named(cells.get("change", "")).from_cells(cells)


def identified_by(identity: Sequence[str]) -> Change:
    """From what a page was given of `Change.identity`."""
    if len(identity) == len(MAIN_COLUMNS):
        return read_change(dict(zip(MAIN_COLUMNS, identity, strict=True)))
    kind, *main, details = identity
    cells = dict(zip(MAIN_COLUMNS, main, strict=True)) | json.loads(details or "{}")
    return kind_named(kind).from_cells({name: str(text) for name, text in cells.items()})


def other_columns() -> list[str]:
    """Those that a sheet needs besides the main ones, to hold every kind."""
    others = {name for kind in KINDS.values() for name in kind.columns}.difference(MAIN_COLUMNS)
    return ["change", *sorted(others)] if len(KINDS) > 1 else []


def stored_change(kind: str, source: str, relation: str, target: str, details: str) -> Change:
    return KINDS[kind](source, relation, target, details)
