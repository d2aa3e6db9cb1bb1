"""What outlives a single request."""

from collections import deque
from collections.abc import Callable
from datetime import datetime
from weakref import WeakKeyDictionary

from bot.core.channels import Channels
from bot.core.codes import Codes
from bot.core.language_choice import LanguageChoice
from bot.core.membership import Membership
from bot.core.open_tables import OpenTables, TableTurns
from bot.core.recents import Recents
from bot.settings import Settings
from bot.upkeep import Upkeep
from engine.recommender import Recommender
from engine.recommender.cache import ProfileCache
from engine.store.members import MemberStore


class Services:
    def __init__(
        self, settings: Settings, store: MemberStore, upkeep: Upkeep, clock: Callable[[], datetime]
    ) -> None:
        self.settings, self.store, self.upkeep, self.clock = settings, store, upkeep, clock
        self.codes = Codes()
        self.channels = Channels()
        """An interface that can post sets this."""
        self.membership = Membership(store, lambda: clock().timestamp())
        self.recents = Recents(lambda: clock().timestamp())
        self.language = LanguageChoice(store, lambda: clock().timestamp())
        self.tables = OpenTables(self.codes, lambda: clock().timestamp())
        self.table_turns = TableTurns(lambda: clock().timestamp())
        self.latencies: deque[float] = deque(maxlen=1000)
        """Seconds that the latest replies took."""
        self._caches: WeakKeyDictionary[Recommender, ProfileCache] = WeakKeyDictionary()

    def cache(self, recommender: Recommender) -> ProfileCache:
        if recommender not in self._caches:
            self._caches[recommender] = ProfileCache(self.store)
        return self._caches[recommender]

    async def forget(self, member: str) -> None:
        await self.store.erase(member)
        self.recents.forget(member)
        self.language.forget(member)
        for cache in self._caches.values():
            cache.forget(member)
