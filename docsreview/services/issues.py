"""The forge's open issues about documentation, with the files and symbols that each mentions."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from django.core.cache import cache

from docsreview.engine.readers import PAGES, suffix_of
from docsreview.engine.roles import role_of
from docsreview.errors import UserError
from docsreview.forges.values import RemoteIssue
from docsreview.git.searching import definitions
from docsreview.models import Repository
from docsreview.services import accounts, files, identity

MAX_LABELS = 10
_CACHE_SECONDS = 120
_MAX_MENTIONS = 8
_MAX_NAMES = 300
_MAX_TEXT_LENGTH = 20_000
# A name that is defined more often says nothing about where to look.
_MAX_NAMESAKES = 3
_PATH = re.compile(r"(?<![\w./%-])([\w./%-]+)(?:(?:\?\S*?)?#L(\d{1,6})|:(\d{1,6}))?")
_NAME = re.compile(r"(`?)(?<![\w./-])([A-Za-z_]\w*+(?:(?:\.|::)[A-Za-z_]\w*+)*+)(\(?)(?![/-])", re.ASCII)
_LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|\w_\w|\.|::")


class Mention(NamedTuple):
    label: str
    path: str
    line: int | None = None


class Task(NamedTuple):
    issue: RemoteIssue
    mentions: list[Mention]


def _cache_key(repository: Repository, what: str) -> str:
    return f"{what}:{identity.digest(repository.key, files.scanned_commit(repository), *repository.issue_labels)}"


def open_issues(repository: Repository, *, afresh: bool = False) -> list[RemoteIssue]:
    """Newest first. They are read with the credential for scans, as a viewer may have no account at the forge."""
    if repository.forge is None:
        raise UserError("This repository does not come from a forge, so it has no issues here.")
    if repository.credential is None:
        raise UserError(
            'No credential is set to read the issues. Choose "Use my credential for scans" in the settings.'
        )
    key = _cache_key(repository, "issues")
    found: list[RemoteIssue] | None = None if afresh else cache.get(key)
    if found is None:
        client = accounts.client_for(repository.credential)
        labelled = (issue for label in repository.issue_labels for issue in client.issues(repository.name, label))
        found = sorted({issue.number: issue for issue in labelled}.values(), reverse=True)
        cache.set(key, found, _CACHE_SECONDS)
    return found


def find(repository: Repository, number: int) -> RemoteIssue:
    """A pull request will close it, so a slip in its number must not pass."""
    for afresh in (False, True):
        for issue in open_issues(repository, afresh=afresh):
            if issue.number == number:
                return issue
    raise UserError(f"#{number} is not an open issue with a documentation label. Choose another, or none.")


def with_mentions(repository: Repository, issues: list[RemoteIssue]) -> list[Task]:
    if not issues:
        return []
    commit = files.scanned_commit(repository)
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in files.paths(repository):
        by_name[posixpath.basename(path).lower()].append(path)
        if suffix_of(path) in PAGES:
            # A page is also mentioned by the address that it is published at.
            by_name[posixpath.basename(path).lower().rpartition(".")[0] + ".html"].append(path)
    texts = [f"{issue.title}\n{issue.body}"[:_MAX_TEXT_LENGTH] for issue in issues]
    symbols = [list(dict.fromkeys(_symbols(text)))[: _MAX_NAMES // len(issues) + 1] for text in texts]
    names = {_parts(symbol)[-1] for each in symbols for symbol in each}
    defined = definitions(files.git_dir_with(repository, commit), commit, names)
    tasks = []
    for issue, text, own in zip(issues, texts, symbols, strict=True):
        mentions = [*_files(text, by_name), *(each for symbol in own for each in _defined(symbol, defined))]
        tasks.append(Task(issue, list({each[1:]: each for each in mentions}.values())[:_MAX_MENTIONS]))
    return tasks


def _files(text: str, by_name: dict[str, list[str]]) -> Iterator[Mention]:
    for match in _PATH.finditer(text):
        parts = unquote(match[1]).lower().rstrip("./").split("/")
        paths = by_name.get(parts[-1], []) if "." in parts[-1] else []
        # Of namesakes, those that share the most folders with what was written.
        shared = {path: len(set(parts[:-1]) & set(path.lower().split("/")[:-1])) for path in paths}
        best = [path for path in paths if shared[path] == max(shared.values())]
        best = [path for path in best if path.lower().split("/") == parts[-path.count("/") - 1 :]] or best
        line = match[2] or match[3]
        for path in best if len(best) <= _MAX_NAMESAKES else ():
            yield Mention("", path, int(line) if line else None)


def _symbols(text: str) -> Iterator[str]:
    return (name for tick, name, bracket in _NAME.findall(text) if tick or bracket or _LOOKS_LIKE_CODE.search(name))


def _parts(symbol: str) -> list[str]:
    return re.split(r"\.|::", symbol)


def _defined(symbol: str, defined: dict[str, list[tuple[str, int]]]) -> list[Mention]:
    *owners, name = _parts(symbol)
    places = [(path, line) for path, line in defined.get(name, []) if role_of(path) == "own"]
    places = [each for each in places if suffix_of(each[0]) not in PAGES]
    if owners:
        places = [each for each in places if owners[-1].lower() in each[0].lower().replace("_", "")] or places
    return [Mention(symbol, *each) for each in places] if len(places) <= _MAX_NAMESAKES else []
