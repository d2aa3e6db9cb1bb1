"""Replacing the members database with a backup."""

import shutil
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from engine.core.errors import ForkcastError
from engine.store import backups, erasures
from engine.store.disk import publish, seal
from engine.store.members_file import alone, path_in
from engine.store.members_schema import connect, fault, is_corruption, migrate

_CANDIDATES = ("daily", "manual", "before-migration", "named")
"""Not one saved by a restore, so that restoring twice does not undo itself."""
_CLOCK_SLACK = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Restored:
    backup: Path
    contents: backups.Contents
    saved: Path | None
    """Where the database that it replaced now is."""
    notes: tuple[str, ...]
    """Why later backups were passed over, and whether another holds more."""


def restore(folder: Path, backup: Path | None = None) -> Restored:
    """Restore `backup`, or the newest good one, without what members have since withdrawn."""
    path = path_in(folder)
    with alone(folder, "Nothing was restored."):
        backup, notes = (_checked(folder, backup), ()) if backup else _choose(folder)
        _refuse_if_open(path)
        staged = backups.copy(backup, backups.draft_path(folder))
        try:
            with connect(staged) as db:
                migrate(db)
                erasures.apply(folder, db)
                _withdraw_consent(db, path)
                _close_tables(db)
            contents = backups.contents(staged)
            with connect(staged) as db:
                db.execute("PRAGMA journal_mode = WAL")
            saved = _set_aside(folder)
            # A log left by the old file would be replayed into the new one.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            publish(staged, path)
        finally:
            staged.unlink(missing_ok=True)
    return Restored(backup, contents, saved, notes)


def _checked(folder: Path, backup: Path) -> Path:
    if not backup.is_file():
        raise ForkcastError(f"There is no file {backup}. See {backups.folder_in(folder)}.")
    if reason := fault(backup):
        raise ForkcastError(
            f"{backup} {reason}, so nothing was restored. "
            f"Name another, such as one in {backups.folder_in(folder)}."
        )
    return backup


def _choose(folder: Path) -> tuple[Path, tuple[str, ...]]:
    """The newest sound backup, unless it holds nothing or is dated in the future and another
    is better."""
    newest_first = backups.listed(folder, *_CANDIDATES)[::-1]
    flaws = {path: fault(path) for path in newest_first}
    held = {path: backups.contents(path) for path in newest_first if not flaws[path]}
    if not held:
        raise ForkcastError(
            f"There is no backup in {backups.folder_in(folder)}{' that is sound' * bool(flaws)}. "
            "Name one: `forkcast restore FILE`."
        )
    latest = datetime.now(UTC) + _CLOCK_SLACK
    chosen = min(held, key=lambda path: (not held[path].records, backups.made_at(path) > latest))
    notes = []
    for path in newest_first[: newest_first.index(chosen)]:
        sound = "is dated in the future" if backups.made_at(path) > latest else "holds no ratings"
        notes.append(f"Passed over {path}, which {flaws[path] or sound}.")
    fullest = max(held, key=lambda path: held[path].records)
    if held[fullest].records > held[chosen].records:
        notes.append(f"{fullest} holds more ({held[fullest]}). Name it to restore that instead.")
    return chosen, tuple(notes)


def _withdraw_consent(db: sqlite3.Connection, replaced: Path) -> None:
    """Undo what members agreed to before the backup and may have taken back since."""
    db.execute("DELETE FROM seats")
    db.execute("UPDATE members SET preferences = json_remove(preferences, '$.at_tables')")
    if not replaced.exists() or fault(replaced):
        return
    # The ledger may not have come along from another machine.
    with connect(replaced, "ro") as current:
        known = {member for (member,) in current.execute("SELECT member FROM members")}
        still = set(current.execute("SELECT member, server FROM sharing"))
    pairs = db.execute("SELECT member, server FROM sharing").fetchall()
    stopped = [pair for pair in pairs if pair[0] in known and pair not in still]
    db.executemany("DELETE FROM sharing WHERE member = ? AND server = ?", stopped)


def _close_tables(db: sqlite3.Connection) -> None:
    """Keep what was posted since the backup from being posted again."""
    db.execute("DELETE FROM meals")
    db.execute("DELETE FROM posts WHERE kind <> 'weekly'")
    db.execute("UPDATE posts SET tried_at = due_at WHERE due_at <= 0 + strftime('%s', 'now')")


def _refuse_if_open(path: Path) -> None:
    """Refuse a database in use. In WAL mode any open connection rules out an exclusive lock."""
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


def _set_aside(folder: Path) -> Path | None:
    """Save the present database, if any: as a backup if it is sound, else byte for byte."""
    path = path_in(folder)
    if not path.exists():
        return None
    if not fault(path):
        return backups.copy(path, backups.new_path(folder, "before-restore"))
    saved = backups.new_path(folder, "unusable")
    for suffix in ("", "-wal"):
        if Path(f"{path}{suffix}").exists():
            shutil.copy(f"{path}{suffix}", f"{saved}{suffix}")
    seal(saved)
    return saved
