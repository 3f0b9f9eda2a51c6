"""What benchmarks need from outside the repository."""

import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("LEXREVIEW_SHARED", ROOT.parent / "shared"))


def shared_file(relative: str) -> Path:
    path = SHARED / relative
    if not path.exists():
        sys.exit(f"This benchmark needs {path}. Set LEXREVIEW_SHARED if it is elsewhere.")
    return path


def cache_folder() -> Path:
    """For downloads and encodings, which are kept from one run of a benchmark to the next."""
    return user_cache_path("lexreview-benchmarks", ensure_exists=True)
