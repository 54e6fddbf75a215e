"""Backing up the embedded set-up, and restoring it: a zip file of the database and the generated keys.

Clones, caches and the queue are left out, as they are rebuilt. Django's settings are not loaded, as they would
generate keys in the folder.
"""

import contextlib
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path

from docsreview import data_folder
from docsreview.data_folder import DATABASE, ENCRYPTION_KEY, OLD_ENCRYPTION_KEY, SECRET_KEY
from docsreview.errors import UserError

_KEYS = (SECRET_KEY, ENCRYPTION_KEY, OLD_ENCRYPTION_KEY)


def _embedded_folder() -> Path:
    if data_folder.variable("DATABASE_URL"):
        raise UserError("DATABASE_URL is set, so the data is in PostgreSQL. Use pg_dump and pg_restore.")
    return data_folder.prepare_data_folder()


def _damage(database: Path) -> str:
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute("SELECT 1 FROM docsreview_repository")
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    return "" if verdict == "ok" else " ".join(verdict.split())


def back_up(target: Path) -> int:
    folder = _embedded_folder()
    if not (folder / DATABASE).exists():
        raise UserError(f"There is no database in {folder}. Set DOCSREVIEW_DATA as it is set for the server.")
    if target.is_dir():
        target /= f"docsreview-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    if os.path.lexists(target):
        raise UserError(f"{target} exists already. Name a new file, or a folder.")
    try:
        with tempfile.TemporaryDirectory(prefix=".docsreview-", dir=target.parent) as scratch:
            draft = Path(scratch, "backup.zip")
            packed = _pack(folder, draft)
            data_folder.flush(draft)
            draft.rename(target)
        data_folder.flush(target.parent)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UserError(f"No backup was made at {target} ({cause}). Check that folder and its free space.") from None
    print(f"Backed up {folder} to {target}")
    if ENCRYPTION_KEY in packed and not data_folder.variable("DOCSREVIEW_ENCRYPTION_KEY"):
        print("It holds the keys to everyone's tokens, so keep it private.")
    else:
        print("DOCSREVIEW_ENCRYPTION_KEY is not in it. Keep that key too: a restore needs it.")
    return 0


def _pack(folder: Path, draft: Path) -> list[str]:
    snapshot = draft.with_name(DATABASE)
    draft.touch(0o600)
    with data_folder.steady_keys(folder), zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with contextlib.closing(sqlite3.connect(folder / DATABASE, timeout=30)) as live:
            # One read transaction: it sees a single moment, and holds up no writer.
            live.execute("VACUUM INTO ?", [str(snapshot)])
        if damage := _damage(snapshot):
            raise UserError(f"No backup was made, as the database is damaged ({damage}). Restore an earlier one.")
        archive.write(snapshot, DATABASE)
        for name in _KEYS:
            if key := data_folder.read_key(folder / name):
                archive.writestr(name, key)
        return archive.namelist()


def restore(source: Path) -> int:
    folder = _embedded_folder()
    with data_folder.sole_use(folder, "Stop it, or set DOCSREVIEW_DATA to a new folder."):
        # A write-ahead log that was left behind would be played into the restored database.
        if any((folder / name).exists() for name in (DATABASE, f"{DATABASE}-wal", *_KEYS)):
            raise UserError(f"{folder} holds a site already. Move it away, or set DOCSREVIEW_DATA to a new folder.")
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            names = _unpack(source, Path(scratch))
            for name in names:
                Path(scratch, name).rename(folder / name)
        data_folder.flush(folder)
    print(f"Restored {source} to {folder}")
    if ENCRYPTION_KEY not in names:
        print("It holds no encryption key. Set DOCSREVIEW_ENCRYPTION_KEY as it was.")
    return 0


def _unpack(source: Path, scratch: Path) -> list[str]:
    """The database is last, so that it never stands without its keys."""
    try:
        with zipfile.ZipFile(source) as archive:
            names = [*(name for name in _KEYS if name in archive.namelist()), DATABASE]
            for name in names:
                (scratch / name).touch(0o600)
                with archive.open(name) as packed, (scratch / name).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                data_folder.flush(scratch / name)
        if not _damage(scratch / DATABASE):
            return names
    except OSError as error:
        raise UserError(f"{source} was not restored ({error.strerror}). Check its path, and the disk.") from None
    except (zipfile.BadZipFile, zlib.error, sqlite3.Error, EOFError, KeyError, RuntimeError):
        pass
    raise UserError(f"{source} is damaged, or is not a backup of docsreview. Nothing was restored.")
