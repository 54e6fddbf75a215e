"""The repository's own Python modules, and what each defines or re-exports."""

import re
from typing import NamedTuple

from docsreview.engine.documents import Document, code_names
from docsreview.engine.names.definitions import Definition
from docsreview.engine.names.references import Chain
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.token_lists import TokenList

_SUFFIXES = ("py", "pyi", "pyx")
_FROM_IMPORT = regex(r"from (\.*)([\w.]*) import (\([^()]{0,20000}+\)|(?:[^\n\\]|\\\n)++)")
_MAKES_NAMES = (
    "def __getattr__(name",
    "\ndef __getattr__",
    "globals()",
    "sys.modules[",
    "attach(",
    "exec(",
    "locals()",
)
_NOT_INSTALLED = regex(r"(?:^|/)(?:docs?|examples?|samples?|scripts|tools|benchmarks?|tests?|templates?)/")
_MOST_STAR_IMPORTS = 200


class Imports(NamedTuple):
    everything_from: tuple[str, ...]
    """Modules, as written, with their leading dots."""
    makes_names: bool


class Module(NamedTuple):
    names: TokenList
    """Every token of its code and of what it imports whole: more than it exports."""
    is_complete: bool
    paths: list[str]


def python_imports(document: Document) -> Imports | None:
    if not document.path.endswith(_SUFFIXES):
        return None
    if document.role == "test":  # Not worth the search: references seldom lead there.
        return Imports((), True)
    code = document.reading.code
    starred = (
        [dots + name for dots, name, listed in _FROM_IMPORT.findall(code) if "*" in listed]
        if "import *" in code
        else []
    )
    makes_names = any(sign in code for sign in _MAKES_NAMES)
    return Imports(tuple(starred), makes_names) if starred or makes_names else None


class ModuleIndex:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._files: dict[Chain, list[str]] = {}
        self._children: dict[Chain, set[str]] = {}
        self._modules: dict[Chain, Module] = {}
        paths = [path for path in repository.roles if path.rpartition(".")[2] in _SUFFIXES]
        packages = {path.removesuffix("/__init__.py") for path in paths if path.endswith("/__init__.py")}
        for path in paths:
            parts = path.rpartition(".")[0].split("/")
            top = next((at for at in range(len(parts) - 1) if "/".join(parts[: at + 1]) in packages), None)
            if top is not None and not _NOT_INSTALLED.search("/".join([*parts[: top + 1], ""])):
                self._add(tuple(parts[top : -1 if parts[-1] == "__init__" else None]), path)

    def _add(self, chain: Chain, path: str) -> None:
        self._files.setdefault(chain, []).append(path)
        for length in range(len(chain)):
            self._children.setdefault(chain[:length], set()).add(chain[length])

    def children(self, chain: Chain) -> set[str]:
        """Its submodules. Those of the empty chain are the top-level packages."""
        return self._children.get(chain, set())

    def _imported(self, path: str, importer: Chain, written: str) -> Chain:
        name = written.lstrip(".")
        levels = len(written) - len(name)
        package = importer if "/__init__." in path else importer[:-1]
        return (*(package[: len(package) - levels + 1] if levels else ()), *filter(None, name.split(".")))

    def module(self, chain: Chain) -> Module:
        if chain not in self._modules:
            imports, names = self._repository.facts(python_imports), self._repository.facts(code_names)
            reached, paths, is_complete = [chain], [], True
            for each in reached:
                is_complete &= each in self._files and len(reached) < _MOST_STAR_IMPORTS
                for path in self._files.get(each, ()):
                    paths.append(path)
                    starred, makes_names = imports.get(path, ((), False))
                    is_complete &= not makes_names
                    reached += (new for name in starred if (new := self._imported(path, each, name)) not in reached)
            self._modules[chain] = Module(TokenList("".join(names.get(path, "") for path in paths)), is_complete, paths)
        return self._modules[chain]

    def exporter(self, definition: Definition, name: str) -> Chain | None:
        """The shortest path to a top-level name: its own module, or a package above that re-exports it."""
        chain = next((chain for chain, paths in self._files.items() if definition.path in paths), ())
        if not chain or re.search(r"\((?:self|cls)\b|\($", definition.text):  # It may be a method.
            return None
        return next(
            chain[:n] for n in range(1, len(chain) + 1) if n == len(chain) or name in self.module(chain[:n]).names
        )

    def path_of(self, chain: Chain) -> str | None:
        return next(iter(self._files.get(chain, ())), None)
