"""What was worked out from each file, kept between checks."""

import contextlib
import mmap
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import webencodings

Key = TypeVar("Key")
Result = TypeVar("Result")

SIZE_CAP = 500 * 2**20
_SUFFIX = ".facts"

Table = dict[Any, Any]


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


def store(path: Path, version: object, parts: Mapping[str, bytes | memoryview]) -> None:
    """The file is a checksum, the length of a table of contents, that table, and the parts."""
    contents = pickle.dumps((version, {name: len(part) for name, part in parts.items()}))
    pieces = [len(contents).to_bytes(4), contents, *parts.values()]
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    write_atomically(path, lambda file: file.writelines([checksum.to_bytes(4), *pieces]))


def recall(path: Path, version: object) -> dict[str, memoryview]:
    """What `store` left, or nothing when it is absent, damaged or of another version."""
    try:
        with path.open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError):
        return {}
    if len(data) <= 8 or zlib.crc32(data[4:]).to_bytes(4) != data[:4]:
        return {}
    end = 8 + int.from_bytes(data[4:8])
    try:
        stored_version, sizes = pickle.loads(data[8:end])
    except Exception:  # Another format; unpickling fails in many ways.
        return {}
    spans = pairwise(accumulate(sizes.values(), initial=end)) if stored_version == version else ()
    return {name: data[start:stop] for name, (start, stop) in zip(sizes, spans, strict=False)}


def _source_stamps(folder: str) -> Iterator[tuple[str, int]]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry.path, entry.stat().st_mtime_ns
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _source_stamps(entry.path)


def engine_version() -> int:
    """Changes with the engine's source and with any upgrade of a package, so that nobody has to raise a number."""
    packages = os.stat(os.path.dirname(os.path.dirname(webencodings.__file__))).st_mtime_ns
    return zlib.crc32(ascii((sys.version, packages, sorted(_source_stamps(os.path.dirname(__file__))))).encode())


class Cache:
    """The named tables that one check leaves for the next. Those that a check does not use are dropped.

    So a table that is there was brought up to date by the last check, and may be mended by what has changed since.
    """

    def __init__(self, folder: Path | None, tree_name: str) -> None:
        self._path = folder / f"{zlib.crc32(os.fsencode(tree_name)):08x}{_SUFFIX}" if folder else None
        self._header = (engine_version(), tree_name)
        self._stored = recall(self._path, self._header) if self._path else {}
        self._opened: dict[str, Table] = {}
        self._used: dict[str, Table] = {}
        self._changed: set[str] = set()
        self._packed: dict[str, bytes | None] = {}

    @property
    def is_kept(self) -> bool:
        return self._path is not None

    def table(self, name: str) -> Table:
        """As the last check left it."""
        if name not in self._opened:
            self._opened[name] = pickle.loads(self._stored[name]) if name in self._stored else {}
        return self._opened[name]

    def replace(self, name: str, table: Table, *, is_changed: bool) -> None:
        """What one check gives under one name adds up."""
        if name in self._used:
            self._used[name].update(table)
        else:
            self._used[name] = dict(table)
        if is_changed or name not in self._stored:
            self._changed.add(name)

    def remembered(
        self, name: str, keys: Sequence[Key], work: Callable[[list[Key]], Sequence[Result]]
    ) -> dict[Key, Result]:
        """For results that depend on their keys alone. `work` gets the keys that are new."""
        known = self.table(name)
        new = [key for key in keys if key not in known]
        known.update(zip(new, work(new) if new else (), strict=True))
        results = {key: known[key] for key in keys}
        self.replace(name, results, is_changed=bool(new))
        return results

    def branch_off(self) -> None:
        """In a forked copy, which hands over only what it adds."""
        self._used, self._changed, self._packed = {}, set(), {}

    def packed(self) -> dict[str, bytes | None]:
        """The tables that were used. None stands for one that has not changed."""
        own = {
            name: pickle.dumps(table, pickle.HIGHEST_PROTOCOL) if name in self._changed else None
            for name, table in (self._used.items() if self._path else ())
        }
        return own | self._packed

    def take_over(self, packed: dict[str, bytes | None]) -> None:
        self._packed |= packed

    def save(self) -> None:
        if self._path and any((packed := self.packed()).values()):
            store(self._path, self._header, {name: data or self._stored[name] for name, data in packed.items()})
            _trim(self._path.parent)


def _trim(folder: Path) -> None:
    """What a killed check left half written counts too."""
    with contextlib.suppress(OSError):
        newest_first = sorted(((p.stat(), p) for p in folder.glob(f"*{_SUFFIX}*")), key=lambda item: -item[0].st_mtime)
        total = 0
        for status, path in newest_first:
            total += status.st_size
            if total > SIZE_CAP:
                path.unlink()
