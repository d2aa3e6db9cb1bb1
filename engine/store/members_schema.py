"""Whether a members database is sound, and bringing its schema up to date."""

import logging
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path

import aiosqlite
from filelock import BaseFileLock, FileLock

from engine.core.errors import ForkcastError
from engine.store.disk import OWNER_ONLY, sqlite_uri

MIGRATIONS = Path(__file__).with_name("migrations")
FOREIGN = "is not a Forkcast members database"
_BUSY_SECONDS = 30
# FULL, because in WAL mode NORMAL may lose the last commits in a power cut.
_DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;"

# Below this level it logs each statement's values, members' notes among them.
logging.getLogger("aiosqlite").setLevel(logging.INFO)


class Unusable(ForkcastError):
    """A members database that must not be written to. `reason` follows its path in a sentence."""

    def __init__(self, path: Path, reason: str, remedy: str) -> None:
        super().__init__(f"{path} {reason}, and was left untouched. {remedy}")
        self.reason = reason


@contextmanager
def connect(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """A connection to an existing file, on which each statement commits by itself, durably."""
    uri = _uri(path, mode)
    with closing(sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)) as db:
        if mode == "rw":
            db.executescript(_DURABLE)
        yield db


@asynccontextmanager
async def connect_async(path: Path) -> AsyncIterator[aiosqlite.Connection]:
    """The same connection, for use on the event loop."""
    uri = _uri(path, "rw")
    async with aiosqlite.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None) as db:
        await db.executescript(_DURABLE)
        yield db


def write_lock(folder: Path) -> BaseFileLock:
    """The lock that every connection holds while it writes to or checkpoints the database in use.

    Before 3.51.3, SQLite can corrupt a database if one connection checkpoints as another writes.
    """
    return FileLock(folder / "writing.lock", mode=OWNER_ONLY)


def is_corruption(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def migrations() -> list[Path]:
    """The migration files in order: the Nth makes version N."""
    return sorted(MIGRATIONS.glob("[0-9][0-9][0-9]_*.sql"))


def sound_version(path: Path) -> int:
    """The schema version of a file that is whole and ours; 0 if it is blank. It only reads."""
    restore = "Run `forkcast restore` to bring back the newest backup."
    try:
        with connect(path, "ro") as db:
            db.execute("BEGIN")
            version = _version(db)
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
        raise Unusable(path, "is corrupt", restore) from error
    if verdict != "ok":
        raise Unusable(path, "is corrupt", restore)
    if version > len(migrations()):
        raise Unusable(path, "was written by a newer version of Forkcast", "Upgrade Forkcast.")
    blank = not version and not tables
    if not blank and not (version > 0 and {"members", "ratings"} <= tables):
        raise Unusable(path, FOREIGN, "Move it elsewhere.")
    return version


def fault(path: Path) -> str:
    """What is wrong with a file, such as "is corrupt"; nothing if it is sound."""
    try:
        return "" if sound_version(path) else "is empty"
    except Unusable as error:
        return error.reason


def migrate(db: sqlite3.Connection) -> None:
    """Apply every missing migration in one transaction, so that a crash applies none."""
    pending = migrations()[_version(db) :]
    if not pending:
        return
    script = "\n;".join(path.read_text("utf-8") for path in pending)
    try:
        db.executescript(
            f"BEGIN IMMEDIATE; {script}\n; PRAGMA user_version = {len(migrations())}; COMMIT;"
        )
    finally:
        db.rollback()


def member_tables(db: sqlite3.Connection) -> Iterator[str]:
    """The quoted name of each table that holds rows about members."""
    names = db.execute(
        """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
           WHERE t.type = 'table' AND c.name = 'member'"""
    ).fetchall()
    return ('"' + name.replace('"', '""') + '"' for (name,) in names)


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _uri(path: Path, mode: str) -> str:
    return sqlite_uri(path.absolute(), f"mode={mode}")
