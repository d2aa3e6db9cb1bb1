"""One request, with everything that a command may need to answer it."""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Self

import msgspec

from bot.core.arguments import to_code
from bot.core.codes import referenced
from bot.core.recents import Held
from bot.core.replies import Action, Role, Style
from bot.core.requests import Request
from bot.core.services import Services
from engine.core.catalogue import View
from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.members import Correction, Member, Preferences, Server
from engine.language.translation import tr
from engine.reading.needs import Needs, avoided
from engine.reading.references import Shown
from engine.recommender import Recommender
from engine.recommender.diary.writer import Diarist
from engine.recommender.profile import Profile
from engine.search.finder import Finder
from engine.search.index import Scope
from engine.search.query import Clause, Feature
from engine.search.results import Asker
from engine.store.catalogue_schema import CatalogueInfo
from engine.store.members import MemberStore

REMEMBERED_PLACES = 10
RECENT_VISIT_SECONDS = 24 * 3600
"""How long after using a server a member may see its shared ratings in a direct message."""


@dataclass(frozen=True, slots=True)
class Context:
    services: Services
    request: Request
    recommender: Recommender
    now: datetime
    member: Member
    server: Server
    """Where they are asking or, in a direct message, the server that they last used."""
    corrections: tuple[Correction, ...]
    """The added and closed places that apply here."""
    profile: Profile
    held: Held
    held_at_first: Held
    started: float
    """When work on it began, by `time.perf_counter`."""

    @classmethod
    async def load(
        cls, services: Services, recommender: Recommender, request: Request, rated: bool = True
    ) -> Self:
        """Without `rated` their ratings are not read, which is enough to look up names."""
        started, now, cache = time.perf_counter(), services.clock(), services.cache(recommender)
        member, server = await services.store.meet(request.member_id, request.server)
        direct = request.server is None
        if request.visiting and not request.private:
            # Strangers read this, so nothing of their own server or their added places applies.
            direct, server = False, Server()
        elif direct:
            member, server = await _unless_departed(services, member, server, now)
        member, server = await recommender.with_current_areas(member, server)
        if rated:
            await cache.catch_up(recommender, member)
        shared = rated and (not direct or _visited_lately(member, now))
        corrected = await cache.view(recommender, server, member if direct else None, shared)
        whose, reviewer = (member, request.reviewer) if rated else (Member(""), None)
        profile = await cache.profile(recommender, whose, corrected.view, reviewer)
        asking, held = (services, request, recommender, now), services.recents.held(request)
        return cls(*asking, member, server, corrected.corrections, profile, held, held, started)

    async def profile_of(self, member: Member) -> Profile:
        """Another member's, with the same rows as the asker's."""
        cache = self.services.cache(self.recommender)
        return await cache.profile(self.recommender, member, self.view)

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
    def finder(self) -> Finder:
        return self.recommender.finder

    @property
    def catalogue_info(self) -> CatalogueInfo:
        return self.recommender.info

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
    def local_now(self) -> datetime:
        """The time where the member eats: at home, in the server's area, or where they last did."""
        area, rated = self.preferences.home or self.server.area, self.profile.ratings
        last = self.view.place(next(reversed(rated))).metro if rated else None
        return self.now.astimezone(
            self.recommender.loaded.metros.zone(area.metro if area else last)
        )

    @property
    def today(self) -> date:
        return self.local_now.date()

    @property
    def diarist(self) -> Diarist:
        return Diarist(self.store, self.member.id, self.profile, self.request.via, self.local_now)

    @property
    def units(self) -> str:
        return self.preferences.units or self.server_units

    @property
    def server_units(self) -> str:
        return self.server.units or self.catalogue_info.units

    @property
    def candid(self) -> bool:
        """Whether the reply may show the asker's ratings and diet."""
        return self.request.private or self.server.sharing

    def shows_diet(self, applied: Collection[str]) -> bool:
        """Whether a list that these preferences shaped would give a channel the asker's diet."""
        stored = not self.candid and any(diet in applied for diet in self.preferences.diets)
        return stored or self.needs != self.held.needs

    def holding(self, held: Held) -> Self:
        """The same request, with the member's allergies and diets remembered anew."""
        self.services.recents.hold(self.request, held)
        return replace(self, held=held)

    @property
    def needs(self) -> Needs:
        """The allergies and diets of the conversation, that the reply may show."""
        return self.held.needs if self.request.private else self.held.seen

    @property
    def all_needs(self) -> Needs:
        """Those, and the stored diets that the reply may show."""
        diets = self.preferences.diets if self.candid else ()
        return (*self.needs, *(Clause(Feature(diet)) for diet in diets))

    @property
    def hides_a_need(self) -> bool:
        """Whether they have an allergy or a diet that the reply may not show."""
        return self.needs != self.held.needs or bool(self.preferences.diets and not self.candid)

    @property
    def avoiding(self) -> frozenset[str]:
        """The words of dishes that the reply must not recommend."""
        return avoided([*self.all_needs, *(need for need in self.held.needs if need.allergy)])

    @property
    def company(self) -> str | None:
        """The server whose shared ratings the asker may see."""
        recent = _visited_lately(self.member, self.now)
        return self.server.id if self.request.server or recent else None

    def require_company(self) -> str:
        if self.company is None:
            raise ForkcastError(
                tr("That is about a server's members, so ask me in the server first.")
            )
        return self.company

    async def departed(self, members: Iterable[str]) -> set[str]:
        """Those of these sharing members who have left the server, and so no longer share."""
        others = (member for member in members if member != self.member.id)
        return await self.services.membership.departed(self.require_company(), others)

    @property
    def asker(self) -> Asker:
        return Asker(
            view=self.view,
            now=self.local_now,
            home=self.preferences.home,
            area=self.server.area,
            units=self.units,
            private=self.request.private,
            rated=self.profile.history.places,
            standing=self.profile.standing,
        )

    @property
    def scope(self) -> Scope:
        return self.finder.scope(self.asker)

    @property
    def shown(self) -> Shown:
        """What "it" and "the first one" can mean in a command. A channel knows no private list."""
        recent = self.services.recents.of(self.request)
        return Shown() if recent.private and not self.request.private else recent.shown(self.view)

    def spell(self, line: str) -> str:
        """A command as this member would type it."""
        return self.request.prefix + line

    def action(
        self,
        label: str,
        name: str,
        *arguments: object,
        in_place: bool = False,
        style: Style = "plain",
        detail: str = "",
        role: Role = "",
    ) -> Action:
        """A button or choice that runs a command, or a step, for whoever presses it."""
        code = self.services.codes.encode(to_code(name, *arguments), in_place=in_place)
        return Action(label, code, style, detail, role)

    def undo(self, step: str, *arguments: object) -> Action:
        """The button that takes back the change which the reply reports."""
        return self.action(tr("Undo"), step, *arguments, in_place=True, style="danger", role="undo")

    def row(self, reference: str) -> int:
        """The row of the place that a button refers to."""
        return referenced(reference, self.profile)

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


def _visited_lately(member: Member, now: datetime) -> bool:
    return now.timestamp() - member.trail.seen_at < RECENT_VISIT_SECONDS


async def _unless_departed(
    services: Services, member: Member, server: Server, now: datetime
) -> tuple[Member, Server]:
    """A direct message uses the member's last server only while they and the bot are in it."""
    if server.id is None or not (server.revision or server.has_sharers):
        return member, server
    belongs = await services.membership.belongs(server.id, member.id)
    if belongs or (belongs is None and _visited_lately(member, now)):
        return member, server
    if belongs is False:
        trail = msgspec.structs.replace(member.trail, server=None, seen_at=0)
        member = msgspec.structs.replace(member, trail=trail)
        services.store.profiles.note_trail(member.id, trail)
        await services.store.profiles.save_trails()
    return member, Server()
