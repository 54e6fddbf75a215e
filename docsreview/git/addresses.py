"""A repository's address, as people type it."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from docsreview.errors import UserError

MAX_LENGTH = 400
_SSH = re.compile(r"ssh://(?:[\w.-]+@)?([\w.-]+)(?::\d+)?/(.+)|[\w.-]+@([\w.-]+):/?(.+)", re.IGNORECASE)
_STARTS_WITH_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)")
# A page inside a repository, copied from the browser: GitHub's, GitLab's and Gitea's spellings.
_INNER_PAGE = re.compile(
    r"(/[^/]+/.+?)/(?:(?:(?:-/)?tree|src/branch)/(?P<branch>.+)|(?:-|blob)/.+|(?:issues|pulls?)(?:/\d+)?)"
)
_BAD_BRANCH = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/.]|/\.|[/.]$|\.lock(/|$)")


class Address(NamedTuple):
    url: str
    branch: str = ""

    @property
    def web_url(self) -> str:
        return self.url.removesuffix(".git")

    @property
    def name(self) -> str:
        return urlsplit(self.web_url).path.strip("/")

    @property
    def key(self) -> str:
        return self.web_url.partition("://")[2].lower()


def is_address(text: str) -> bool:
    return bool("://" in text or _SSH.fullmatch(text) or _STARTS_WITH_HOST.match(text))


def _check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise UserError(f"That address is longer than {MAX_LENGTH} characters. Check what was pasted.")


def parse_site(text: str) -> str:
    """An http or https address in its plain spelling, with no query and no final slash."""
    text = text.strip()
    _check_length(text)
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https") or " " in text or not text.isprintable():
        raise UserError("That is not a web address. Write it like https://github.com/owner/name.")
    if "@" in parts.netloc:
        raise UserError("Leave the user name and password out of the address. For private code, set up its forge.")
    is_usual_port = port == (443 if parts.scheme == "https" else 80)
    netloc = parts.netloc.rpartition(":")[0] if is_usual_port else parts.netloc
    return f"{parts.scheme}://{netloc.lower()}{parts.path.rstrip('/')}"


def parse_address(text: str) -> Address:
    text = text.strip().removeprefix("git clone ").strip()
    _check_length(text)
    if not is_address(text) or text.lower().startswith("file:"):
        raise UserError(
            "That is not a web address. Write it like https://github.com/owner/name. "
            "A folder on the server is added from the command line: docsreview serve PATH."
        )
    if ssh := _SSH.fullmatch(text):
        text = f"https://{ssh[1] or ssh[3]}/{ssh[2] or ssh[4]}"
    url = parse_site(text)
    path = urlsplit(url).path
    if not path:
        raise UserError("That address names a site but no repository. Write it like https://github.com/owner/name.")
    if page := _INNER_PAGE.fullmatch(path):
        # After the branch may come a folder, and only the forge knows where one ends and the other begins.
        branch = unquote(page["branch"] or "")
        return Address(url.removesuffix(path) + page[1], "" if "/" in branch else parse_branch(branch))
    return Address(url)


def parse_branch(text: str) -> str:
    """Empty stands for the default branch."""
    name = text.strip().removeprefix("refs/heads/")
    if len(name) > 255 or _BAD_BRANCH.search(name):
        raise UserError("That cannot be the name of a git branch. Check its spelling, or leave it empty.")
    return name
