"""Writing files so that a kill, a power cut or a full disk leaves nothing half written in use."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


@contextmanager
def draft_beside(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """An empty hidden file. It is removed however the block ends, unless it was put in place."""
    draft = path.resolve().with_name(f".lexreview-{secrets.token_hex(8)}")
    try:
        draft.touch(mode, exist_ok=False)
        yield draft
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def put_in_place(draft: Path, path: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path.resolve())


class DurableStorage(FileSystemStorage):
    """For imported files, models and exports, which must be on the disk before a row names them."""

    def _save(self, name: str, content: Any) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
        except FileExistsError:
            return self._save(self.get_available_name(name), content)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return name
