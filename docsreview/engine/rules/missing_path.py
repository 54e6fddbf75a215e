"""A file path in backticks that is not in the repository, while the file is.

```markdown
The options are listed in `src/options.h`.
```

There is no such file, but there is `src/config/options.h`. The path must start with one of the repository's own
top-level folders. The fix is the only file of that name, or a near name in the same folder.

## When it is sure

Never. The text may speak of the reader's own project.

## What it leaves alone

- A path that exists from the root, from the page's folder, or as the end of a longer path.
- A path for which no file can be offered, since it may be made by a build or by the reader.
- Common names such as `index.js` and `main.py`.
- Changelogs, migration guides and sentences about the past.
"""

from collections import defaultdict
from collections.abc import Iterator

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.links.files import endings_of
from docsreview.engine.names.mentions import Mention, tells_history
from docsreview.engine.names.near import likeness
from docsreview.engine.nearness import within_edits
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule

_QUOTED_PATH = regex(r"`((?:[\w-][\w.-]{0,80}+/){1,12}+[\w-]{1,80}+(?:\.[\w-]{1,20}+){1,3}+)`")
_MOST_COMPARED = 5000
_COMMON_STEMS = frozenset(
    {"index", "main", "app", "config", "settings", "utils", "test", "lib", "mod", "foo", "readme"}
)


def quoted_paths(document: Document) -> list[str]:
    paths = _QUOTED_PATH.findall(document.reading.prose)
    return sorted(set(paths)) if paths and not tells_history(document.path) else []


def _is_nearby(folder: str, other: str) -> bool:
    """No more than one of the written folders is gone, and at least one is left."""
    written, real = set(folder.split("/")), set(other.split("/"))
    return len(written - real) <= 1 and not written.isdisjoint(real)


class _Files:
    def __init__(self, repository: Repository) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_folder: dict[str, list[str]] = defaultdict(list)
        for path in sorted(repository.tree.entries):
            folder, _, name = path.rpartition("/")
            self._by_name[name].append(path)
            self._by_folder[folder].append(name)
        self._endings: dict[str, set[str]] = {}
        self._top_folders = {folder.partition("/")[0] for folder in self._by_folder}

    def repair(self, path: str) -> str | None:
        """None when the path is right, or nothing can be offered."""
        folder, _, name = path.rpartition("/")
        namesakes = self._by_name.get(name, [])
        if path.partition("/")[0] not in self._top_folders:
            return None
        if name not in self._endings:
            self._endings[name] = endings_of(namesakes)
        if path in self._endings[name]:
            return None
        stem, _, suffix = name.partition(".")
        if stem.lower() in _COMMON_STEMS:
            return None
        if len(namesakes) == 1:
            return namesakes[0] if _is_nearby(folder, namesakes[0].rpartition("/")[0]) else None
        if namesakes or len(self._by_folder.get(folder, ())) > _MOST_COMPARED:
            return None
        near = [
            each
            for each in within_edits(name, self._by_folder.get(folder, []), 2)
            if each.endswith(f".{suffix}") and (like := likeness(stem, each.partition(".")[0], is_english))
            if like.slip != "word"
        ]
        return f"{folder}/{near[0]}" if len(near) == 1 else None


def _locate(document: Document, repairs: dict[str, str]) -> list[Finding]:
    return [
        RULE.finding(
            document,
            passage,
            found.span(1),
            fix,
            sure=False,
            message=f"There is no {found[1]}, but there is {fix}",
            cause=found[1],
            evidence=[Evidence("The file is here", path=fix)],
        )
        for passage in document.passages_with(set(tokens_of(" ".join(repairs))))
        for found in _QUOTED_PATH.finditer(passage.body)
        if (fix := repairs.get(found[1])) and not Mention(passage, *found.span(1)).is_about_the_past
    ]


def check(repository: Repository) -> Iterator[Finding]:
    quoted = repository.facts(quoted_paths)
    if not (absent := {path for paths in quoted.values() for path in paths if path not in repository.tree.entries}):
        return
    files = _Files(repository)
    offered = {path: fix for path in absent if (fix := files.repair(path))}
    repairs = {page: {path: offered[path] for path in paths if path in offered} for page, paths in quoted.items()}
    for findings in repository.each(_locate, {page: fixes for page, fixes in repairs.items() if fixes}).values():
        yield from findings


RULE = Rule("missing-path", "identifier", __doc__, (quoted_paths,), check)
