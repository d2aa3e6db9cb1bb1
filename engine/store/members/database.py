"""Connections to the members database, and the transactions that change it."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import aiosqlite
import msgspec

from engine.core.errors import ForkcastError
from engine.core.members import Snapshot
from engine.language.translation import tr
from engine.store.members_schema import connect, connect_async, write_lock

Row: TypeAlias = Sequence[Any]
Statement: TypeAlias = tuple[Any, ...]
"""SQL, followed by its values."""
Result = TypeVar("Result")

SNAPSHOT = "source, place_id, name, address, city, latitude, longitude"
"""The columns of a Snapshot, in the order of its fields."""

WRITES = ContextVar("writes", default=0)
"""How many transactions the present task has committed, so that a request can tell if it wrote."""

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


class Database:
    """A connection for each kind of work, so that a quick read waits for none of the others."""

    def __init__(
        self,
        path: Path,
        connections: Sequence[aiosqlite.Connection],
        builder: Executor,
        locker: Executor,
    ) -> None:
        self.path = path
        self._writer, self._reader, self._loader, self._scanner = connections
        self._builder, self._locker = builder, locker
        self._lock = write_lock(path.parent)
        self._turn = asyncio.Lock()
        self._writes: set[asyncio.Task[int]] = set()
        self._first_write = True

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator[Self]:
        async with AsyncExitStack() as stack:
            # Not asyncio's own threads, which erasures could fill while they wait for our lock.
            threads = [stack.enter_context(ThreadPoolExecutor(1, "members")) for _ in range(2)]
            opened = [await stack.enter_async_context(connect_async(path)) for _ in range(4)]
            database = cls(path, opened, *threads)
            stack.push_async_callback(database.drain)
            yield database

    async def read(self, sql: str, *values: object, **named: object) -> list[Row]:
        return list(await self._reader.execute_fetchall(sql, named or values))

    async def load(self, build: Callable[[Row], Result], sql: str, *values: object) -> list[Result]:
        """Read a few large rows and `build` something of each, both off the event loop."""
        built = map(build, await self._loader.execute_fetchall(sql, values))
        return await asyncio.get_running_loop().run_in_executor(self._builder, lambda: [*built])

    async def scan(self, sql: str, *values: object) -> list[Row]:
        """Like `read`, for a query whose cost grows with a whole server."""
        return list(await self._scanner.execute_fetchall(sql, values))

    async def write(
        self, *statements: Statement, member: str | None = None, server: str | None = None
    ) -> int:
        """One transaction, on disk when this returns. It renews the named owners' revisions.

        Returns the rowid that the first statement inserted, if it inserted one. Writes happen in
        the order in which they were asked for, and run to their end if the caller is cancelled.
        """
        owners = ((_RENEW_MEMBER, member), (_RENEW_SERVER, server))
        renewals = [(sql, owner) for sql, owner in owners if owner is not None]
        task = asyncio.create_task(self._transact(*statements, *renewals))
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        try:
            rowid = await asyncio.shield(task)
        except (sqlite3.OperationalError, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
                raise  # A wrong statement is our fault, and not the disk's.
            raise ForkcastError(
                tr(
                    "That was not saved ({cause}). Ask whoever runs the "
                    "bot to check its disk, then try again.",
                    cause=getattr(error, "strerror", error),
                )
            ) from error
        WRITES.set(WRITES.get() + 1)
        return rowid

    async def drain(self) -> None:
        """Wait for the writes that have been asked for."""
        if self._writes:
            await asyncio.wait(self._writes)

    async def _transact(self, *statements: Statement) -> int:
        db = self._writer
        async with self._turn, self._locked():
            try:
                await db.execute("BEGIN IMMEDIATE")
                if self._first_write:
                    await _skip_used_serials(db)
                cursors = [await db.execute(sql, values) for sql, *values in statements]
                await db.commit()
            except BaseException:
                await db.rollback()
                raise
            self._first_write = False
        return cursors[0].lastrowid or 0

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[None]:
        """Hold the write lock. It belongs to the one thread that waits for it."""

        def acquire() -> None:
            self.path.stat()  # SQLite would go on writing to a file that has been deleted.
            self._lock.acquire()

        try:
            await asyncio.get_running_loop().run_in_executor(self._locker, acquire)
            yield
        finally:
            self._locker.submit(self._lock.release)


async def _skip_used_serials(db: aiosqlite.Connection) -> None:
    """Continue from the clock, in microseconds.

    A restored database does not know the serials given out after its backup, and old Undo buttons
    still carry those.
    """
    rows = await db.execute_fetchall("SELECT name, seq FROM sqlite_sequence")
    last = {row[0]: row[1] for row in rows}
    await db.execute("DELETE FROM sqlite_sequence")
    for table in _NUMBERED_TABLES:
        last[table] = max(last.get(table, 0), time.time_ns() // 1000)
    await db.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last.items())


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
