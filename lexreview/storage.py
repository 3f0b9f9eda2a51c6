"""Where imported files, models and exports are kept."""

import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A file is on the disk before a row can name it, and a full disk leaves no part of one."""

    def _save(self, name: str, content: Any) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            file = path.open("xb")
        except FileExistsError:
            return self._save(self.get_available_name(name), content)
        try:
            with file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise
        return name
