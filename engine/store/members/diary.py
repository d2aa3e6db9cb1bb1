"""Members' visits and notes."""

from collections.abc import Sequence
from datetime import date
from operator import attrgetter

import msgspec

from engine.core.members import DiaryEntry, Snapshot
from engine.store.members.database import (
    SNAPSHOT,
    Database,
    Row,
    Statement,
    snapshot_values,
    to_json,
)

_COLUMNS = f"{SNAPSHOT}, day, went, stars, note"
_AS_JSON = f"SELECT json_group_array(json_array({_COLUMNS}, serial)) FROM diary"
_FROM_JSON = ", ".join(f"json_extract(value, '$[{index}]')" for index in range(11))
_NEWEST_RATING = "(SELECT max(serial) FROM ratings WHERE member = ?)"


def _entry(row: Row) -> DiaryEntry:
    return DiaryEntry(Snapshot(*row[:7]), date.fromisoformat(row[7]), bool(row[8]), *row[9:12])


def _from_json(text: str) -> list[DiaryEntry]:
    """Oldest first."""
    return sorted(map(_entry, msgspec.json.decode(text)), key=attrgetter("day", "serial"))


def entries_statement(member: str, entries: Sequence[DiaryEntry]) -> Statement:
    rows = [(*snapshot_values(e.place), e.day, e.went, e.stars, e.note) for e in entries]
    sql = f"INSERT INTO diary (member, {_COLUMNS}) SELECT ?, {_FROM_JSON} FROM json_each(?)"
    return (sql, member, to_json(rows))


def scoring_statements(member: str, serial: int, stars: float, undoable: bool) -> list[Statement]:
    """Give a visit stars. If `undoable`, undoing the member's newest rating takes them back."""
    link = (
        "UPDATE ratings SET (visit, visit_stars) ="
        f" (SELECT serial, stars FROM diary WHERE serial = ?) WHERE serial = {_NEWEST_RATING}"
    )
    score = ("UPDATE diary SET stars = ? WHERE member = ? AND serial = ?", stars, member, serial)
    return [(link, serial, member), score] if undoable else [score]


def rated_with_statement(member: str) -> Statement:
    """Note that the entry just inserted and the member's newest rating were given together."""
    return (
        f"UPDATE ratings SET visit = last_insert_rowid() WHERE serial = {_NEWEST_RATING}",
        member,
    )


def removing_statement(member: str, serial: int) -> Statement:
    return ("DELETE FROM diary WHERE member = ? AND serial = ?", member, serial)


class DiaryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def entries(self, member: str) -> list[DiaryEntry]:
        """Oldest first."""
        sql = f"{_AS_JSON} WHERE member = ?"
        return (await self._database.load(lambda row: _from_json(row[0]), sql, member))[0]

    async def newest_serial(self, member: str) -> int:
        rows = await self._database.read("SELECT max(serial) FROM diary WHERE member = ?", member)
        return int(rows[0][0])

    async def was_scored_by(self, serial: int, rating: int) -> bool:
        """Whether a visit had its first stars from the rating with this serial."""
        sql = "SELECT 1 FROM ratings WHERE serial = ? AND visit = ? AND visit_stars IS NULL"
        return bool(await self._database.read(sql, rating, serial))
