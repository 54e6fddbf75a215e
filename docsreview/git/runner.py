"""Running git: no shell, a clean environment, allow-listed protocols and a timeout."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence

TIMEOUT_SECONDS = 120
# What git needs to be found and to reach a forge through the site's proxy and certificates.
_INHERITED = (
    *("PATH", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO"),
    *("http_proxy", "https_proxy", "no_proxy", "HTTPS_PROXY", "NO_PROXY"),
)
# A repository's own configuration can name programs to run.
_SAFE_CONFIG = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "credential.helper": "", "gc.auto": "0"}


class GitError(Exception):
    """git failed; the message is what it said."""


def run_git(
    directory: str | os.PathLike[str],
    *arguments: str,
    stdin: bytes = b"",
    config: Mapping[str, str] | None = None,
    environment: Mapping[str, str] | None = None,
    protocols: Sequence[str] = (),
    timeout: float = TIMEOUT_SECONDS,
) -> bytes:
    """Return git's output. `config` travels in the environment, so it may hold a token; `arguments` may not."""
    variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    variables |= {
        "LC_ALL": "C",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_ALLOW_PROTOCOL": ":".join(protocols),
        **(environment or {}),
    }
    settings = {**_SAFE_CONFIG, **(config or {})}
    variables["GIT_CONFIG_COUNT"] = str(len(settings))
    for index, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}

    command = ["git", "-C", os.fspath(directory), *arguments]
    pipe = subprocess.PIPE
    try:
        # Its own process group, so that a timeout also ends the transport helpers that git starts.
        process = subprocess.Popen(command, env=variables, stdin=pipe, stdout=pipe, stderr=pipe, process_group=0)
    except FileNotFoundError:
        raise GitError("git is not installed. Install it and try again.") from None
    with process:
        try:
            output, complaint = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            raise GitError(f"git {arguments[0]} took longer than {timeout:.0f} s") from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise GitError(complaint.decode(errors="replace").strip() or f"git {arguments[0]} failed")
    return output
