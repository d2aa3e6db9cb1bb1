"""The members database as the bot holds it open."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import Self, TypeVar

from msgspec.json import Decoder, decode

from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.members import (
    Additions,
    Holdings,
    Member,
    Preferences,
    Server,
    Snapshot,
    Trail,
    Want,
)
from engine.store import members_file
from engine.store.members.database import SNAPSHOT, Database, Row, Statement, to_json
from engine.store.members.diary import DiaryStore, entries_statement
from engine.store.members.own_record import ProfileStore, preferences_statement, want_statements
from engine.store.members.posts import PostStore
from engine.store.members.ratings import (
    RATINGS_AS_JSON,
    RatingStore,
    ratings_from_json,
    replacing_statements,
)
from engine.store.members.servers import ServerStore, correction_statements
from engine.store.members.shares import SharingStore
from engine.store.members.tables import TableStore

Result = TypeVar("Result")

KEEP_SECONDS = 24 * 3600
"""How long an unconfirmed import is kept."""

# Every request starts with these, so each is one query that returns one row.
_MEET = """
    SELECT coalesce(members.revision, 0), coalesce(preferences, '{}'), coalesce(trail, '{}'),
        EXISTS (SELECT 1 FROM corrections WHERE member = :member),
        here, coalesce(servers.revision, 0), coalesce(area, 'null'), coalesce(units, ''),
        EXISTS (SELECT 1 FROM sharing WHERE server = here AND member = :member),
        EXISTS (SELECT 1 FROM sharing WHERE server = here), coalesce(language, '')
    FROM (SELECT coalesce(
        :server, (SELECT json_extract(trail, '$.server') FROM members WHERE member = :member)
    ) AS here)
    LEFT JOIN members ON members.member = :member
    LEFT JOIN servers ON servers.server = here
"""
_CURRENT = "WHERE member = value AND replaced_by IS NULL"
_WANTS = f"SELECT json_group_array(json_array(serial, {SNAPSHOT})) FROM wants WHERE member = value"
_HOLDINGS = f"SELECT ({RATINGS_AS_JSON} {_CURRENT}), ({_WANTS}) FROM json_each(?)"
# Of a stored Rating, only `given` ever changes.
_NEWER_HOLDINGS = f"""
    SELECT ({RATINGS_AS_JSON} {_CURRENT} AND serial > ?), ({_WANTS}),
        (SELECT json_group_object(serial, given) FROM ratings {_CURRENT})
    FROM json_each(?)
"""
_READ_TOGETHER = 20
"""Members whose holdings are read in one query. Other requests get a turn in between."""

_PREFERENCES, _TRAIL = Decoder(Preferences), Decoder(Trail)
_AREA: Decoder[Area | None] = Decoder(Area | None)


def _holdings(row: Row) -> Holdings:
    ratings, wants = row
    wanted = (Want(Snapshot(*want[1:]), want[0]) for want in sorted(decode(wants)))
    return Holdings(ratings_from_json(ratings), tuple(wanted))


class MemberStore:
    def __init__(self, path: Path, database: Database) -> None:
        self.path = path
        self._database = database
        self.profiles = ProfileStore(database)
        self.ratings = RatingStore(database)
        self.diary = DiaryStore(database)
        self.tables = TableStore(database)
        self.posts = PostStore(database)
        self.servers = ServerStore(database)
        self.sharing = SharingStore(database)

    @classmethod
    @asynccontextmanager
    async def open(cls, folder: Path) -> AsyncIterator[Self]:
        path = await asyncio.to_thread(members_file.prepare, folder)
        async with Database.open(path) as database:
            store = cls(path, database)
            try:
                yield store
            finally:
                # Trails are a convenience, so a full disk should not turn an exit into a failure.
                with suppress(ForkcastError):
                    await store.profiles.save_trails()

    async def meet(self, member: str, server: str | None) -> tuple[Member, Server]:
        """A member, and the server that they are in or, with None, the one that they last used."""
        trail = self.profiles.unsaved_trail(member)
        ((revision, preferences, saved_trail, corrected, *there),) = await self._database.read(
            _MEET, member=member, server=server or (trail.server if trail else None)
        )
        server, server_revision, area, units, sharing, has_sharers, language = there
        preferences = _PREFERENCES.decode(preferences)
        area = _AREA.decode(area)
        return (
            Member(
                member, revision, preferences, trail or _TRAIL.decode(saved_trail), bool(corrected)
            ),
            Server(
                server, server_revision, area, units, bool(sharing), bool(has_sharers), language
            ),
        )

    async def from_holdings(self, member: str, build: Callable[[Holdings], Result]) -> Result:
        """What `build` makes of a member's holdings. It runs off the event loop."""
        return (await self.from_each_holdings([member], build))[0]

    async def holdings_after(self, member: str, old: Holdings) -> Holdings | None:
        """A member's holdings, reading only the ratings after `old`'s. None if that is too few."""

        def merged(row: Row) -> Holdings | None:
            new, given = _holdings(row[:2]), decode(row[2], type=dict[int, str])
            ratings = [r for r in old.ratings if given.get(r.serial) == r.given] + [*new.ratings]
            ratings.sort(key=attrgetter("rated_at"))  # Equal times are in serial order already.
            return Holdings(tuple(ratings), new.wants) if len(ratings) == len(given) else None

        newest = max(map(attrgetter("serial"), old.ratings), default=0)
        return (await self._database.load(merged, _NEWER_HOLDINGS, newest, to_json([member])))[0]

    async def from_each_holdings(
        self, members: Sequence[str], build: Callable[[Holdings], Result]
    ) -> list[Result]:
        """What `build` makes of each of several members' holdings, in their order."""
        built = []
        for start in range(0, len(members), _READ_TOGETHER):
            some = to_json(members[start : start + _READ_TOGETHER])
            built += await self._database.load(lambda row: build(_holdings(row)), _HOLDINGS, some)
        return built

    async def change(self, member: str, statements: Sequence[Statement]) -> None:
        """Change a member's rows, all or none."""
        await self._database.write(*statements, member=member)

    async def add_all(self, member: str, additions: Additions) -> None:
        """Store what an import brings, all or none."""
        statements = [
            *replacing_statements(member, additions.ratings, additions.replaces),
            *(each for place in additions.wants for each in want_statements(member, place)),
            *(each for c in additions.corrections for each in correction_statements(member, c)),
            *([preferences_statement(member, given)] if (given := additions.preferences) else []),
            entries_statement(member, additions.diary),
        ]
        await self._database.write(*statements, member=member)

    async def erase(self, member: str) -> None:
        self.profiles.drop_trail(member)
        await self._database.drain()
        # Not in a writer's turn, which would hold up everyone's ratings for every backup.
        await asyncio.to_thread(members_file.erase, self.path.parent, member)

    async def sweep(self, now: int) -> None:
        """Write what is buffered, and delete what has expired."""
        await self.profiles.save_trails()
        await self.profiles.expire_drafts(now - KEEP_SECONDS)
        await self.tables.expire(now)
