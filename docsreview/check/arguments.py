"""The options of `docsreview check`. Importing them costs nothing, so that `--help` is instant."""

import argparse
from pathlib import Path

FORMATS = ("text", "json", "sarif", "github")


def add_check_arguments(check: argparse.ArgumentParser) -> None:
    check.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        type=Path,
        default=[Path()],
        help="a checkout, folders or files (default: .)",
    )
    check.add_argument("--format", type=str.lower, choices=FORMATS, default="text")
    check.add_argument("--offline", action="store_true", help="do not probe external links")
    check.add_argument("--no-cache", action="store_true", help="read every file again, and keep nothing")
    check.add_argument("--since", metavar="REF", help="report only what is new since the work parted from REF")
    check.add_argument("--staged", action="store_true", help="check what git would commit, not the files on disk")
    fixing = check.add_mutually_exclusive_group()
    fixing.add_argument("--diff", action="store_true", help="print the sure fixes as a patch")
    fixing.add_argument("--fix", action="store_true", help="make the sure fixes, and report what is left")
