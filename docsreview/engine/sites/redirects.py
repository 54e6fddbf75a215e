"""Addresses that a site's host forwards, and so work though no page is there."""

import re

from docsreview.engine.links.files import Files

_NAMES = ("_redirects", "netlify.toml", "vercel.json", "firebase.json", "redirects.js", "redirects.json", ".htaccess")


class Redirects:
    def __init__(self, files: Files, configuration: str) -> None:
        """Any route that these files or the site's configuration mention counts, wherever it stands in them."""
        text = "\n".join(files.text(path) for name in _NAMES for path in files.named(name))
        sources = re.findall(r"""(?m)(?:^[ \t]*|\b(?:from|source)["']?\s*[:=]\s*\[?\s*["'])(/[^\s"']*)""", text)
        if re.search(r"(?i)redirect", configuration):
            sources += re.findall(r"""["'](/[^\s"']+)["']""", configuration)
        self._routes = {_plain(source) for source in sources}
        # A rule for the whole site is its page for what is not found.
        self._prefixes = tuple(filter(None, (re.split(r"[*:(]", s)[0][1:] for s in sources if re.search("[*:(]", s))))

    def covers(self, route: str) -> bool:
        return _plain(route) in self._routes or route.lstrip("/").startswith(self._prefixes)


def _plain(route: str) -> str:
    return route.removesuffix(".html").removesuffix(".md").strip("/")
