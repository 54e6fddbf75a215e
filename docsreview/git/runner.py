"""Running git: no shell, a clean environment, allow-listed protocols and a timeout."""

import contextlib
import io
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence

TIMEOUT_SECONDS = 120
_TICK_SECONDS = 0.5
_PIPE_BYTES = 2**16
# What git needs to be found and to reach a forge through the site's proxy and certificates.
_INHERITED = (
    *("PATH", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO"),
    *("http_proxy", "https_proxy", "no_proxy", "HTTPS_PROXY", "NO_PROXY"),
)
# A repository's own configuration can name programs to run.
_SAFE_CONFIG = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "credential.helper": "", "gc.auto": "0"}


class GitError(Exception):
    """git failed; the message is what it said."""


class GitTimeoutError(GitError):
    pass


class TooMuchOutputError(GitError):
    pass


def run_git(
    directory: str | os.PathLike[str],
    *arguments: str,
    stdin: bytes = b"",
    config: Mapping[str, str] | None = None,
    environment: Mapping[str, str] | None = None,
    protocols: Sequence[str] = (),
    timeout: float = TIMEOUT_SECONDS,
    most_bytes: int = 2**31,
    watch: Callable[[], None] | None = None,
) -> bytes:
    """Return git's output. `config` travels in the environment, so it may hold a token; `arguments` may not.

    `watch` is called now and then while git runs, and ends it by raising.
    """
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
    deadline = time.monotonic() + timeout

    def tick() -> None:
        if time.monotonic() > deadline:
            raise GitTimeoutError(f"git {arguments[0]} took longer than {timeout:.0f} s")
        if watch:
            watch()

    with process:
        try:
            output, complaint = _exchange(process, stdin, most_bytes, tick)
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise GitError(complaint.decode(errors="replace").strip() or f"git {arguments[0]} failed")
    return output


def _exchange(
    process: subprocess.Popen[bytes], stdin: bytes, most_bytes: int, tick: Callable[[], None]
) -> tuple[bytes, bytes]:
    """Like `communicate`, which can be neither watched nor given a limit."""
    assert process.stdin
    assert process.stdout
    assert process.stderr
    unsent, output, complaint = memoryview(stdin), io.BytesIO(), b""
    next_tick = time.monotonic() + _TICK_SECONDS
    os.set_blocking(process.stdin.fileno(), False)
    with selectors.PollSelector() as pipes:
        pipes.register(process.stdin, selectors.EVENT_WRITE)
        pipes.register(process.stdout, selectors.EVENT_READ)
        pipes.register(process.stderr, selectors.EVENT_READ)
        while pipes.get_map():
            for pipe, _ in pipes.select(_TICK_SECONDS):
                if pipe.fileobj is process.stdin:
                    try:
                        unsent = unsent[os.write(pipe.fd, unsent) :]
                    except BrokenPipeError:
                        unsent = unsent[:0]
                    if not unsent:
                        pipes.unregister(pipe.fileobj)
                        process.stdin.close()
                elif not (data := os.read(pipe.fd, _PIPE_BYTES)):
                    pipes.unregister(pipe.fileobj)
                elif pipe.fileobj is process.stdout:
                    output.write(data)
                else:
                    # A remote can say as much as it likes there.
                    complaint = (complaint + data)[-_PIPE_BYTES:]
            if output.tell() > most_bytes:
                raise TooMuchOutputError(f"git wrote more than {most_bytes >> 20} MB")
            if time.monotonic() >= next_tick:
                tick()
                next_tick = time.monotonic() + _TICK_SECONDS
    process.wait()
    return output.getvalue(), complaint
