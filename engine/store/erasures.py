"""Erasing members from a database, and the ledger that keeps a restore from undoing it.

The ledger is a file of its own so that it outlives a corrupt database. A line holds the time of an
erasure and a hash of the member's id. A database lists the times of the erasures that it has had,
so a member who came back afterwards keeps what they have said since.
"""

import hashlib
import re
import sqlite3
import time
from pathlib import Path

from engine.core.errors import ForkcastError
from engine.store.disk import OWNER_ONLY, seal
from engine.store.members_schema import member_tables

_LEDGER = "forgotten"
_ENTRY = re.compile(r"^(\d+\.\d+) ([0-9a-f]{64})$", re.MULTILINE)


def record(folder: Path, member: str) -> None:
    ledger = folder / _LEDGER
    ledger.touch(OWNER_ONLY)
    with ledger.open("a", encoding="ascii") as file:
        # The line break comes first, to end any line that a crash cut short.
        file.write(f"\n{time.time():.6f} {_digest(member)}")
    seal(ledger)


def apply(folder: Path, db: sqlite3.Connection) -> None:
    """Carry out each erasure that `db` has not had, leaving no trace."""
    pending = _pending(folder, db)
    if not pending:
        return
    forgotten = {digest for _, digest in pending}
    tables = list(member_tables(db))
    db.execute("PRAGMA secure_delete = ON")
    with db:
        db.execute("BEGIN IMMEDIATE")
        for table in tables:
            known = db.execute(f"SELECT DISTINCT member FROM {table} WHERE member NOTNULL")
            members = [row for row in known if _digest(row[0]) in forgotten]
            db.executemany(f"DELETE FROM {table} WHERE member = ?", members)
        db.executemany("INSERT OR IGNORE INTO erasures VALUES (?)", [(at,) for at, _ in pending])
    # Pages that were split or freed long ago still hold copies of rows, and so does the log.
    db.execute("VACUUM")
    blocked, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise ForkcastError(
            "The data is deleted, but another program is reading the database, so its log "
            "could not be wiped. Try again in a minute."
        )


def _pending(folder: Path, db: sqlite3.Connection) -> list[tuple[float, str]]:
    ledger = folder / _LEDGER
    if not ledger.exists():
        return []
    done = {at for (at,) in db.execute("SELECT at FROM erasures")}
    entries = _ENTRY.findall(ledger.read_text("ascii", errors="replace"))
    return [(float(at), digest) for at, digest in entries if float(at) not in done]


def _digest(member: str) -> str:
    return hashlib.sha256(member.encode(errors="replace")).hexdigest()
