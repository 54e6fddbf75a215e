"""docsreview's own settings: `.docsreview.toml`, or `[tool.docsreview]` in `pyproject.toml`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from docsreview.engine.configuration import parse_toml
from docsreview.engine.findings import CheckError, Finding
from docsreview.engine.patterns import lenient_path_test, path_test
from docsreview.engine.regexes import regex
from docsreview.engine.roles import Role
from docsreview.engine.tree import Tree, read_text

FILE_NAME = ".docsreview.toml"
KEYS = ("exclude", "include", "words", "disable", "disable-under", "ignore-urls")
Values = dict[str, list[str]]

_EXAMPLE = 'A setting looks like: words = ["one", "two"]'
_OWN_TABLE = regex(r"^[ \t]*\[[ \t]*tool[ \t]*\.[ \t]*docsreview\b", re.IGNORECASE | re.MULTILINE)
_LINGUIST = regex(r"(-|!)?linguist-(?:generated|vendored)(?:=(\w+))?", re.IGNORECASE)


def _has_in_order(text: str, parts: list[str]) -> bool:
    position = 0
    for part in parts:
        if (position := text.find(part, position)) < 0:
            return False
        position += len(part)
    return True


class Settings:
    def __init__(self, sources: Iterable[Mapping[str, list[str]]]) -> None:
        values: Values = {key: [] for key in KEYS}
        for source in sources:
            for key, items in source.items():
                values[key] += items
        self.words = frozenset(word.lower() for word in values["words"])
        self.disable = frozenset(values["disable"])
        self._is_excluded = lenient_path_test(values["exclude"])
        self._is_included = lenient_path_test(values["include"])
        self._ignored_starts = tuple(pattern for pattern in values["ignore-urls"] if "*" not in pattern)
        self._ignored_parts = [pattern.split("*") for pattern in values["ignore-urls"] if "*" in pattern]
        under: Values = {}
        for name, pattern in (item.split(":", 1) for item in values["disable-under"]):
            under.setdefault(name, []).append(pattern)
        self._disabled_under = [(name, lenient_path_test(patterns)) for name, patterns in under.items()]

    def role_for(self, path: str, usual: Role) -> Role:
        if usual == "names" and self._is_included(path):
            usual = "own"
        return "names" if usual != "names" and self._is_excluded(path) else usual

    def ignores_url(self, url: str) -> bool:
        """A pattern matches the start of an address, and `*` in it stands for anything."""
        return url.startswith(self._ignored_starts) or any(
            url.startswith(parts[0]) and _has_in_order(url, parts) for parts in self._ignored_parts
        )

    def disables(self, rule: str, kind: str, path: str) -> bool:
        under = (covers(path) for name, covers in self._disabled_under if name in (rule, kind))
        return rule in self.disable or kind in self.disable or any(under)

    def allows(self, finding: Finding) -> bool:
        if self._disabled_under and self.disables(finding.rule, finding.kind, finding.path):
            return False
        return not (self.ignores_url(finding.text) if finding.kind == "link" else finding.text.lower() in self.words)


def load_settings(tree: Tree, extra: str) -> Settings:
    # An earlier state of a checkout is judged by the settings of the present one.
    tree = getattr(tree, "settings_from", None) or tree
    sources = [
        {"exclude": _linguist_patterns(tree)},
        parse_settings(extra, "the repository's settings page"),
    ]
    own_file = next((path for path in tree.entries if path.lower() == FILE_NAME), None)
    if own_file:
        text = read_text(tree, own_file)
        if text is None:
            raise CheckError(f"{own_file} cannot be read. Save it as a plain UTF-8 file of under 2 MB.")
        sources.append(parse_settings(text, own_file))
    project = read_text(tree, "pyproject.toml") or ""
    if "docsreview" in project.lower() and _OWN_TABLE.search(project):
        sources.append(_checked(_own_table(_parse_toml(project, "pyproject.toml")), project, "pyproject.toml"))
    return Settings(sources)


def parse_settings(text: str, source_name: str) -> Values:
    """Raises CheckError with the line and the cause of a mistake."""
    if not text.strip():
        return {}
    table = _parse_toml(text, source_name)
    return _checked(_own_table(table) or table, text, source_name)


def _parse_toml(text: str, source_name: str) -> dict[str, Any]:
    try:
        return parse_toml(text)
    except ValueError as error:
        position = re.search(r" \(at (?:line (\d+).*|end of document)\)", str(error))
        if not position:
            raise CheckError(f"{source_name} cannot be read: {error}. {_EXAMPLE}") from None
        line = position[1] or text.rstrip().count("\n") + 1
        cause = str(error)[: position.start()]
        raise CheckError(f"{source_name}, line {line}: not valid TOML: {cause}. {_EXAMPLE}") from None


def _own_table(table: dict[str, Any]) -> dict[str, Any]:
    """People move the settings between the two files, header and all."""
    for name in ("tool", "docsreview"):
        inner = next((value for key, value in table.items() if key.lower() == name), None)
        table = inner if isinstance(inner, dict) else table
    return table


def _checked(table: dict[str, Any], text: str, source_name: str) -> Values:
    def mistake(needle: str, cause: str) -> CheckError:
        header = _OWN_TABLE.search(text)
        standing = re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(needle)}(?![\w-])", re.MULTILINE)
        found = standing.search(text, header.start() if header else 0)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        return CheckError(f"{source_name}, line {line}: {cause}")

    values: Values = {}
    for written, value in table.items():
        key = written.strip().lower().replace("_", "-")
        if key not in KEYS:
            raise mistake(written, f"there is no setting {written!r}. {_choices(key, KEYS)}")
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise mistake(written, f'{written} must be a list of strings, as in {key} = ["one", "two"].')
        for item in filter(None, map(str.strip, items)):
            try:
                values.setdefault(key, []).extend(_normalised(key, item))
            except ValueError as error:
                raise mistake(item if item in text else written, str(error)) from None
    return values


def _normalised(key: str, item: str) -> list[str]:
    if key == "disable-under":
        name, _, pattern = map(str.strip, item.partition(":"))
        if not pattern:
            raise ValueError(f'{item!r} names no path. Write a rule and a path, as in "doubled-word: docs/old/".')
        return [f"{_rule_or_kind(name)}:{_normalised('exclude', pattern)[0]}"]
    if key in ("exclude", "include"):
        pattern = re.sub(r"\\(?=[\w.*])", "/", item)  # As typed on Windows.
        try:
            path_test([pattern])
        except ValueError:
            raise ValueError(f"{item!r} is not a valid pattern. Write it as in .gitignore.") from None
        return [pattern]
    if key == "ignore-urls":
        return [item]
    items = [part.strip() for part in item.split(",") if part.strip()]
    return [_rule_or_kind(part) for part in items] if key == "disable" else items


def _rule_or_kind(written: str) -> str:
    from docsreview.engine.rules import RULES

    name = written.lower().replace("_", "-")
    known = [*RULES, *dict.fromkeys(rule.kind for rule in RULES.values())]
    if name not in known:
        raise ValueError(f"there is no rule {written!r}. {_choices(name, known)}")
    return name


def _choices(wrong: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(wrong, known, 1)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from: {', '.join(known)}."


def _linguist_patterns(tree: Tree) -> list[str]:
    """What `.gitattributes` files mark as generated or vendored. Deeper files come later, and so win."""
    patterns = []
    for path in sorted((path for path in tree.entries if path.endswith(".gitattributes")), key=len):
        folder = path.removesuffix(".gitattributes")
        for line in (read_text(tree, path) or "").splitlines():
            pattern, *attributes = line.split() or ["#"]
            marks = [mark for each in attributes if "-" in each and (mark := _LINGUIST.fullmatch(each))]
            if marks and not pattern.startswith(("#", "!")) and "\\" not in pattern:
                is_set = any(not mark[1] and (mark[2] or "true").lower() != "false" for mark in marks)
                anywhere = "**/" if "/" not in pattern.rstrip("/") else ""
                patterns.append(f"{'' if is_set else '!'}/{folder}{anywhere}{pattern.lstrip('/')}")
    return patterns
