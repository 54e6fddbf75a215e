"""Web addresses of the repository's own files on its default branch."""

import re
from collections.abc import Sequence

from docsreview.engine.regexes import regex
from docsreview.engine.text import encode
from docsreview.engine.tree import Tree

# A forge forwards the old name of a renamed default branch. Beside others, `master` may be a branch of its own.
_SUCCESSORS_OF_MASTER = ("main", "trunk")


class OwnUrls:
    def __init__(self, tree: Tree, file_views: Sequence[str]) -> None:
        self._web_url, self._branch, self._file_views = tree.web_url, tree.branch, file_views
        self._prefix: re.Pattern[str] | None = None
        if not tree.web_url or not tree.branch:
            return
        host, _, repository = tree.web_url.partition("://")[2].partition("/")
        names = (tree.branch, "HEAD", *(["master"] if tree.branch in _SUCCESSORS_OF_MASTER else []))
        branch = f"(?:{'|'.join(map(re.escape, names))})"
        home = f"(?i:{re.escape(host)}/{re.escape(repository)})"
        forms = [f"{home}/(?:{'|'.join(file_views)})/{branch}/", rf"{home}/?(?=(?:\?tab=readme-ov-file)?#)"]
        if host == "github.com":
            forms.append(rf"(?i:raw\.github(?:usercontent)?\.com/{re.escape(repository)})/(?:refs/heads/)?{branch}/")
        self._prefix = regex(rf"https?://(?:www\.)?(?:{'|'.join(forms)})")

    def split(self, url: str) -> tuple[str, str] | None:
        """What names the repository and the branch, and the rest: a path from the root, with query and fragment."""
        prefix = self._prefix.match(url) if self._prefix and "://" in url else None
        return (prefix[0], url[prefix.end() :]) if prefix else None

    def prefix(self) -> str | None:
        from urllib.parse import quote

        return f"{self._web_url}/{self._file_views[0]}/{quote(encode(self._branch or ''))}/" if self._prefix else None
