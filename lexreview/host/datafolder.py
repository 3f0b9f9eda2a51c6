"""The data folder, and the secret key that is generated in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).parent.parent
IS_INSTALLED = (PACKAGE / "templates").is_dir()


def data_folder() -> Path:
    default = user_data_path("lexreview") if IS_INSTALLED else PACKAGE.parent / "data"
    folder = Path(os.environ.get("LEXREVIEW_DATA") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"{folder}: cannot be the data folder: {error.strerror}") from error
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
