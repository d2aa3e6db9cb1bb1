"""Deciding for a table one member at a time."""

import asyncio
from collections.abc import Callable
from weakref import WeakValueDictionary

from cachetools import TTLCache

_AT_ONCE_SECONDS = 30
"""A member who presses this soon after another may not have seen what the other did."""
_MOST_TABLES = 10_000


class TableTurns:
    """By each table's key. In memory only."""

    def __init__(self, seconds: Callable[[], float]) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.just_chose: TTLCache[str, str] = TTLCache(_MOST_TABLES, _AT_ONCE_SECONDS, seconds)
        """Who named its winner a moment ago; empty for a poll that ran out."""
        self.just_polled: TTLCache[str, bool] = TTLCache(_MOST_TABLES, _AT_ONCE_SECONDS, seconds)
        """Its poll is on its way to the channel."""

    def lock(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())
