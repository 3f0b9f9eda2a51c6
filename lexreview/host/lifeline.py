"""Child processes that end with their parent, even when it is killed outright."""

import os
import subprocess
import sys
import threading
from typing import Any

from lexreview.host.datafolder import IS_INSTALLED, PACKAGE

_FLAG = "LEXREVIEW_LIFELINE"


def spawn(
    *arguments: str, variables: dict[str, str] | None = None, **options: Any
) -> "subprocess.Popen[bytes]":
    """Start a `lexreview` command whose standard input is a pipe from this process."""
    # Neither way lets the working directory decide which code is imported.
    program = ["-P", "-m", "lexreview"] if IS_INSTALLED else [str(PACKAGE.parent / "manage.py")]
    command = [sys.executable, *program, *arguments]
    environment = os.environ | (variables or {}) | {_FLAG: "1"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, **options)


def exit_with_parent() -> None:
    """In a process started by `spawn`, exit as soon as that pipe closes."""
    if os.environ.pop(_FLAG, ""):
        threading.Thread(target=_wait_then_exit, daemon=True).start()


def _wait_then_exit() -> None:
    os.read(0, 1)
    os._exit(1)
