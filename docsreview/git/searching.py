"""Looking through a commit: its files' names, and where a name is defined."""

import contextlib
import re
from collections.abc import Collection
from pathlib import Path

from docsreview.git.runner import GitError, run_git

_KEYWORDS = "def|class|func|fn|function|struct|interface|type|enum|trait|const|module|message"
# A keyword, with Go's receiver perhaps; or the head of a function in the C family, which ends in no semicolon.
_DEFINITION = (
    r"^[[:space:]]*([a-z()]+ +)*({keywords}) +(\([^)]*\) *)?({names})([^[:alnum:]_]|$)"
    r"|^[[:space:]]*((public|protected|static|virtual|inline|void|int|bool) +)+[^=(]*[ *&:]?({names})\([^;]*$"
)
_MATCH = re.compile(rb"([^\0]+)\0(\d+)\0(.*)\n")
_TIMEOUT_SECONDS = 20


def regular_files(git_dir: Path, commit: str) -> list[str]:
    rows = run_git(git_dir, "ls-tree", "-r", "-z", commit).decode(errors="surrogateescape").split("\0")
    return [row.partition("\t")[2] for row in rows if row.startswith("100")]


def definitions(git_dir: Path, commit: str, names: Collection[str]) -> dict[str, list[tuple[str, int]]]:
    """The path and line of each definition, by name. It goes by the look of a line, in any language."""
    plain = sorted(name for name in names if re.fullmatch(r"\w+", name, re.ASCII))
    found: dict[str, list[tuple[str, int]]] = {}
    pattern = _DEFINITION.format(keywords=_KEYWORDS, names="|".join(plain))
    # The plain words come first: git then tries the slow pattern on few lines.
    words = [part for name in plain for part in ("--or", "-e", name)][1:]
    query = ("(", *words, ")", "--and", "-e", pattern)
    # git grep also fails when nothing matches.
    with contextlib.suppress(GitError):
        output = run_git(git_dir, "grep", "-nIzE", *query, commit, timeout=_TIMEOUT_SECONDS) if plain else b""
        for path, line, text in _MATCH.findall(output):
            head = re.sub(r"func \([^)]*\)", "", text.decode(errors="replace"))
            words = re.findall(r"\w+", re.split(r"(?<!pub)[(=<{]|:(?!:)(?<!::)", head)[0])
            if name := next((word for word in reversed(words) if word in names), None):
                place = path.decode(errors="surrogateescape").removeprefix(f"{commit}:"), int(line)
                found.setdefault(name, []).append(place)
    return found
