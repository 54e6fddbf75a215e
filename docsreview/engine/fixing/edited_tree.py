"""A tree as it would be after some edits."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from docsreview.engine.tree import Tree


class EditedTree:
    def __init__(self, tree: Tree, files: Mapping[str, bytes]) -> None:
        self._tree, self._files = tree, files
        self.entries = dict(tree.entries)
        for path, data in files.items():
            self.entries[path] = self.entries[path]._replace(stamp=hashlib.sha256(data).hexdigest(), size=len(data))

    def read(self, paths: Sequence[str]) -> Iterator[bytes | OSError]:
        unchanged = self._tree.read([path for path in paths if path not in self._files])
        return (self._files[path] if path in self._files else next(unchanged) for path in paths)

    def __getattr__(self, name: str) -> Any:
        """Its name, address and history are those of the tree beneath."""
        return getattr(self._tree, name)
