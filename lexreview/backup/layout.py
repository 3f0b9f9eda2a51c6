"""What a backup holds.

`manifest.json` has the format's version, the migrations that were applied and the damaged files
that were left out. `tables/NAME.jsonl` has a line of column names, then a JSON array for each row.
`files/` mirrors Django's storage.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.db.models import Field, Model

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files/"
TABLES = "tables/"


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            names = archive.namelist()
    except (OSError, ValueError, NotImplementedError, BadZipFile):
        return False
    return MANIFEST in names and any(name.startswith(TABLES) for name in names)


def kept_apps() -> set[str]:
    """Logins, failed attempts and pulses belong to a running site, not a backup."""
    own = {app.label for app in apps.get_app_configs() if app.name.startswith("lexreview.")}
    return own - {"serving"}


def kept_models(registry: Any = apps) -> Iterator[type[Model]]:
    labels = kept_apps()
    models = registry.get_models(include_auto_created=True)
    return (model for model in models if model._meta.app_label in labels)


def columns_of(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {str(field.column): field for field in model._meta.concrete_fields}


def table_member(table: str) -> str:
    return f"{TABLES}{table}.jsonl"
