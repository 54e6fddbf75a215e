"""A tree without git or a disk, for many quick checks."""

from docsreview.engine.tree import Entry


class TreeInMemory:
    name, branch, history = "memory", "main", None

    def __init__(self, files, web_url=None):
        """`files` has each path's bytes."""
        self.files, self.web_url = files, web_url
        self.entries = {path: Entry(f"={data.hex()}", len(data)) for path, data in files.items()}

    def read(self, paths):
        return map(self.files.get, paths)

    def moves(self, paths, exists, memory):
        return {}, None
