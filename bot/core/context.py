"""One request, with everything that a command may need to answer it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

import msgspec

from bot.core.replies import Action, Style
from bot.core.requests import Request
from bot.core.services import Services
from engine.core.catalogue import View
from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.members import Member, Preferences, Server
from engine.recommender import Recommender
from engine.recommender.profile import Profile
from engine.search.results import Asker
from engine.store.members import MemberStore

REMEMBERED_PLACES = 10
RECENT_VISIT_SECONDS = 24 * 3600
"""How long after using a server a member may see its shared ratings in a direct message. We
cannot tell there whether they still belong to it."""


@dataclass(frozen=True, slots=True)
class Context:
    services: Services
    request: Request
    recommender: Recommender
    now: datetime
    member: Member
    server: Server
    """Where they are asking or, in a direct message, the server that they last used."""
    profile: Profile

    @classmethod
    async def load(cls, services: Services, recommender: Recommender, request: Request) -> Self:
        member, server = await services.store.meet(request.member_id, request.server)
        profile = await services.profile(
            recommender, member, server, direct=request.server is None, reviewer=request.reviewer
        )
        return cls(services, request, recommender, services.clock(), member, server, profile)

    @classmethod
    async def load_for_names(
        cls, services: Services, recommender: Recommender, request: Request
    ) -> Self:
        """Enough to look up names, as every keystroke does, without reading anyone's ratings."""
        if request.server is None:
            # Their own added places apply here, and come with their profile.
            return await cls.load(services, recommender, request)
        member, server = await services.store.meet(request.member_id, request.server)
        profile = await services.profile(recommender, Member(""), server)
        return cls(services, request, recommender, services.clock(), member, server, profile)

    async def reload(self) -> Self:
        """The same request, after a change to what is stored."""
        return await self.load(self.services, self.recommender, self.request)

    def in_private(self) -> Self:
        """For building a reply that only the asker will see."""
        return replace(self, request=replace(self.request, private=True))

    def without_home(self) -> Self:
        """For work whose result the whole server will see. Only the metro area is left."""
        home = self.preferences.home
        metro = Area(home.metro, home.metro) if home else None
        preferences = msgspec.structs.replace(self.preferences, home=metro)
        return replace(self, member=msgspec.structs.replace(self.member, preferences=preferences))

    @property
    def store(self) -> MemberStore:
        return self.services.store

    @property
    def view(self) -> View:
        return self.profile.view

    @property
    def preferences(self) -> Preferences:
        return self.member.preferences

    @property
    def seconds(self) -> int:
        return int(self.now.timestamp())

    @property
    def units(self) -> str:
        return self.preferences.units or self.server.units

    @property
    def candid(self) -> bool:
        """Whether the reply may show the asker's ratings and diet."""
        return self.request.private or self.server.sharing

    @property
    def company(self) -> str | None:
        """The server whose shared ratings the asker may see."""
        recent = self.seconds - self.member.trail.seen_at < RECENT_VISIT_SECONDS
        return self.server.id if self.request.server or recent else None

    def require_company(self) -> str:
        if self.company is None:
            raise ForkcastError("That is about a server's members, so ask me in the server first.")
        return self.company

    @property
    def asker(self) -> Asker:
        return Asker(
            view=self.view,
            now=self.now,
            home=self.preferences.home,
            area=self.server.area,
            units=self.units,
            private=self.request.private,
            rated=self.profile.history.places,
            standing=self.profile.standing,
        )

    def spell(self, line: str) -> str:
        """A command as this member would type it."""
        return self.request.prefix + line

    def action(
        self,
        label: str,
        line: str,
        *,
        in_place: bool = False,
        style: Style = "plain",
        detail: str = "",
    ) -> Action:
        """A button or choice that runs a command, or a step, for whoever presses it."""
        return Action(label, self.services.codes.encode(line, in_place=in_place), style, detail)

    async def with_preferences(self, preferences: Preferences) -> Self:
        await self.store.profiles.set_preferences(self.member.id, preferences)
        return await self.reload()

    async def prefer(self, **changes: object) -> Self:
        return await self.with_preferences(msgspec.structs.replace(self.preferences, **changes))

    def recent_rows(self) -> list[int]:
        """The places that they last looked at."""
        rows = (self.view.row_of(place_id) for place_id in self.member.trail.looked_at)
        return [row for row in rows if row is not None]

    def leave_trail(self, shown: Iterable[str]) -> None:
        """Remember the server, and the places that they were just shown."""
        trail = self.member.trail
        looked_at = tuple(dict.fromkeys([*shown, *trail.looked_at]))[:REMEMBERED_PLACES]
        moved = msgspec.structs.replace(trail, looked_at=looked_at)
        if self.request.server:
            moved = msgspec.structs.replace(moved, server=self.request.server, seen_at=self.seconds)
        if moved != trail:
            self.store.profiles.note_trail(self.member.id, moved)
