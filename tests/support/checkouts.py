"""Real git repositories for tests to scan."""

import os
import subprocess

_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Test"), ("EMAIL", "test@example.com"))
}

TWO_TYPOS = {
    "README.md": "# Widgets\n\nYou will recieve a widget.\n\nEach one comes in a seperate box.\n",
}

SHAPE_HEADER = """#pragma once

// The sizes of each frame in a list.
struct FrameListShape {
  int frames;
};

// Returns the FrameShapeList of the given video.
FrameListShape shape_of(const char* video);
"""
ONE_OF_EACH_KIND = {
    "README.md": "# Widgets\r\n\r\nYou will recieve a widget.\r\n\r\nRead [the guide](docs/instal.md) first.\r\n",
    "docs/install.md": "# Install\n\nRun the installer.\n",
    "include/shape.h": SHAPE_HEADER,
}


class Checkout:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, stdin=None):
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", **_IDENTITY}
        result = subprocess.run(["git", *arguments], cwd=self.path, env=environment, input=stdin, capture_output=True)
        assert result.returncode == 0, result.stderr
        return result.stdout.decode(errors="surrogateescape").strip()

    def commit(self, files):
        """Each file's text or bytes by its path; None deletes it."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=Change some files")
        return self.git("rev-parse", "HEAD")

    def read(self, name):
        return (self.path / name).read_bytes()
