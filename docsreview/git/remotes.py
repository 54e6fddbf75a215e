"""Talking to a repository over HTTP, and saying in plain words why that failed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from docsreview.errors import TryLaterError, UserError
from docsreview.git.runner import GitError, GitTimeoutError, run_git
from docsreview.outages import OutageError, silence_seconds

TRANSFER_TIMEOUT_SECONDS = 3600
_CONFIG = {
    # A redirect could lead a token, or this server, to a host that nobody checked.
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1",
}
_SIGN_IN = r"could not read Username|Authentication failed|error: 401"
_MISSING = r"not found|error: 404|not valid: |is this a git repository|does not appear to be"
_REDIRECTED = r"error: 30\d"
_CAUSES = (
    (_MISSING, "There is no git repository at {url}. Check the address, and that it has not been deleted."),
    (_REDIRECTED, "{url} redirects to another address. Open it in a browser, and add the address that it leads to."),
    (r"error: 403|denied", "{host} refused access to {url}. Check your permissions there, then try again."),
    (r"certificate|SSL|TLS", "No secure connection to {host} could be made. Check its certificate, or GIT_SSL_CAINFO."),
)
_SILENT = (
    r"[Ff]ailed to connect|[Cc]ouldn't connect|Connection re|(?:error:|HTTP) 5\d\d|timed out|too slow|Empty reply"
    r"|(?:Recv|Send) failure|transfer closed|non-properly terminated|SSL_ERROR_SYSCALL|not closed cleanly"
)
# git says this after any failure in mid-transfer, so it counts only when nothing else is said.
_CUT_SHORT = r"early EOF|hung up|unexpected disconnect"
# What git says of a clone that a power cut or a bad disk has harmed.
_DAMAGE = re.compile(
    r"corrupt|object file .+ is empty|bad (?:object|config|tree)|not a (?:tree|valid) object|a file is missing"
    r"|unable to (?:read|unpack|stream)|inflate|did not send all necessary|cannot lock ref|does not match index",
    re.IGNORECASE,
)


class NoRepositoryError(UserError):
    pass


class DamagedCloneError(UserError):
    pass


class NoBranchError(UserError):
    pass


class WorkflowScopeError(UserError):
    """GitHub takes the upstream commits that a fork lacks for the pusher's own, changes to workflows and all."""


def is_damage(complaint: str) -> bool:
    return any(_DAMAGE.search(line) for line in complaint.splitlines() if not line.startswith("remote:"))


@dataclass(frozen=True)
class Remote:
    url: str
    authorization: str = field(default="", repr=False)
    """The value of the Authorization header, which git sends to this address alone."""
    config: Mapping[str, str] = field(default_factory=dict)

    def run(
        self, git_dir: Path, command: list[str], *references: str, watch: Callable[[], None] | None = None
    ) -> bytes:
        config = {**_CONFIG, "http.lowSpeedTime": str(silence_seconds()), **self.config}
        if self.authorization:
            config[f"http.{self.url}.extraHeader"] = f"Authorization: {self.authorization}"
        try:
            return run_git(
                git_dir,
                *(*command, "--", self.url, *references),
                config=config,
                protocols=("http", "https"),
                timeout=TRANSFER_TIMEOUT_SECONDS,
                watch=watch,
            )
        except GitTimeoutError:
            raise UserError(
                f"The transfer took more than {TRANSFER_TIMEOUT_SECONDS // 60} minutes, which is the limit. "
                "Check this server's network, or clone the repository here and add its folder."
            ) from None
        except GitError as error:
            raise self._explain(command[0], str(error)) from None

    def _explain(self, command: str, complaint: str) -> UserError:
        host = urlsplit(self.url).netloc
        # The address is left out of the search, as a repository may be named anything, such as "connect".
        said = complaint.replace(self.url, "")
        detail = " ".join(complaint.split())[:500]
        if "error: 429" in said:
            return TryLaterError(f"{host} is limiting our requests", 60)
        if "couldn't find remote ref" in said:
            return NoBranchError("The branch has just been deleted. Choose another in the settings.")
        # The first is git's own check; the others are the forge's, when the branch moves during the push.
        if re.search(r"\(stale info\)|remote: error: cannot lock ref|\(reference already exists\)", said):
            return TryLaterError("Somebody has just pushed to the branch", 1)
        if "rejected]" in said and "`workflow` scope" in said:
            return WorkflowScopeError(f"Your fork at {host} is behind. Press Sync fork there, then retry.")
        if "rejected]" in said:
            return UserError(f"{host} rejected the push. Check the repository's branch rules. It said: {detail}")
        if is_damage(said):
            return DamagedCloneError(f"The clone could not be brought up to date ({detail}). Check the server's disk.")
        if re.search(_SIGN_IN, said):
            if self.authorization:
                return UserError(f"{host} refused the token. Reconnect your account, then try again.")
            return UserError(
                f"{self.url} is private or does not exist. Check the address; for private code, set up its forge."
            )
        if self.authorization and re.search(_REDIRECTED, said):
            # It has been renamed since the forge was asked for its name.
            return OutageError(f"{self.url} has moved", "Check the forge's address, then try again")
        if re.search(_SILENT, said):
            return OutageError(f"{host} is not answering")
        if "resolve host" in said:
            return OutageError(f"No host named {host} was found", "Check the address and this server's network")
        for pattern, message in _CAUSES:
            if re.search(pattern, said):
                kind = NoRepositoryError if pattern in (_MISSING, _REDIRECTED) else UserError
                return kind(message.format(url=self.url, host=host))
        if re.search(_CUT_SHORT, said) and "No space left" not in said:
            return OutageError(f"{host} is not answering")
        return UserError(f"git {command} failed for {self.url}. Mend what it says, then try again: {detail}")
