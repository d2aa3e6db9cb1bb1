"""Many members' visits and ratings as columns of numbers, small enough to hold a whole server's."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
from msgspec.json import decode
from numpy.typing import NDArray

from engine.core.members import DiaryEntry, Rating, Snapshot
from engine.store.members.database import SNAPSHOT, read_only, to_json

Records: TypeAlias = NDArray[np.void]
EPOCH = date(1970, 1, 1)
THOUSANDTHS = 1000
"""Stars are counted in these, and 0 is none. SQLite writes whole numbers much faster."""

_STARS = f"coalesce(CAST({{}} * {THOUSANDTHS} + 0.5 AS INTEGER), 0)"
_VISIT = {
    "stars": ("i2", _STARS.format("stars")),
    "day": ("i4", "CAST(julianday(day) - 2440587.5 AS INTEGER)"),
}
_RATING = {
    "stars": ("i2", _STARS.format("stars")),
    "predicted": ("i2", _STARS.format("predicted")),
    "rated_at": ("i8", "rated_at"),
    "dated": ("?", "dated"),
    "imported": ("?", "given = 'import'"),
}
_PLACE = (
    "printf('%s|%s|%s|%s|%s|%d|%d',"
    " source, place_id, name, address, city, latitude * 1e6, longitude * 1e6)"
)
"""Equal for equal snapshots, and quicker to read than their columns."""

Columns: TypeAlias = dict[str, tuple[str, str]]


def _dtype(columns: Columns) -> np.dtype[np.void]:
    return np.dtype([("diner", "i4"), ("place", "i4"), *((k, v[0]) for k, v in columns.items())])


@dataclass(frozen=True, slots=True)
class Diaries:
    """Each row has a `diner`'s number, and a `place` that indexes `places`. None has a note."""

    places: list[Snapshot]
    visits: Records
    """With `stars`, and a `day` counted from EPOCH."""
    ratings: Records
    """With `stars`, `predicted`, `rated_at`, `dated` and `imported`."""

    @classmethod
    def of_one(cls, entries: Sequence[DiaryEntry], ratings: Sequence[Rating]) -> Self:
        def counted(stars: float | None) -> int:
            return round((stars or 0) * THOUSANDTHS)

        at = defaultdict[Snapshot, int](count().__next__)
        went = [(0, at[e.place], counted(e.stars), (e.day - EPOCH).days) for e in entries if e.went]
        rated = [
            (
                *(0, at[r.place], counted(r.stars), counted(r.predicted)),
                *(r.rated_at, r.dated, r.given == "import"),
            )
            for r in ratings
        ]
        return cls([*at], np.array(went, _dtype(_VISIT)), np.array(rated, _dtype(_RATING)))

    @classmethod
    def shared_in(cls, path: Path, server: str) -> Self:
        """The diaries of a server's sharing members. Blocks."""
        with read_only(path) as db:
            db.execute("BEGIN")
            reader = _Reader(db, server)
            visits = reader.table("diary", "went", _VISIT)
            return cls(
                reader.places, visits, reader.table("ratings", "replaced_by IS NULL", _RATING)
            )


class _Reader:
    def __init__(self, db: sqlite3.Connection, server: str) -> None:
        self._db, self._server = db, server
        self._diners = defaultdict[str, int](count().__next__)
        self._numbers = defaultdict[str, int](count().__next__)
        self.places: list[Snapshot] = []

    def table(self, name: str, where: str, columns: Columns) -> Records:
        dtype, serials = _dtype(columns), list[int]()
        content = bytearray()
        for member, keys, own_serials, *values in self._by_member(name, where, columns):
            rows, known = np.empty(len(keys), dtype), len(self._numbers)
            rows["diner"], rows["place"] = self._diners[member], [self._numbers[k] for k in keys]
            for column, numbers in zip(columns, values, strict=True):
                rows[column] = numbers
            if len(self._numbers) > known:
                serial_of = dict(zip(rows["place"].tolist(), own_serials, strict=True))
                serials += [serial_of[new] for new in range(known, len(self._numbers))]
            content += rows.tobytes()
        snapshots = (
            f"SELECT json_group_array(json_array(at, {SNAPSHOT}))"
            f" FROM (SELECT key AS at, value FROM json_each(?)) CROSS JOIN {name} ON serial = value"
        )
        (found,) = self._db.execute(snapshots, (to_json(serials),)).fetchone()
        self.places += [Snapshot(*row[1:]) for row in sorted(decode(found))]
        return np.frombuffer(content, dtype)

    def _by_member(self, name: str, where: str, columns: Columns) -> Iterator[list[Any]]:
        """One row a member, as each row costs a turn at the interpreter's lock."""
        wanted = (_PLACE, "serial", *(sql for _, sql in columns.values()))
        sql = (
            f"SELECT member, {', '.join(f'json_group_array({each})' for each in wanted)}"
            f" FROM sharing CROSS JOIN {name} USING (member) WHERE server = ? AND {where}"
            " GROUP BY member"
        )
        for member, *arrays in self._db.execute(sql, (self._server,)):
            yield [member, *map(decode, arrays)]
