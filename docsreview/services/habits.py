"""How a repository likes its contributions: the form of a title, sign-offs, and the pull request template."""

import re
from collections import Counter
from typing import NamedTuple

from docsreview.engine.text import decode, printable, with_plain_line_ends
from docsreview.git.commits import entries_in, read_files, recent_messages
from docsreview.models import Repository
from docsreview.services import sources

_COMMITS = 200
# `docs: `, `docs(api): `, `[doc] `, `DOC `, and Kubernetes' book. Only these letters can reach a title.
_DOCS_PREFIX = re.compile(
    r"(?:((?i:docs?|documentation))(?:\([^()]*\))?(:)|(\[(?i:docs?|documentation)\]:?|DOCS?|📖|📝|:book:|:memo:)) +(\w)"
)
_CONVENTIONAL = re.compile(r"(?:feat|fix|chore|docs|test|ci|build|refactor|perf|style|revert)(?:\([^()]*\))?!?: +(\w)")
_ANY_PREFIX = re.compile(r"(?:[\w/.,() !-]{1,30}:|\[[^\]]{1,30}\]:?|[A-Z]{3,5}|:\w+:|[^\x00-\u2000]+) ")
_SIGN_OFF = re.compile(r"^Signed-off-by: ", re.MULTILINE | re.IGNORECASE)
_ASKS_FOR_DCO = re.compile(r"developer'?s? certificate of origin|developercertificate\.org|signed-off-by", re.I)
_FOLDERS = (".gitea/", ".forgejo/", ".github/", "", "docs/")
_MOST_TELLING = 50
_TELLING_FOLDER = re.compile(r"\.gitea|\.forgejo|\.github|docs|(?:[.\w]+/)?pull_request_template", re.IGNORECASE)
_TELLING_FILE = re.compile(
    r"(?:\.gitea/|\.forgejo/|\.github/|docs/)?"
    r"(?:pull_request_template(?:/[^/]+)?(?:\.md|\.txt)?|contributing(?:\.\w+)?|dco(?:\.\w+)?)"
    r"|\.?commitlint(?:rc|\.config)[\w.]*",
    re.IGNORECASE,
)


class Habits(NamedTuple):
    title_prefix: str = ""
    """With the space after it."""
    is_lower_case: bool = False
    uses_dco: bool = False
    template: str = ""


def of(repository: Repository, commit: str) -> Habits:
    git_dir = sources.clone_of(repository).git_dir
    commits = recent_messages(git_dir, commit, _COMMITS)
    messages = [message for author, message in commits if not author.endswith("[bot]")]
    paths: list[str] = []
    folders = ["./"]
    while names := [each.path for each in entries_in(git_dir, commit, folders[:_MOST_TELLING])]:
        paths += filter(_TELLING_FILE.fullmatch, names)
        folders = [f"{name}/" for name in names if _TELLING_FOLDER.fullmatch(name)]
    files = {
        path.lower(): _text(file.data) for path, file in read_files(git_dir, commit, paths[:_MOST_TELLING]).items()
    }
    prefix, is_lower_case = title_style([message.partition("\n")[0] for message in messages])
    if not prefix and any("commitlint" in path for path in files):
        prefix, is_lower_case = "docs: ", True
    if repository.title_prefix is not None:
        prefix = repository.title_prefix and f"{repository.title_prefix} "
    return Habits(prefix, is_lower_case, _uses_dco(messages, files), _template(files))


def _text(data: bytes) -> str:
    try:
        return printable(with_plain_line_ends(decode(data).text))
    except UnicodeError:
        return ""


def title_style(subjects: list[str]) -> tuple[str, bool]:
    """The prefix that changes to the docs carry, and whether what follows starts in lower case."""
    docs = [found for subject in subjects if (found := _DOCS_PREFIX.match(subject))]
    conventional = [found for subject in subjects if (found := _CONVENTIONAL.match(subject))]
    prefixed = sum(bool(_ANY_PREFIX.match(subject)) for subject in subjects)
    plain_docs = sum(bool(re.search(r"(?i)\b(?:docs?|documentation|typos?|readme)\b", each)) for each in subjects)
    if docs and (2 * prefixed >= len(subjects) or (len(docs) >= 3 and 2 * len(docs) >= plain_docs)):
        prefixes = Counter(found[3] or found[1] + found[2] for found in docs)
        return f"{prefixes.most_common(1)[0][0]} ", _mostly_lower([found[4] for found in docs])
    if conventional and 2 * len(conventional) >= len(subjects):
        return "docs: ", _mostly_lower([found[1] for found in conventional])
    return "", _mostly_lower([subject[:1] for subject in subjects if not _ANY_PREFIX.match(subject)])


def _mostly_lower(initials: list[str]) -> bool:
    return 2 * sum(map(str.islower, initials)) > len(initials)


def _uses_dco(messages: list[str], files: dict[str, str]) -> bool:
    signed = sum(bool(_SIGN_OFF.search(message)) for message in messages[:50])
    has_file = any(re.search(r"(?:^|/)dco\b", path) for path in files)
    is_asked_for = any(_ASKS_FOR_DCO.search(text) for text in files.values())
    return has_file or is_asked_for or 2 * signed > len(messages[:50])


def _template(files: dict[str, str]) -> str:
    single = (f"{folder}pull_request_template{suffix}" for folder in _FOLDERS for suffix in (".md", ".txt", ""))
    # Of several to choose from, only one that is meant for documentation fits.
    chosen = (path for path in sorted(files) if re.search(r"pull_request_template/[^/]*doc", path))
    return next((files[path] for path in (*chosen, *single) if path in files), "")
