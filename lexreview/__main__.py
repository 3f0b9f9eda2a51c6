"""The `lexreview` command, which is also `manage.py`."""

import os
import sys

from django.core.management import execute_from_command_line

from lexreview import lifeline


def main() -> None:
    lifeline.exit_with_parent()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lexreview.settings")
    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
