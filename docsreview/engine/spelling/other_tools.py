"""What a repository has already told codespell, typos, cspell and Sphinx's spelling extension.

A mistake in their files is theirs to report, so what does not parse is passed over.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from typing import Any

from docsreview.engine.configuration import parse_ini, parse_json_with_comments, parse_toml, parse_yaml
from docsreview.engine.findings import Finding
from docsreview.engine.limits import LONGEST_PATTERN
from docsreview.engine.patterns import lenient_path_test
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.tree import Tree, read_text

_TYPOS_FILES = ("typos.toml", "_typos.toml", ".typos.toml")
_CSPELL_FILE = regex(r"(?:\.config/|\.vscode/)?\.?cspell(?:\.config)?\.(?:jsonc?|ya?ml)", re.IGNORECASE)
_WORD_LISTS = ("spelling_wordlist.txt", ".codespellignore", ".codespell-ignore", ".codespell-ignore-words")
_CODESPELL_OPTIONS = {"-L": "ignore-words-list", "-I": "ignore-words", "-S": "skip"}


def _at(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _strings(value: Any) -> list[str]:
    """Of a list, a table's keys, or one string with commas."""
    items = value if isinstance(value, list | dict) else [value]
    return [part.strip() for item in items if isinstance(item, str) for part in re.split("[,\n]", item) if part.strip()]


class OtherTools:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.words: set[str] = set()
        self._skips: list[str] = []
        self._excludes: list[str] = []
        self._word_lists: set[str] = set()
        self._is_skipped: dict[str, bool] = {}
        for table in self._codespell_tables():
            self._read_codespell(table)
        for table in self._typos_tables():
            self._read_typos(table)
        for path in tree.entries:
            if path.endswith(_WORD_LISTS):
                self._read_word_list(path)
            elif "pell" in path and _CSPELL_FILE.fullmatch(path):
                self._read_cspell(path)
        self._is_excluded = lenient_path_test(self._excludes)

    def allows(self, finding: Finding) -> bool:
        if finding.path not in self._is_skipped:
            self._is_skipped[finding.path] = self._is_excluded(finding.path) or self._codespell_skips(finding.path)
        return finding.text.lower() not in self.words and not self._is_skipped[finding.path]

    def _codespell_skips(self, path: str) -> bool:
        # codespell matches a file's name, a folder's name, or the path up to either.
        parts = path.split("/") if self._skips else []
        names = [*parts, *("/".join(parts[: depth + 1]) for depth in range(len(parts)))]
        return any(fnmatch(name, skip) or fnmatch(f"./{name}", skip) for skip in self._skips for name in names)

    def _parsed(self, path: str, parse: Callable[[str], Any], *, if_it_has: str = "") -> Any:
        text = read_text(self._tree, path)
        try:
            return parse(text) if text and if_it_has in text.lower() else None
        except Exception:  # Each parser has its own errors.
            return None

    def _accept(self, value: Any) -> None:
        self.words.update(word.lower() for word in _strings(value))

    def _read_word_list(self, path: str) -> None:
        if (path := posixpath.normpath(path)) not in self._word_lists:
            self._word_lists.add(path)
            self._accept([line.partition("#")[0] for line in (read_text(self._tree, path) or "").splitlines()])

    def _codespell_tables(self) -> Iterator[Any]:
        for path in (".codespellrc", "setup.cfg", "tox.ini"):
            yield _at(self._parsed(path, parse_ini, if_it_has="[codespell]"), "codespell")
        yield _at(self._parsed("pyproject.toml", parse_toml, if_it_has="tool.codespell"), "tool", "codespell")
        sources = _at(self._parsed(".pre-commit-config.yaml", parse_yaml, if_it_has="codespell"), "repos")
        for source in sources if isinstance(sources, list) else ():
            hooks = _at(source, "hooks")
            for hook in hooks if isinstance(hooks, list) else ():
                if _at(hook, "id") == "codespell":
                    yield _as_table(",".join(_strings(hook.get("args"))))

    def _read_codespell(self, table: Any) -> None:
        self._accept(_at(table, "ignore-words-list"))
        for path in _strings(_at(table, "ignore-words")):
            self._read_word_list(path)
        self._skips += (skip.rstrip("/") for skip in _strings(_at(table, "skip")) if len(skip) <= LONGEST_PATTERN)

    def _typos_tables(self) -> Iterator[Any]:
        yield from (self._parsed(path, parse_toml) for path in _TYPOS_FILES)
        yield _at(self._parsed("pyproject.toml", parse_toml, if_it_has="tool.typos"), "tool", "typos")
        cargo = self._parsed("Cargo.toml", parse_toml, if_it_has="metadata.typos")
        yield from (_at(cargo, owner, "metadata", "typos") for owner in ("workspace", "package"))

    def _read_typos(self, table: Any) -> None:
        self._excludes += _strings(_at(table, "files", "extend-exclude"))
        by_type = _at(table, "type")
        for section in (_at(table, "default"), *(by_type.values() if isinstance(by_type, dict) else ())):
            for key in ("extend-words", "extend-identifiers"):
                if isinstance(corrections := _at(section, key), dict):
                    # A word that is corrected to itself is right.
                    self._accept([word for word, fix in corrections.items() if word.lower() == str(fix).lower()])

    def _read_cspell(self, path: str) -> None:
        table = self._parsed(path, parse_json_with_comments if "json" in path.lower() else parse_yaml)
        self._accept(_at(table, "words"))
        self._accept(_at(table, "ignoreWords"))
        self._excludes += _strings(_at(table, "ignorePaths"))
        definitions = _at(table, "dictionaryDefinitions")
        for definition in definitions if isinstance(definitions, list) else ():
            for word_list in _strings(_at(definition, "path")):
                self._read_word_list(posixpath.join(posixpath.dirname(path), word_list))


def _as_table(arguments: str) -> dict[str, list[str]]:
    """codespell's command-line options, joined by commas, under the names that its configuration gives them."""
    options = re.findall(r"(?:^|[, ])(--[a-z-]+|-[A-Za-z])[=, ]*(.*?)(?=[, ]-|$)", arguments)
    table: dict[str, list[str]] = {}
    for option, value in options:
        key = _CODESPELL_OPTIONS.get(option, option.lstrip("-"))
        table.setdefault(key, []).append(value.strip("'\""))
    return table


def other_tools(repository: Repository) -> OtherTools:
    return OtherTools(repository.tree)
