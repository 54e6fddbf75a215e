"""The folder that holds the database, the clones, the queue and the generated keys."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

from docsreview.errors import UserError


def prepare_data_folder() -> Path:
    chosen = os.environ.get("DOCSREVIEW_DATA", "").strip()
    folder = Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("docsreview")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise UserError(
            f"The data folder {folder} cannot be used ({error.strerror}). Set DOCSREVIEW_DATA to a folder of your own."
        ) from None
    return folder


def stored_key(path: Path) -> str:
    """The key in that file, made on first use. Processes that start together all get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
