"""Writing files so that a kill, a power cut or a full disk leaves nothing half written in use."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


@contextmanager
def _new_file(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    with open(path, "xb", opener=partial(os.open, mode=mode)) as file:
        try:
            yield file
            file.flush()
            os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".lexreview-{secrets.token_hex(4)}")
    try:
        with _new_file(draft, mode) as file:
            yield file
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


class DurableStorage(FileSystemStorage):
    """For imported files, models and exports, which must be on the disk before a row names them."""

    def _save(self, name: str, content: Any) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with _new_file(path) as file:
                file.writelines(content.chunks())
        except FileExistsError:
            return self._save(self.get_available_name(name), content)
        return name
