"""What was worked out from each file, kept between checks."""

import contextlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

SIZE_CAP = 500 * 2**20
_SUFFIX = ".facts"

Table = dict[str, tuple[Any, Any]]
"""For each path: everything that a result depends on, and the result."""


def user_cache_folder() -> Path:
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    return Path(chosen if os.path.isabs(chosen) else os.path.expanduser("~/.cache"), "docsreview")


def write_atomically(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """A cache that cannot be written only costs time, so that is no error."""
    temporary = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            write(file)
        temporary.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            temporary.unlink()


def store(path: Path, version: object, value: object) -> None:
    data = pickle.dumps((version, value), pickle.HIGHEST_PROTOCOL)
    write_atomically(path, lambda file: file.writelines((zlib.crc32(data).to_bytes(4), data)))


def recall(path: Path, version: object) -> Any:
    """What `store` left, or None when it is absent, damaged or of another version."""
    try:
        data = memoryview(path.read_bytes())
        if zlib.crc32(data[4:]).to_bytes(4) != data[:4]:
            return None
        stored_version, value = pickle.loads(data[4:])
    except Exception:  # Unpickling fails in many ways when the classes that it names have changed.
        return None
    return value if stored_version == version else None


def _source_stamps(folder: str) -> Iterator[tuple[str, int]]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry.path, entry.stat().st_mtime_ns
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _source_stamps(entry.path)


def engine_version() -> int:
    """Changes with the engine's source, so that nobody has to remember to raise a number."""
    return zlib.crc32(ascii((sys.version, sorted(_source_stamps(os.path.dirname(__file__))))).encode())


class Cache:
    def __init__(self, folder: Path | None, tree_name: str) -> None:
        self._path = folder / f"{zlib.crc32(os.fsencode(tree_name)):08x}{_SUFFIX}" if folder else None
        self._header = (engine_version(), tree_name)
        self._old: dict[str, Table] = (self._path and recall(self._path, self._header)) or {}
        self.used: dict[str, Table] = {}
        self.is_changed = False

    def table(self, name: str) -> Table:
        return self._old.get(name, {})

    def replace(self, name: str, table: Table, *, is_changed: bool) -> None:
        """What one check gives under one name adds up."""
        self.used.setdefault(name, {}).update(table)
        self.is_changed |= is_changed

    def save(self) -> None:
        """Keeps only the tables that this check used."""
        if self._path and self.is_changed:
            store(self._path, self._header, self.used)
            _trim(self._path.parent)


def _trim(folder: Path) -> None:
    with contextlib.suppress(OSError):
        newest_first = sorted(((p.stat(), p) for p in folder.glob(f"*{_SUFFIX}")), key=lambda item: -item[0].st_mtime)
        total = 0
        for status, path in newest_first:
            total += status.st_size
            if total > SIZE_CAP:
                path.unlink()
