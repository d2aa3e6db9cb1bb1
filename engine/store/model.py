"""The model file: plain tables of numbers, and a row that says how they were trained."""

import sqlite3
import threading
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.errors import ForkcastError
from engine.core.matrices import batches
from engine.store.disk import OWNER_ONLY, sqlite_uri

FORMAT = 3
MEMBER_SCORES = "member_scores"
ROWS_A_STATEMENT = 50
VALUES_A_BATCH = 100_000
BYTES_A_FLUSH = 16_000_000
"""Members' ratings wait behind a flush to the same disk, so a model is not flushed all at once."""

Columns = Mapping[str, Ints | Floats]

_SCHEMA = f"""
PRAGMA journal_mode = OFF;
BEGIN;
PRAGMA user_version = {FORMAT};
CREATE TABLE training (
    trained_at TEXT NOT NULL,
    seed INTEGER NOT NULL,
    ratings INTEGER NOT NULL,
    member_ratings INTEGER NOT NULL,
    rmse REAL,
    average_rmse REAL,
    loses_to_average INTEGER NOT NULL,
    from_messages INTEGER NOT NULL
);
CREATE TABLE categories (category INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE packed (
    source_table TEXT NOT NULL,
    source_column TEXT NOT NULL,
    dtype TEXT NOT NULL,
    crc32 INTEGER NOT NULL,
    bytes BLOB NOT NULL
);
"""


@dataclass(frozen=True, slots=True)
class ModelInfo:
    trained_at: datetime
    seed: int
    ratings: int
    member_ratings: int
    rmse: float | None
    """The error on the validation ratings; None if there were too few."""
    average_rmse: float | None
    """The error of the place's plain average on the same ratings."""
    loses_to_average: bool
    """Whether the model is worse than that average by more than chance explains."""
    from_messages: bool = False
    """Whether typed ratings were trained on."""


class ModelWriter:
    """Writes a new file. It keeps no journal, so a file that was not finished is thrown away."""

    def __init__(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        path.touch(mode=OWNER_ONLY)
        self._connection = sqlite3.connect(path)
        self._connection.executescript(_SCHEMA)
        self._unflushed = 0

    def write(self, tables: Mapping[str, Columns], packed: Collection[str] = ()) -> None:
        """Add these rows to their tables.

        The `packed` tables, which must come whole, are also kept as bytes, to load far faster.
        """
        for name, columns in tables.items():
            self._write_rows(name, columns)
            if name in packed:
                self._write_packed(name, columns)

    def write_categories(self, names: Iterable[str]) -> None:
        """Write the category names, for people who read the file. Other tables use numbers."""
        self._connection.executemany("INSERT INTO categories VALUES (?, ?)", enumerate(names))

    def write_info(self, info: ModelInfo) -> None:
        """Write the row that marks the file as complete. Call it last."""
        counts = info.seed, info.ratings, info.member_ratings
        accuracy = info.rmse, info.average_rmse, info.loses_to_average
        self._connection.execute(
            "INSERT INTO training VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (info.trained_at.isoformat(), *counts, *accuracy, info.from_messages),
        )
        self._connection.commit()

    def close(self) -> None:
        self._connection.close()

    def _write_packed(self, name: str, columns: Columns) -> None:
        for key, array in columns.items():
            content = array.tobytes()
            self._connection.execute(
                "INSERT INTO packed VALUES (?, ?, ?, ?, ?)",
                (name, key, array.dtype.str, zlib.crc32(content), content),
            )
            self._wrote(len(content))

    def _write_rows(self, name: str, columns: Columns) -> None:
        kinds = (
            f'"{key}" {"REAL" if array.dtype.kind == "f" else "INTEGER"}'
            for key, array in columns.items()
        )
        self._connection.execute(f'CREATE TABLE IF NOT EXISTS "{name}" ({", ".join(kinds)})')
        arrays, row = list(columns.values()), f"({', '.join('?' * len(columns))})"
        for batch in batches(len(arrays[0]), VALUES_A_BATCH // len(arrays)):
            parts = [array[batch].tolist() for array in arrays]
            values: list[float] = [0] * (len(parts) * len(parts[0]))
            for column, part in enumerate(parts):
                values[column :: len(parts)] = part
            # Many rows to a statement is three times as fast as one.
            step = ROWS_A_STATEMENT * len(parts)
            for offset in range(0, len(values), step):
                bound = values[offset : offset + step]
                rows = ",".join([row] * (len(bound) // len(parts)))
                self._connection.execute(f'INSERT INTO "{name}" VALUES {rows}', bound)
            self._wrote(8 * len(values))

    def _wrote(self, size: int) -> None:
        self._unflushed += size
        if self._unflushed >= BYTES_A_FLUSH:
            self._connection.commit()
            self._unflushed = 0


class ModelFile(Mapping[str, Columns]):
    """A model file's tables, each read when it is looked up. Safe to use from any thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        with self._reading():
            uri = sqlite_uri(path.resolve(), "mode=ro&immutable=1")
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        try:
            names = self._query("SELECT name FROM sqlite_schema WHERE type = 'table'")
            self._names = [n for (n,) in names if n not in ("training", "categories", "packed")]
            self.info = self._read_info()
        except ForkcastError:
            self.close()
            raise

    def __getitem__(self, name: str) -> Columns:
        if name not in self._names:
            raise self._unusable(f"it has no {name} table")
        with self._reading():
            return self._unpack(name) or self._read_rows(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _read_info(self) -> ModelInfo:
        if self._query("PRAGMA user_version") != [(FORMAT,)]:
            raise self._unusable("it is not in this version's format")
        rows = self._query("SELECT * FROM training")
        if not rows:
            raise self._unusable("training did not finish")
        trained_at, seed, ratings, member_ratings, rmse, average_rmse, loses, *later = rows[0]
        if member_ratings and MEMBER_SCORES not in self._names:
            raise self._unusable("it could give a member's rating away")
        when, accuracy = datetime.fromisoformat(trained_at), (rmse, average_rmse, bool(loses))
        return ModelInfo(when, seed, ratings, member_ratings, *accuracy, any(later[-1:]))

    def _unpack(self, name: str) -> Columns:
        columns = {}
        for column, dtype, checksum, rowid in self._connection.execute(
            "SELECT source_column, dtype, crc32, rowid FROM packed WHERE source_table = ?", (name,)
        ):
            # Selecting the value would copy it twice, once while holding the interpreter's lock.
            with self._connection.blobopen("packed", "bytes", rowid, readonly=True) as blob:
                content = blob.read()
            # SQLite does not notice damage inside a long value.
            if zlib.crc32(content) != checksum:
                raise self._unusable(f"its {name} table is damaged")
            columns[column] = np.frombuffer(content, dtype)
        return columns

    def _read_rows(self, name: str) -> Columns:
        columns = self._connection.execute("SELECT name, type FROM pragma_table_info(?)", (name,))
        record = np.dtype([(key, "f8" if kind == "REAL" else "i8") for key, kind in columns])
        rows: Iterable[Any] = self._connection.execute(f'SELECT * FROM "{name}" ORDER BY rowid')
        table = np.fromiter(rows, record)
        return {key: np.ascontiguousarray(table[key]) for key in record.names or ()}

    def _query(self, statement: str) -> list[Any]:
        with self._reading():
            return self._connection.execute(statement).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.DatabaseError, TypeError, ValueError) as error:
            raise self._unusable(str(error)) from error

    def _unusable(self, cause: str) -> ForkcastError:
        return ForkcastError(
            f"The model in {self._path} cannot be used: {cause}. "
            "Run `forkcast train` to build a new one."
        )
