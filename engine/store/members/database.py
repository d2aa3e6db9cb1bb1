"""Connections to the members database, and the transactions that change it."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import msgspec

from engine.core.errors import ForkcastError
from engine.core.members import Snapshot
from engine.store.members_schema import connect, write_lock

Row: TypeAlias = Sequence[Any]
Statement: TypeAlias = tuple[Any, ...]
"""SQL, followed by its values."""
Result = TypeVar("Result")

SNAPSHOT = "source, place_id, name, address, city, latitude, longitude"
"""The columns of a Snapshot, in the order of its fields."""

_NUMBERED_TABLES = ("ratings", "wants", "corrections", "diary")
_RENEW_MEMBER = (
    "INSERT INTO members (member, revision) VALUES (?, random())"
    " ON CONFLICT (member) DO UPDATE SET revision = random()"
)
_RENEW_SERVER = (
    "INSERT INTO servers (server, revision, units) VALUES (?, random(), '')"
    " ON CONFLICT (server) DO UPDATE SET revision = random()"
)


def snapshot_values(place: Snapshot) -> tuple[object, ...]:
    return msgspec.structs.astuple(place)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class _Connection:
    """A connection, and the one thread that uses it."""

    def __init__(self, db: sqlite3.Connection, thread: ThreadPoolExecutor) -> None:
        self._db, self._thread = db, thread

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator[Self]:
        run, stack = asyncio.get_running_loop().run_in_executor, ExitStack()
        with ThreadPoolExecutor(1, "members") as thread:
            try:
                yield cls(await run(thread, stack.enter_context, connect(path)), thread)
            finally:
                await run(thread, stack.close)

    async def call(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, self._db)


class Database:
    """A connection for each kind of work, so that a quick read waits for none of the others."""

    def __init__(self, path: Path, connections: Sequence[_Connection]) -> None:
        self.path = path
        self._writer, self._reader, self._loader, self._scanner = connections
        self._lock = write_lock(path.parent)
        self._first_write = True

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator[Self]:
        async with AsyncExitStack() as stack:
            opened = [await stack.enter_async_context(_Connection.open(path)) for _ in range(4)]
            yield cls(path, opened)

    async def read(self, sql: str, *values: object, **named: object) -> list[Row]:
        return await self._reader.call(lambda db: db.execute(sql, named or values).fetchall())

    async def load(self, build: Callable[[Row], Result], sql: str, **named: object) -> Result:
        """Read one large row and `build` something of it, both off the event loop."""
        return await self._loader.call(lambda db: build(db.execute(sql, named).fetchall()[0]))

    async def scan(self, sql: str, *values: object) -> list[Row]:
        """Like `read`, for a query whose cost grows with a whole server."""
        return await self._scanner.call(lambda db: db.execute(sql, values).fetchall())

    async def write(
        self, *statements: Statement, member: str | None = None, server: str | None = None
    ) -> int:
        """One transaction, on disk when this returns. It renews the named owners' revisions.

        Returns the rowid that the first statement inserted, if it inserted one.
        """
        owners = ((_RENEW_MEMBER, member), (_RENEW_SERVER, server))
        renewals = [(sql, owner) for sql, owner in owners if owner is not None]
        try:
            return await self._writer.call(lambda db: self._transact(db, *statements, *renewals))
        except (sqlite3.OperationalError, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
                raise  # A wrong statement is our fault, and not the disk's.
            raise ForkcastError(
                f"That was not saved ({getattr(error, 'strerror', error)}). Ask whoever runs the "
                "bot to check its disk, then try again."
            ) from error

    async def drain(self) -> None:
        """Wait for the writes that have been asked for."""
        await self._writer.call(lambda _: None)

    def _transact(self, db: sqlite3.Connection, *statements: Statement) -> int:
        self.path.stat()  # SQLite would go on writing to a file that has been deleted.
        with self._lock, db:
            db.execute("BEGIN IMMEDIATE")
            if self._first_write:
                _skip_used_serials(db)
            rowids = [db.execute(sql, values).lastrowid for sql, *values in statements]
        self._first_write = False
        return rowids[0] or 0


def _skip_used_serials(db: sqlite3.Connection) -> None:
    """Continue from the clock, in microseconds.

    A restored database does not know the serials given out after its backup, and old Undo buttons
    still carry those.
    """
    last = dict(db.execute("SELECT name, seq FROM sqlite_sequence"))
    db.execute("DELETE FROM sqlite_sequence")
    for table in _NUMBERED_TABLES:
        last[table] = max(last.get(table, 0), time.time_ns() // 1000)
    db.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last.items())


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """A blocking connection for work outside the event loop, such as training."""
    try:
        with connect(path, "ro") as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        raise ForkcastError(
            f"Cannot read {path} ({error}). Bring back a copy with `forkcast restore`."
        ) from error
