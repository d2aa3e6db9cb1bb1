"""The members database as a file: preparing it, erasing a member, backing up and restoring.

It is the one thing that cannot be rebuilt, so nothing here writes to a file before checking it.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from engine.core.errors import ForkcastError
from engine.store import backups, erasures
from engine.store.disk import OWNER_ONLY, explaining_faults, make_private_folder, publish, seal
from engine.store.members_schema import (
    Unusable,
    connect,
    is_corruption,
    migrate,
    migrations,
    sound_version,
)

_ROUTINE_KINDS = ("daily", "manual", "before-migration")


def path_in(folder: Path) -> Path:
    return folder / "members.db"


def prepare(folder: Path) -> Path:
    """The members database, created or migrated if need be, and ready to serve."""
    path = path_in(folder)
    with _alone(folder, "Members' data has not changed."):
        if not path.exists():
            path.touch(OWNER_ONLY)
        elif (found := sound_version(path)) == 0 and backups.listed(folder):
            raise Unusable(path, "is empty", "Run `forkcast restore`, or delete it to start anew.")
        elif 0 < found < len(migrations()):
            backups.copy(path, backups.new_path(folder, "before-migration"))
        path.chmod(OWNER_ONLY)
        with connect(path) as db:
            db.execute("PRAGMA journal_mode = WAL")
            migrate(db)
        # This finishes an erasure that a crash interrupted, and covers a backup copied in by hand.
        _erase_everywhere(folder)
    return path


def version(folder: Path) -> int:
    """The schema version of the members database, once checked; 0 if there is none yet."""
    path = path_in(folder)
    with explaining_faults(folder, "Nothing was changed."):
        return sound_version(path) if path.exists() else 0


def readable(folder: Path) -> Path | None:
    """The members database, if there is one, for reading. Only an upgrade makes this write."""
    found = version(folder)
    if not found:
        return None
    return path_in(folder) if found == len(migrations()) else prepare(folder)


def erase(folder: Path, member: str) -> None:
    """Remove all that is held about `member` from the database, its log and its backups."""
    with _alone(folder, "The erasure is not complete."):
        erasures.record(folder, member)
        _erase_everywhere(folder)
        for path in backups.folder_in(folder).glob("*-unusable.db*"):
            # SQL cannot clean what it cannot open.
            if member.encode() in path.read_bytes():
                path.unlink()


def back_up(folder: Path, target: Path | None = None) -> Path:
    """Copy the members database to `target`, into it if it is a folder, or among the backups."""
    path = path_in(folder)
    if not path.exists():
        raise ForkcastError(
            f"There is no members database in {folder} yet, so there is nothing to back up. "
            "Check --data or FORKCAST_DATA."
        )
    failed = "No backup was made."
    with _alone(folder, failed):
        sound_version(path)
        if target is None or target.is_dir():
            fresh = backups.new_path(folder, "manual")
            target = target / fresh.name if target else fresh
        if target.exists():
            raise ForkcastError(f"{target} already exists. Choose another name.")
        with explaining_faults(target.parent, failed):
            return backups.copy(path, target)


def back_up_daily(folder: Path, now: datetime) -> None:
    """Make today's backup unless there is one, and keep a week of them."""
    if any(backups.made_on(path, now) for path in backups.listed(folder, "daily")):
        return
    with _alone(folder, "No backup was made."):
        # A corrupt database must not push the good copies out.
        if version(folder):
            backups.copy(path_in(folder), backups.new_path(folder, "daily", now))
            backups.tidy(folder)


def restore(folder: Path, backup: Path | None = None) -> tuple[Path, Path | None]:
    """Replace the members database with `backup`, or the newest one, less the forgotten.

    Returns the backup that was used, and where the database that it replaced was saved.
    """
    path = path_in(folder)
    with _alone(folder, "Nothing was restored."):
        backup = _restorable(folder, backup)
        _refuse_if_open(path)
        staged = backups.copy(backup, backups.draft_path(folder))
        try:
            with connect(staged) as db:
                migrate(db)
                erasures.apply(folder, db)
                db.execute("PRAGMA journal_mode = WAL")
            saved = _set_aside(folder) if path.exists() else None
            # A log left by the old file would be replayed into the new one.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            publish(staged, path)
        finally:
            staged.unlink(missing_ok=True)
    return backup, saved


@contextmanager
def _alone(folder: Path, outcome: str) -> Iterator[None]:
    """One of these jobs at a time, so that no backup can miss an erasure."""
    with explaining_faults(folder, outcome):
        make_private_folder(folder)
        with FileLock(folder / "members.lock", mode=OWNER_ONLY):
            yield


def _erase_everywhere(folder: Path) -> None:
    backups.tidy(folder)
    with connect(path_in(folder)) as db:
        erasures.apply(folder, db)
    for path in backups.listed(folder, *_ROUTINE_KINDS, "before-restore"):
        try:
            with connect(path) as db:
                erasures.apply(folder, db)
        except sqlite3.DatabaseError:
            if not _fault(path):
                raise
            path.replace(backups.new_path(folder, "unusable"))


def _fault(path: Path) -> str:
    """What is wrong with a file, such as "is corrupt"; nothing if it is sound."""
    try:
        return "" if sound_version(path) else "is empty"
    except Unusable as error:
        return error.reason


def _restorable(folder: Path, backup: Path | None) -> Path:
    if backup is None:
        # Not one saved by a restore, so that restoring twice does not undo itself.
        made = backups.listed(folder, *_ROUTINE_KINDS)
        if not made:
            raise ForkcastError(
                f"There is no backup in {backups.folder_in(folder)}. "
                "Name one: `forkcast restore FILE`."
            )
        backup = made[-1]
    if not backup.is_file():
        raise ForkcastError(f"There is no file {backup}. See {backups.folder_in(folder)}.")
    if reason := _fault(backup):
        raise ForkcastError(
            f"{backup} {reason}, so nothing was restored. "
            f"Name another, such as one in {backups.folder_in(folder)}."
        )
    return backup


def _refuse_if_open(path: Path) -> None:
    """In WAL mode every open connection holds a shared lock, which rules out an exclusive one."""
    if not path.exists():
        return
    try:
        with connect(path) as db:
            db.execute("PRAGMA busy_timeout = 500")
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise ForkcastError(
                f"{path} is in use, so nothing was restored. Stop the bot, then try again."
            ) from error


def _set_aside(folder: Path) -> Path:
    """Save the present database: as a backup if it is sound, else byte for byte."""
    path = path_in(folder)
    if not _fault(path):
        return backups.copy(path, backups.new_path(folder, "before-restore"))
    saved = backups.new_path(folder, "unusable")
    for suffix in ("", "-wal"):
        if Path(f"{path}{suffix}").exists():
            shutil.copy(f"{path}{suffix}", f"{saved}{suffix}")
    seal(saved)
    return saved
