"""Members' ratings: recording, undoing and reading them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import msgspec

from engine.core.members import Rating, Snapshot
from engine.store.members.database import (
    SNAPSHOT,
    Database,
    Row,
    Statement,
    read_only,
    snapshot_values,
    to_json,
)

_COLUMNS = f"{SNAPSHOT}, stars, given, rated_at, predicted, average"
UNDO_DEPTH = 5
"""How many replaced ratings of a place are kept for Undo."""
_SERIALS = "(SELECT value FROM json_each(?))"

# Many ratings cross between SQLite and Python as one JSON value. Row by row, the database's thread
# would have to win back the interpreter's lock from a busy event loop for each.
RATINGS_AS_JSON = f"SELECT json_group_array(json_array({_COLUMNS}, serial, dated)) FROM ratings"
_INSERT_FROM_JSON = (
    f"INSERT INTO ratings (member, {_COLUMNS}, dated) SELECT ?, "
    + ", ".join(f"json_extract(value, '$[{index}]')" for index in range(13))
    + " FROM json_each(?)"
)


def ratings_from_json(text: str) -> tuple[Rating, ...]:
    """Oldest first."""
    ratings = map(_rating, msgspec.json.decode(text))
    return tuple(sorted(ratings, key=attrgetter("rated_at", "serial")))


def _rating(row: Row) -> Rating:
    stars, given, rated_at, predicted, average, serial, dated = row[7:14]
    place = Snapshot(*row[:7])
    return Rating(place, stars, given, rated_at, predicted, average, serial, bool(dated))


def _insert(member: str, ratings: Sequence[Rating]) -> Statement:
    rows = [
        (*snapshot_values(r.place), r.stars, r.given, r.rated_at, r.predicted, r.average, r.dated)
        for r in ratings
    ]
    return (_INSERT_FROM_JSON, member, to_json(rows))


def _delete(member: str, serials: Sequence[int], kept: int = 0) -> Statement:
    """Delete these ratings and those that they replaced in turn, but for the newest `kept`."""
    sql = """
        DELETE FROM ratings WHERE member = ? AND serial IN (
            WITH RECURSIVE chain (rating, depth) AS (
                SELECT value, 0 FROM json_each(?)
                UNION ALL
                SELECT serial, depth + 1 FROM chain CROSS JOIN ratings
                WHERE member = ? AND replaced_by = rating
            )
            SELECT rating FROM chain WHERE depth >= ?
        )
    """
    return (sql, member, to_json(serials), member, kept)


def replacing_statements(
    member: str, ratings: Sequence[Rating], replaces: Sequence[int]
) -> list[Statement]:
    """The statements that store ratings, and remove for good those with the given serials."""
    return [_delete(member, replaces), _insert(member, ratings)]


def recording_statements(member: str, rating: Rating, replaces: Sequence[int]) -> list[Statement]:
    """Store a rating in place of those with the given serials, which Undo can bring back."""
    supersede = (
        "UPDATE ratings SET replaced_by = last_insert_rowid()"
        f" WHERE member = ? AND serial IN {_SERIALS}"
    )
    return [
        _insert(member, [rating]),
        _delete(member, replaces, kept=UNDO_DEPTH),
        (supersede, member, to_json(replaces)),
    ]


def confirming_statement(member: str, serial: int, given: str) -> Statement:
    """Note that a rating was given again, another way."""
    return ("UPDATE ratings SET given = ? WHERE member = ? AND serial = ?", given, member, serial)


def undoing_statements(member: str, serial: int) -> list[Statement]:
    """Remove a current rating, and bring back the rating and the visit's stars that it replaced."""
    unscore = (
        "UPDATE diary SET stars = (SELECT visit_stars FROM ratings WHERE serial = ?)"
        " WHERE member = ? AND serial = (SELECT visit FROM ratings WHERE serial = ?)"
    )
    return [
        (unscore, serial, member, serial),
        ("DELETE FROM ratings WHERE member = ? AND serial = ?", member, serial),
        (
            "UPDATE ratings SET replaced_by = NULL WHERE member = ? AND replaced_by = ?",
            member,
            serial,
        ),
    ]


class RatingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def replaced(self, member: str) -> tuple[Rating, ...]:
        """Their earlier ratings that Undo could bring back."""
        sql = f"{RATINGS_AS_JSON} WHERE member = ? AND replaced_by IS NOT NULL"
        return ratings_from_json((await self._database.read(sql, member))[0][0])

    async def record(
        self, member: str, rating: Rating, replaces: Sequence[int], *also: Statement
    ) -> int:
        """Store a rating in place of those with the given serials, and return its own."""
        statements = recording_statements(member, rating, replaces)
        return await self._database.write(*statements, *also, member=member)

    async def remove(self, member: str, serials: Sequence[int]) -> None:
        await self._database.write(*replacing_statements(member, (), serials), member=member)

    async def undo(self, member: str, serial: int) -> None:
        await self._database.write(*undoing_statements(member, serial), member=member)


def ratings_by_member(path: Path, replaced: bool = False) -> Iterator[list[Rating]]:
    """Each member's current ratings, or else those kept for Undo, oldest first. Blocks."""
    if not path.exists():
        return
    with read_only(path) as connection:
        rows = connection.execute(
            f"SELECT {_COLUMNS}, serial, dated, member FROM ratings"
            " WHERE (replaced_by IS NOT NULL) = ? ORDER BY member, rated_at, serial",
            (replaced,),
        )
        for _, theirs in groupby(rows, key=lambda row: row[-1]):
            yield [_rating(row) for row in theirs]


def rated_places(path: Path) -> Iterator[Snapshot]:
    """Every place that anyone has rated, once. Blocks."""
    with read_only(path) as connection:
        for row in connection.execute(f"SELECT {SNAPSHOT} FROM ratings GROUP BY {SNAPSHOT}"):
            yield Snapshot(*row)


def last_change(path: Path) -> float | None:
    """The Unix time at which any rating was last given, changed or erased. Blocks."""
    if not path.exists():
        return None
    with read_only(path) as connection:
        changed_at: float | None = connection.execute("SELECT changed_at FROM clock").fetchone()[0]
    return changed_at
