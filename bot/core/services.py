"""What outlives a single request."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from weakref import WeakKeyDictionary

from bot.core.codes import Codes
from bot.core.worker import compute
from bot.recently import Recently
from bot.settings import Settings
from bot.upkeep import Upkeep
from engine.core.members import Correction, Holdings, Member, Server
from engine.recommender import Recommender
from engine.recommender.profile import Profile
from engine.store.members import MemberStore

ProfileKey = tuple[str, int, str | None, int, bool]
CACHED_PROFILES = 500


@dataclass(slots=True)
class Services:
    settings: Settings
    store: MemberStore
    upkeep: Upkeep
    clock: Callable[[], datetime]
    codes: Codes = field(default_factory=Codes)
    latencies: deque[float] = field(default_factory=lambda: deque(maxlen=1000))
    """Seconds that the latest replies took."""
    _profiles: WeakKeyDictionary[Recommender, Recently[ProfileKey, Profile]] = field(
        default_factory=WeakKeyDictionary
    )
    _corrections: Recently[tuple[str, int], tuple[Correction, ...]] = field(
        default_factory=lambda: Recently(CACHED_PROFILES)
    )

    async def profile(
        self,
        recommender: Recommender,
        member: Member,
        server: Server,
        *,
        direct: bool = False,
        reviewer: str | None = None,
    ) -> Profile:
        """In a `direct` message, the member's own corrections apply beside the server's."""
        cache = self._profiles.setdefault(recommender, Recently(CACHED_PROFILES))
        # Members with nothing stored are all alike, and so are servers.
        who = member.id if member.revision or reviewer else ""
        key = (
            who,
            member.revision,
            server.id if server.revision else None,
            server.revision,
            direct,
        )
        if profile := cache.get(key):
            return profile
        corrections = await self._server_corrections(server)
        if direct and member.revision:
            corrections += await self.store.servers.corrections(None, member.id)
        build = partial(
            recommender.profile, member.preferences, corrections=corrections, reviewer_id=reviewer
        )
        # Without a revision the profile is shared, so it must take in no rating stored meanwhile.
        profile = await (
            self.store.from_holdings(member.id, build)
            if member.revision
            else compute(build, Holdings())
        )
        cache.put(key, profile)
        return profile

    async def forget(self, member: str) -> None:
        await self.store.erase(member)
        for cache in self._profiles.values():
            cache.drop(lambda key: key[0] == member)

    async def _server_corrections(self, server: Server) -> tuple[Correction, ...]:
        """Read once a revision, so that everyone at one table sees the same rows."""
        if server.id is None or not server.revision:
            return ()
        key = (server.id, server.revision)
        corrections = self._corrections.get(key)
        if corrections is None:
            corrections = await self.store.servers.corrections(server.id, None)
            self._corrections.put(key, corrections)
        return corrections
