"""Servers' settings, and the places that members added or reported closed."""

import msgspec

from engine.core.geo import Area
from engine.core.members import Correction, Snapshot
from engine.store.members.database import (
    SNAPSHOT,
    Database,
    Row,
    Statement,
    snapshot_values,
    to_json,
)

_CORRECTION = f"{SNAPSHOT}, kind, metro, categories, price, server"


def _correction(row: Row) -> Correction:
    kind, metro, categories, price, server, serial = row[7:]
    categories = msgspec.json.decode(categories, type=tuple[str, ...])
    return Correction(kind, Snapshot(*row[:7]), metro, categories, price, serial, server)


def _values(correction: Correction) -> tuple[object, ...]:
    details = (correction.metro, to_json(correction.categories), correction.price)
    return (*snapshot_values(correction.place), correction.kind, *details, correction.server)


def correction_statements(author: str, correction: Correction) -> list[Statement]:
    insert = f"INSERT INTO corrections (member, {_CORRECTION}) VALUES (?{', ?' * 12})"
    return [
        (insert, None if correction.server else author, *_values(correction)),
        ("INSERT INTO authors VALUES (last_insert_rowid(), ?)", author),
    ]


class ServerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def configure(self, server: str, area: Area | None, units: str, language: str) -> None:
        sql = (
            "INSERT INTO servers (server, area, units, language) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (server) DO UPDATE"
            " SET area = excluded.area, units = excluded.units, language = excluded.language"
        )
        await self._database.write((sql, server, to_json(area), units, language), server=server)

    async def corrections(self, server: str | None, member: str | None) -> tuple[Correction, ...]:
        """The corrections that apply to the server, and those that apply to the member alone."""
        rows = await self._database.read(
            f"SELECT {_CORRECTION}, serial FROM corrections WHERE server = ? OR member = ?"
            " ORDER BY serial",
            server,
            member,
        )
        return tuple(map(_correction, rows))

    async def authored(self, member: str) -> tuple[Correction, ...]:
        rows = await self._database.read(
            f"SELECT {_CORRECTION}, serial FROM authors JOIN corrections ON serial = correction"
            " WHERE authors.member = ? ORDER BY serial",
            member,
        )
        return tuple(map(_correction, rows))

    async def correct(self, author: str, correction: Correction) -> int:
        """Store a correction, and return its serial."""
        return await self._database.write(
            *correction_statements(author, correction),
            member=None if correction.server else author,
            server=correction.server,
        )

    async def edit(self, member: str, correction: Correction) -> None:
        """Replace the details of the correction with this one's serial."""
        sql = f"UPDATE corrections SET ({_CORRECTION}) = (?{', ?' * 11}) WHERE serial = ?"
        await self._database.write(
            (sql, *_values(correction), correction.serial),
            member=None if correction.server else member,
            server=correction.server,
        )

    async def is_author(self, member: str, correction: Correction) -> bool:
        sql = "SELECT 1 FROM authors WHERE correction = ? AND member = ?"
        return bool(await self._database.read(sql, correction.serial, member))

    async def retract(self, member: str, correction: Correction) -> None:
        await self._database.write(
            ("DELETE FROM corrections WHERE serial = ?", correction.serial),
            ("DELETE FROM authors WHERE correction = ?", correction.serial),
            member=member,
            server=correction.server,
        )
