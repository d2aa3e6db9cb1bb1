"""The members database as a file: preparing it, erasing a member and backing up.

It is the one thing that cannot be rebuilt, so nothing here writes to a file before checking it.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from engine.core.errors import ForkcastError
from engine.store import backups, erasures
from engine.store.disk import OWNER_ONLY, explaining_faults, make_private_folder
from engine.store.members_schema import (
    FOREIGN,
    connect,
    fault,
    migrate,
    migrations,
    sound_version,
    write_lock,
)

_MARKER = "has-members"
"""An empty file that tells a lost database from a new data folder."""


def path_in(folder: Path) -> Path:
    return folder / "members.db"


def prepare(folder: Path) -> Path:
    """The members database, created or migrated if need be, and ready to serve."""
    path = path_in(folder)
    with alone(folder, "Members' data has not changed."):
        if 0 < version(folder) < len(migrations()):
            backups.copy(path, backups.new_path(folder, "before-migration"))
        if not path.exists():
            path.touch(OWNER_ONLY)
        path.chmod(OWNER_ONLY)
        with _writing(folder) as db:
            db.execute("PRAGMA journal_mode = WAL")
            migrate(db)
            # This finishes an erasure that a crash interrupted, and covers a copy made by hand.
            erasures.apply(folder, db)
        (folder / _MARKER).touch(OWNER_ONLY)
        _clean_backups(folder)
    return path


def version(folder: Path) -> int:
    """The schema version of the members database, once checked; 0 if there has never been one."""
    path = path_in(folder)
    with explaining_faults(folder, "Nothing was changed."):
        if path.exists() and (found := sound_version(path)):
            return found
        traces = [trace for trace in (folder / _MARKER, Path(f"{path}-wal")) if trace.exists()]
        traces += [backups.folder_in(folder)] if backups.listed(folder) else []
    # A first start that was killed leaves a blank database, and perhaps its log.
    if not traces or (path.exists() and traces == [Path(f"{path}-wal")]):
        return 0
    raise ForkcastError(
        f"{path} is {'empty' if path.exists() else 'missing'}, but this folder has had members. "
        "Put the file back, or run `forkcast restore`. To start again with none, move "
        f"{' and '.join(map(str, traces))} elsewhere."
    )


def readable(folder: Path) -> Path | None:
    """The members database, if there is one, for reading. Only an upgrade makes this write."""
    found = version(folder)
    if not found:
        return None
    return path_in(folder) if found == len(migrations()) else prepare(folder)


def erase(folder: Path, member: str) -> None:
    """Remove all that is held about `member` from the database, its log and its backups."""
    with alone(folder, "The erasure is not complete."):
        with _writing(folder) as db:
            erasures.record(folder, [(member,)])
            erasures.apply(folder, db)
            erasures.wipe_log(db)  # An earlier attempt may have got as far as this.
        _clean_backups(folder)
        for path in backups.folder_in(folder).rglob("*-unusable.db*"):
            # SQL cannot clean what it cannot open.
            if member.encode() in path.read_bytes():
                path.unlink()


def stop_sharing(folder: Path, pairs: Sequence[tuple[str, str]]) -> None:
    """End each (member, server)'s sharing, in a way that no restore undoes."""
    with explaining_faults(folder, "Sharing has not changed."), _writing(folder) as db:
        erasures.record(folder, pairs)
        erasures.apply(folder, db)


def back_up(folder: Path, target: Path | None = None) -> Path:
    """Copy the members database to `target`, into it if it is a folder, or among the backups."""
    if not version(folder):
        raise ForkcastError(
            f"There is no members database in {folder} yet, so there is nothing to back up. "
            "Check --data or FORKCAST_DATA."
        )
    failed = "No backup was made."
    with alone(folder, failed):
        if target is None or target.is_dir():
            fresh = backups.new_path(folder, "manual")
            target = target / fresh.name if target else fresh
        if target.exists():
            raise ForkcastError(f"{target} already exists. Choose another name.")
        with explaining_faults(target.parent, failed):
            return backups.copy(path_in(folder), target)


def back_up_daily(folder: Path, now: datetime) -> None:
    """Make today's backup unless there is one, and keep a week of them."""
    today = now.astimezone(UTC).date()
    if any(backups.made_at(path).date() == today for path in backups.listed(folder, "daily")):
        return
    with alone(folder, "No backup was made."):
        # A corrupt database must not push the good copies out.
        if version(folder):
            backups.copy(path_in(folder), backups.new_path(folder, "daily", now))
            backups.rotate(folder, now)


@contextmanager
def alone(folder: Path, outcome: str) -> Iterator[None]:
    """One job on the database and its backups at a time, so that no backup misses an erasure."""
    with explaining_faults(folder, outcome):
        make_private_folder(folder)
        with FileLock(folder / "members.lock", mode=OWNER_ONLY):
            yield


@contextmanager
def _writing(folder: Path) -> Iterator[sqlite3.Connection]:
    with write_lock(folder), connect(path_in(folder)) as db:
        yield db


def _clean_backups(folder: Path) -> None:
    backups.remove_drafts(folder)
    for path in backups.listed(folder):
        if backups.kind_of(path) == "unusable":
            continue
        before = path.stat()
        try:
            with connect(path) as db:
                erasures.clean_backup(folder, db)
        except sqlite3.DatabaseError:
            if not (reason := fault(path)):
                raise
            if reason != FOREIGN:
                path.replace(backups.new_path(folder, "unusable"))
        else:
            if path.stat().st_mtime_ns != before.st_mtime_ns:
                # The date of a backup that the operator named is that of its file.
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
