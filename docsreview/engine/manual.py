"""The rules' pages in the manual, made from their own files: `python -m docsreview.engine.manual FOLDER`."""

import sys
from pathlib import Path

from docsreview.engine.rules import RULES

_NOTICE = "<!-- Generated from the rules' docstrings by `python -m docsreview.engine.manual`. Do not edit. -->\n\n"


def manual_pages() -> dict[str, str]:
    rows = "".join(f"| [{rule.name}]({rule.name}.md) | {rule.kind} | {rule.summary} |\n" for rule in RULES.values())
    pages = {"README.md": f"# Rules\n\n| Rule | Kind | Finds |\n|---|---|---|\n{rows}"}
    pages |= {f"{rule.name}.md": f"# {rule.name}\n\n{rule.manual.strip()}\n" for rule in RULES.values()}
    return {name: _NOTICE + text for name, text in pages.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in manual_pages().items():
        (folder / name).write_text(text, encoding="utf-8")
