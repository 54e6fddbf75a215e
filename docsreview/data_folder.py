"""The folder that holds the database, the clones, the queue and the generated keys."""

import contextlib
import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from docsreview.errors import UserError

DATABASE = "docsreview.sqlite3"
SECRET_KEY = "secret.key"
ENCRYPTION_KEY = "encryption.key"
# Exists only while that key is being replaced.
OLD_ENCRYPTION_KEY = "old-encryption.key"


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def prepare_data_folder() -> Path:
    chosen = variable("DOCSREVIEW_DATA")
    folder = Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("docsreview")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise UserError(
            f"The data folder {folder} cannot be used ({error.strerror}). Set DOCSREVIEW_DATA to a folder of your own."
        ) from None
    return folder


def new_key() -> str:
    return secrets.token_urlsafe(48)


def read_key(path: Path) -> str:
    return path.read_text().strip() if path.exists() else ""


def stored_key(path: Path) -> str:
    """The key in that file, made on first use. Processes that start together all get the same one."""
    if not path.exists():
        with _draft(path, new_key()) as draft, contextlib.suppress(FileExistsError):
            os.link(draft, path)
    if not (key := read_key(path)):
        raise UserError(f"{path} is empty. Put its key back from a backup, or delete it.")
    return key


def replace_key(path: Path, key: str) -> None:
    with _draft(path, key) as draft:
        draft.replace(path)
    flush(path.parent)


@contextlib.contextmanager
def _draft(path: Path, key: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        draft.write_text(key)
        flush(draft)
        yield draft


def flush(path: Path) -> None:
    """A file's bytes, or a folder's names, will outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def sole_use(folder: Path, advice: str) -> Iterator[None]:
    """No `docsreview serve` runs on the folder, nor can one start."""
    with (folder / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"Another docsreview is running on {folder}. {advice}") from None
        yield


@contextlib.contextmanager
def steady_keys(folder: Path) -> Iterator[None]:
    """Keeps a backup and a rotation apart, so that a backup's keys open its database."""
    with (folder / "keys.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
