"""Servers' settings, and the places that members added or reported closed."""

import msgspec

from engine.core.geo import Area
from engine.core.members import Correction, Snapshot
from engine.store.members.database import SNAPSHOT, Database, Row, snapshot_values, to_json

_CORRECTION = f"{SNAPSHOT}, kind, metro, categories, price, server"


def _correction(row: Row) -> Correction:
    kind, metro, categories, price, server, serial = row[7:]
    categories = msgspec.json.decode(categories, type=tuple[str, ...])
    return Correction(kind, Snapshot(*row[:7]), metro, categories, price, serial, server)


class ServerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def configure(self, server: str, area: Area | None, units: str) -> None:
        sql = (
            "INSERT INTO servers (server, area, units) VALUES (?, ?, ?)"
            " ON CONFLICT (server) DO UPDATE SET area = excluded.area, units = excluded.units"
        )
        await self._database.write((sql, server, to_json(area), units), server=server)

    async def corrections(self, server: str | None, member: str | None) -> tuple[Correction, ...]:
        """Those that apply to the server, and those that apply to the member alone."""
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

    async def correct(self, author: str, server: str | None, correction: Correction) -> int:
        """Store a correction for a server or, with None, for its author alone."""
        owner = None if server else author
        place = snapshot_values(correction.place)
        details = (correction.metro, to_json(correction.categories), correction.price)
        insert = f"INSERT INTO corrections (member, {_CORRECTION}) VALUES (?{', ?' * 12})"
        return await self._database.write(
            (insert, owner, *place, correction.kind, *details, server),
            ("INSERT INTO authors VALUES (last_insert_rowid(), ?)", author),
            member=owner,
            server=server,
        )

    async def retract(self, member: str, correction: Correction) -> None:
        await self._database.write(
            ("DELETE FROM corrections WHERE serial = ?", correction.serial),
            ("DELETE FROM authors WHERE correction = ?", correction.serial),
            member=member,
            server=correction.server,
        )
