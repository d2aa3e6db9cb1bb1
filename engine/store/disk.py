"""Files that only their owner can read, and that are whole after a crash."""

import errno
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from engine.core.errors import ForkcastError

OWNER_ONLY = 0o600


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def sqlite_uri(path: PurePath, options: str) -> str:
    """An absolute path as SQLite takes it. `as_uri` makes a network share's server the URI's
    host, which SQLite refuses."""
    name = path.as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name))}?{options}"


def seal(path: Path) -> None:
    """Make a finished file private, and wait until it is on the disk."""
    path.chmod(OWNER_ONLY)
    with path.open("rb+") as file:
        _flush(file.fileno())


def publish(draft: Path, target: Path) -> None:
    """Give a finished file its name in one step that survives a power cut."""
    seal(draft)
    draft.replace(target)
    if sys.platform != "win32":
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def explaining_faults(folder: Path, outcome: str) -> Iterator[None]:
    """Turn a failure to write in `folder` into its cause, its `outcome` and its remedy."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_ERROR:
            raise  # A wrong statement is our fault, and not the disk's.
        if code == sqlite3.SQLITE_FULL or getattr(error, "errno", 0) == errno.ENOSPC:
            cause, remedy = f"The disk that holds {folder} is full", "Free some space"
        elif code == sqlite3.SQLITE_BUSY:
            cause, remedy = f"Another program has locked a database in {folder}", "Close it"
        else:
            cause = f"Could not write in {folder} ({error})"
            remedy = "Check the folder's permissions and free space"
        raise ForkcastError(f"{cause}. {outcome} {remedy}, then try again.") from error


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. Network shares do not offer more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
