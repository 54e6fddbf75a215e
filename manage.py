#!/usr/bin/env python3
"""Django's command-line tool, for this project."""

import importlib.util
import os
import sys
from pathlib import Path

VENV = Path(__file__).resolve().parent / ".venv"


def main() -> None:
    if Path(sys.prefix).resolve() != VENV.resolve() and importlib.util.find_spec("social_django") is None:
        python = VENV / "bin" / "python"
        if not python.exists():
            sys.exit("docsreview's requirements are not installed. Run ./run once, then try again.")
        os.execv(python, [python, *sys.argv])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docsreview.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
