"""The docsreview command. Each subcommand imports only what it needs, so that `check` never loads Django."""

import argparse
import sys
from collections.abc import Sequence

from docsreview.check.arguments import add_check_arguments

INTERRUPTED = 130


def _parser(*, is_for_check: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="docsreview", description="Find broken links, typos and wrong names in a repository's documentation."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    add_check_arguments(
        commands.add_parser(
            "check", help="check a checkout or a folder", epilog="Exit status: 0 clean, 1 findings, 2 error."
        )
    )
    if not is_for_check:
        from docsreview.site_commands import add_site_commands

        add_site_commands(commands.add_parser)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    options = _parser(is_for_check=arguments[:1] == ["check"]).parse_args(arguments)
    try:
        if options.command == "check":
            from docsreview.check.command import run_check

            return run_check(options)

        from docsreview.site_commands import run_site_command

        return run_site_command(options)
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
