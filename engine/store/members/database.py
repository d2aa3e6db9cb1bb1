"""Connections to the members database, and the transactions that change it."""

import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import aiosqlite
import msgspec

from engine.core.errors import ForkcastError
from engine.core.members import Snapshot

Row: TypeAlias = Sequence[Any]
Statement: TypeAlias = tuple[Any, ...]
"""SQL, followed by its values."""
Result = TypeVar("Result")

SNAPSHOT = "source, place_id, name, address, city, latitude, longitude"
"""The columns of a Snapshot, in the order of its fields."""

BUSY_SECONDS = 30


def snapshot_values(place: Snapshot) -> tuple[object, ...]:
    return msgspec.structs.astuple(place)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class _Connection(aiosqlite.Connection):
    async def call(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Run `work` in the connection's thread.

        Awaiting each statement would cost a turn of a busy event loop apiece, while every other
        member's write waits.
        """
        result: Result = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    """A connection for each kind of work, so that a quick read waits for none of the others."""

    def __init__(self, connections: Sequence[_Connection]) -> None:
        self._writer, self._reader, self._loader, self._scanner = connections

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator[Self]:
        connect = partial(sqlite3.connect, path, isolation_level=None, timeout=BUSY_SECONDS)
        async with AsyncExitStack() as stack:
            connections = [_Connection(connect, iter_chunk_size=64) for _ in range(4)]
            for connection in connections:
                await stack.enter_async_context(connection)
            database = cls(connections)
            # FULL, because in WAL mode NORMAL may lose the last commits in a power cut.
            await database._writer.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;"
            )
            yield database

    async def read(self, sql: str, *values: object, **named: object) -> list[Row]:
        return list(await self._reader.execute_fetchall(sql, named or values))

    async def load(self, build: Callable[[Row], Result], sql: str, **named: object) -> Result:
        """Read one large row and `build` something of it, both off the event loop."""
        return await self._loader.call(lambda db: build(db.execute(sql, named).fetchall()[0]))

    async def scan(self, sql: str, *values: object) -> list[Row]:
        """Like `read`, for a query whose cost grows with a whole server."""
        return list(await self._scanner.execute_fetchall(sql, values))

    async def write(
        self, *statements: Statement, member: str | None = None, server: str | None = None
    ) -> int:
        """One transaction, on disk when this returns. It renews the named owners' revisions.

        Returns the rowid that the first statement inserted, if it inserted one.
        """
        renewals = (
            (
                f"INSERT INTO {column}s ({column}, revision) VALUES (?, random())"
                " ON CONFLICT DO UPDATE SET revision = random()",
                owner,
            )
            for column, owner in (("member", member), ("server", server))
            if owner is not None
        )
        try:
            return await self._writer.call(partial(_transact, [*statements, *renewals]))
        except sqlite3.OperationalError as error:
            raise ForkcastError(
                f"That was not saved ({error}). Ask whoever runs the bot to check its disk, then "
                "try again."
            ) from error

    async def drain(self) -> None:
        """Wait for the writes that have been asked for."""
        await self._writer.call(lambda _: None)


def _transact(statements: Sequence[Statement], connection: sqlite3.Connection) -> int:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        rowids = [connection.execute(sql, values).lastrowid for sql, *values in statements]
    return rowids[0] or 0


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """A blocking connection for work outside the event loop, such as training."""
    address = f"{path.resolve().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        raise ForkcastError(
            f"Cannot read {path} ({error}). Bring back a copy with `forkcast restore`."
        ) from error
