"""The docsreview command. Each subcommand imports only what it needs, so that `check` never loads Django."""

import argparse
import sys
from collections.abc import Sequence

from docsreview.check.arguments import add_check_arguments

INTERRUPTED = 130


def _port(text: str) -> int:
    if not text.strip().isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port; give a number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="docsreview", description="Find broken links, typos and wrong names in a repository's documentation."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    serve = commands.add_parser("serve", help="start the dashboard, its worker and its scheduler")
    serve.add_argument("repositories", nargs="*", metavar="REPO", help="a path or URL to add and scan")
    serve.add_argument("--port", type=_port, default=8000, help="on 127.0.0.1 (default: %(default)s)")

    add_check_arguments(
        commands.add_parser(
            "check", help="check a checkout or a folder", epilog="Exit status: 0 clean, 1 findings, 2 error."
        )
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if options.command == "serve":
        from docsreview.serve import serve

        return serve(options.port, options.repositories)

    from docsreview.check.command import run_check

    try:
        return run_check(options)
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
