"""What members have chosen to show each other. Every read across members joins `sharing`."""

import asyncio
from collections.abc import Collection
from pathlib import Path

from msgspec.json import decode

from engine.core.members import RatingTotal, SharedRating, Snapshot
from engine.store import members_file
from engine.store.members.database import SNAPSHOT, Database, read_only, to_json

# A place that few members rated is pulled towards a middling score, as if by this many ratings.
TALLY_PRIOR_STARS = 3.0
TALLY_PRIOR_WEIGHT = 2.0


def shared_serials(path: Path) -> set[int]:
    """The serials of the ratings that are shared in any server. Blocks."""
    with read_only(path) as connection:
        sql = "SELECT serial FROM ratings WHERE member IN (SELECT member FROM sharing)"
        return {serial for (serial,) in connection.execute(sql)}


class SharingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def start(self, server: str, member: str, nickname: str) -> None:
        sql = "INSERT OR REPLACE INTO sharing VALUES (?, ?, ?)"
        await self._database.write((sql, server, member, nickname))

    async def stop(self, server: str | None, member: str | None) -> None:
        """End a member's sharing in a server. None stands for every server, or every member."""
        if pairs := await self.sharers(server, member):
            await asyncio.to_thread(members_file.stop_sharing, self._database.path.parent, pairs)

    async def sharers(
        self, server: str | None = None, member: str | None = None
    ) -> list[tuple[str, str]]:
        """Who shares where, as (member, server). None stands for all."""
        given = {"server": server, "member": member}
        wanted = {column: value for column, value in given.items() if value is not None}
        where = " AND ".join(f"{column} = ?" for column in wanted) or "TRUE"
        sql = f"SELECT member, server FROM sharing WHERE {where}"
        rows = await self._database.scan(sql, *wanted.values())
        return [(member, server) for member, server in rows]

    async def revisions(self, server: str) -> dict[str, int]:
        """Each sharing member's revision, which changes whenever their ratings do."""
        ((found,),) = await self._database.read(
            "SELECT json_group_object(member, revision)"
            " FROM sharing CROSS JOIN members USING (member) WHERE server = ?",
            server,
        )
        return decode(found, type=dict[str, int])

    async def servers_of(self, member: str) -> list[tuple[str, str]]:
        """Each server that they share in, with the nickname shown there."""
        rows = await self._database.read(
            "SELECT server, nickname FROM sharing WHERE member = ?", member
        )
        return [(server, nickname) for server, nickname in rows]

    async def ratings_of(self, server: str, place_ids: Collection[str]) -> list[SharedRating]:
        """Newest first. CROSS JOIN makes SQLite start from the few places, not the many sharers."""
        rows = await self._database.read(
            f"SELECT {SNAPSHOT}, member, nickname, stars"
            " FROM ratings CROSS JOIN sharing USING (member)"
            " WHERE place_id IN (SELECT value FROM json_each(?))"
            " AND server = ? AND replaced_by IS NULL ORDER BY serial DESC",
            to_json(list(place_ids)),
            server,
        )
        return [SharedRating(Snapshot(*row[:7]), *row[7:]) for row in rows]

    async def favourites(self, server: str, limit: int) -> list[RatingTotal]:
        rows = await self._database.scan(
            f"SELECT {SNAPSHOT}, sum(stars), count(*) FROM sharing CROSS JOIN ratings"
            " USING (member) WHERE server = ? AND replaced_by IS NULL"
            " GROUP BY place_id, name, address, city, latitude"
            " ORDER BY (sum(stars) + ?) / (count(*) + ?) DESC, name LIMIT ?",
            server,
            TALLY_PRIOR_STARS * TALLY_PRIOR_WEIGHT,
            TALLY_PRIOR_WEIGHT,
            limit,
        )
        return [RatingTotal(Snapshot(*row[:7]), row[7], row[8]) for row in rows]
