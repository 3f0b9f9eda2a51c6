"""What tests need from outside the repository."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("LEXREVIEW_SHARED", ROOT.parent / "shared"))


def shared(relative):
    """A file under ../shared; the calling test skips where it is missing."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}")
    return path
