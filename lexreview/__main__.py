"""The `lexreview` command, which is also `manage.py`."""

import os
import sys
from contextlib import ExitStack

from django.core.management import execute_from_command_line

from lexreview.db import presence
from lexreview.errors import Refusal
from lexreview.host import lifeline


def main() -> None:
    lifeline.exit_with_parent()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lexreview.settings")
    with ExitStack() as held:
        try:
            if sys.argv[1:2] != ["restore"]:
                held.enter_context(presence.among_others())
        except (Refusal, OSError) as error:
            raise SystemExit(str(error)) from None
        execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
