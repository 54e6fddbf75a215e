"""Small real checkouts for the engine's tests."""

import json
import subprocess
from typing import NamedTuple

from docsreview.engine.checker import check_tree
from docsreview.git.trees import WorkingTree

ORIGIN = "https://github.com/example/project.git"


class Checkout:
    def __init__(self, folder, origin=ORIGIN):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")
        self.git("remote", "add", "origin", origin)

    @classmethod
    def at(cls, folder):
        """One that is already there."""
        checkout = cls.__new__(cls)
        checkout.folder = folder
        return checkout

    def git(self, *arguments):
        identity = ("-c", "user.name=Example", "-c", "user.email=dev@example.com", "-c", "commit.gpgsign=false")
        command = ["git", "-C", self.folder, *identity, "-c", "core.autocrlf=false", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def write(self, files):
        """Each value is text, bytes, or None to delete the file."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def commit(self, files, message="Change"):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def report(self, cache_folder=None, **options):
        return check_tree(WorkingTree(self.folder), cache_folder=cache_folder, **options)

    def findings(self, kind=None):
        return [finding for finding in self.report().findings if kind in (None, finding.kind)]

    def fixes(self, kind=None):
        return [(finding.text, finding.fix) for finding in self.findings(kind)]


class Outcome(NamedTuple):
    """What the check command gave."""

    status: int
    output: str
    errors: str

    @property
    def places(self):
        assert self.status != 2, self.errors
        return [(each["path"], each["line"], each["text"]) for each in json.loads(self.output)["findings"]]

    @property
    def skipped(self):
        assert self.status != 2, self.errors
        return {each["path"]: each["reason"] for each in json.loads(self.output)["skipped"]}
