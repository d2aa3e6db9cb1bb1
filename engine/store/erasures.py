"""Erasing members and ending their sharing, and the ledger that keeps a restore from undoing it.

The ledger is a file of its own so that it outlives a corrupt database. A line holds a time and a
hash: of a member's id for an erasure, or of their id and a server's for the end of sharing. A
database lists the times of the lines that it has carried out, so a member who came back afterwards
keeps what they have said since.
"""

import hashlib
import re
import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path

from engine.core.errors import ForkcastError
from engine.store.disk import OWNER_ONLY, publish
from engine.store.members_schema import member_tables

_LEDGER = "forgotten"
_ENTRY = re.compile(r"^(\d+\.\d+) ([0-9a-f]{64})$", re.MULTILINE)
_TICK = 1e-5


def record(folder: Path, subjects: Iterable[tuple[str, ...]]) -> None:
    """Add a line for each (member,) or (member, server), in place of any earlier one."""
    entries = _entries(folder)
    # Times tell lines apart, so they must rise even if the clock is put back.
    at = max([time.time(), *entries.values()])
    for subject in subjects:
        entries[_digest(*subject)] = at = at + _TICK
    draft = folder / f"{_LEDGER}.new"
    draft.touch(OWNER_ONLY)
    draft.write_text("".join(f"{at:.6f} {digest}\n" for digest, at in entries.items()), "ascii")
    publish(draft, folder / _LEDGER)


def apply(folder: Path, db: sqlite3.Connection) -> None:
    """Carry out the lines that the database to be served has not had."""
    if not (pending := _pending(folder, db)):
        return
    forgotten = _forgotten(db, pending)
    shared = db.execute("SELECT member, server FROM sharing").fetchall()
    with db:
        db.execute("BEGIN IMMEDIATE")
        _delete(db, forgotten)
        db.executemany(
            "DELETE FROM sharing WHERE member = ? AND server = ?",
            [pair for pair in shared if _digest(*pair) in pending],
        )
        db.executemany("INSERT OR IGNORE INTO erasures VALUES (?)", zip(pending.values()))
    if forgotten:
        # Pages that were split or freed long ago still hold copies of rows.
        db.execute("VACUUM")
        wipe_log(db)


def clean_backup(folder: Path, db: sqlite3.Connection) -> None:
    """Erase the forgotten from a backup. One that holds none of them is only read."""
    if (pending := _pending(folder, db)) and _forgotten(db, pending):
        apply(folder, db)


def wipe_log(db: sqlite3.Connection) -> None:
    blocked, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise ForkcastError(
            "The data is deleted, but another program is reading the database, so its log "
            "could not be wiped. Try again in a minute."
        )


def _forgotten(db: sqlite3.Connection, pending: dict[str, float]) -> list[tuple[str]]:
    """The members in `db` whom the pending lines erase."""
    everyone = " UNION ".join(
        f"SELECT DISTINCT member FROM {table} WHERE member NOTNULL" for table in member_tables(db)
    )
    return [row for row in db.execute(everyone) if _digest(row[0]) in pending]


def _delete(db: sqlite3.Connection, members: list[tuple[str]]) -> None:
    for table in member_tables(db):
        db.executemany(f"DELETE FROM {table} WHERE member = ?", members)


def _pending(folder: Path, db: sqlite3.Connection) -> dict[str, float]:
    if not (entries := _entries(folder)):
        return {}
    done = {at for (at,) in db.execute("SELECT at FROM erasures")}
    return {digest: at for digest, at in entries.items() if at not in done}


def _entries(folder: Path) -> dict[str, float]:
    """The latest time for each hash."""
    ledger = folder / _LEDGER
    text = ledger.read_text("ascii", errors="replace") if ledger.exists() else ""
    return {digest: float(at) for at, digest in _ENTRY.findall(text)}


def _digest(*subject: str) -> str:
    return hashlib.sha256("\0".join(subject).encode(errors="replace")).hexdigest()
