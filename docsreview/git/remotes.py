"""Talking to a repository over HTTP, and saying in plain words why that failed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from docsreview.errors import TryLaterError, UserError
from docsreview.git.runner import GitError, run_git

TRANSFER_TIMEOUT_SECONDS = 1800
_CONFIG = {
    # A redirect could lead a token, or this server, to a host that nobody checked.
    "http.followRedirects": "false",
    # Gives up on a host that has said nothing for a minute.
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
}
_SIGN_IN = r"could not read Username|Authentication failed|error: 401"
_MISSING = r"not found|error: 404|not valid: |is this a git repository|does not appear to be"
_REDIRECTED = r"error: 30\d"
_CAUSES = (
    (_MISSING, "There is no git repository at {url}. Check the address, and that it has not been deleted."),
    (_REDIRECTED, "{url} redirects to another address. Open it in a browser, and add the address that it leads to."),
    (r"error: 403|denied", "{host} refused access to {url}. Check your permissions there, then try again."),
    (r"resolve host", "No host named {host} was found. Check the address and this server's network."),
    (r"certificate|SSL|TLS", "No secure connection to {host} could be made. Check its certificate, or GIT_SSL_CAINFO."),
    (
        r"connect|error: 5\d\d|timed out|too slow|took longer|Empty reply|early EOF|hung up",
        "{host} is not answering. Check that it is up, then try again.",
    ),
)


class NoRepositoryError(UserError):
    pass


class WorkflowScopeError(UserError):
    """GitHub takes the upstream commits that a fork lacks for the pusher's own, changes to workflows and all."""


@dataclass(frozen=True)
class Remote:
    url: str
    authorization: str = field(default="", repr=False)
    """The value of the Authorization header, which git sends to this address alone."""
    config: Mapping[str, str] = field(default_factory=dict)

    def run(self, git_dir: Path, command: list[str], *references: str) -> bytes:
        config = {**_CONFIG, **self.config}
        if self.authorization:
            config[f"http.{self.url}.extraHeader"] = f"Authorization: {self.authorization}"
        try:
            return run_git(
                git_dir,
                *(*command, "--", self.url, *references),
                config=config,
                protocols=("http", "https"),
                timeout=TRANSFER_TIMEOUT_SECONDS,
            )
        except GitError as error:
            raise self._explain(command[0], str(error)) from None

    def _explain(self, command: str, complaint: str) -> UserError:
        host = urlsplit(self.url).netloc
        # The address is left out of the search, as a repository may be named anything, such as "connect".
        said = complaint.replace(self.url, "")
        detail = " ".join(complaint.split())[:500]
        if "error: 429" in said:
            return TryLaterError(f"{host} is limiting our requests", 60)
        if "(stale info)" in said:
            return TryLaterError("Somebody has just pushed to the branch", 1)
        if "rejected]" in said and "`workflow` scope" in said:
            return WorkflowScopeError(f"Your fork at {host} is behind. Press Sync fork there, then retry.")
        if "rejected]" in said:
            return UserError(f"{host} rejected the push. Check the repository's branch rules. It said: {detail}")
        if re.search(_SIGN_IN, said):
            if self.authorization:
                return UserError(f"{host} refused the token. Reconnect your account, then try again.")
            return UserError(
                f"{self.url} is private or does not exist. Check the address; for private code, set up its forge."
            )
        for pattern, message in _CAUSES:
            if re.search(pattern, said):
                kind = NoRepositoryError if pattern in (_MISSING, _REDIRECTED) else UserError
                return kind(message.format(url=self.url, host=host))
        return UserError(f"git {command} failed for {self.url}. Mend what it says, then try again: {detail}")
