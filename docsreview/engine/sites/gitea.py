"""Gitea's and Forgejo's view of a repository's files."""

import re
from collections.abc import Iterator

from docsreview.engine.regexes import regex
from docsreview.engine.sites.github import GitHub
from docsreview.engine.sites.site import hyphenated

HOSTS = regex(r"gitea|forgejo|codeberg")


def forgejo_slug(text: str) -> str:
    """Older versions of Gitea share it."""
    return "-".join(re.findall(r"\w+", text.lower()))


class Gitea(GitHub):
    name = "Gitea"
    takes_heading_ids = True
    file_views = ("src/branch", "raw/branch", "media/branch", "blame/branch")

    def slug(self, text: str) -> str:
        return hyphenated(text).lower()

    def other_slugs(self, path: str, text: str) -> Iterator[str]:
        yield from super().other_slugs(path, text)
        yield forgejo_slug(text)
