"""What is kept in memory about open tables: each channel's latest, and whose turn it is."""

import asyncio
from collections.abc import Callable
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.core.codes import Codes
from bot.core.replies import Menu, Reply
from bot.core.requests import Request
from engine.core.dataset import SECONDS_PER_DAY
from engine.core.errors import ForkcastError

JOIN, LEAVE = "pick-join", "pick-leave"
"""The steps of a table's two buttons."""
_MOST_CHANNELS = 5000
_AT_ONCE_SECONDS = 30
"""A member who presses this soon after another may not have seen what the other did."""
_MOST_TABLES = 10_000


class OpenTables:
    """The buttons of each channel's latest table. In memory only."""

    def __init__(self, codes: Codes, seconds: Callable[[], float]) -> None:
        self._codes = codes
        self._latest: TTLCache[tuple[str | None, str], tuple[str, ...]]
        self._latest = TTLCache(_MOST_CHANNELS, SECONDS_PER_DAY, seconds)

    def note(self, request: Request, reply: Reply) -> None:
        if request.private or reply.private:
            return
        codes = tuple(a.code for row in reply.controls if not isinstance(row, Menu) for a in row)
        if self._running(JOIN, codes):
            self._latest[request.server, request.channel] = codes

    def button(self, request: Request, step: str) -> str:
        """The code of Join or Leave, at the table that a request replies to or else the latest."""
        latest = self._latest.get((request.server, request.channel), ())
        if code := self._running(step, (*request.quoted, *latest)):
            return code
        raise ForkcastError(
            "I know of no table here. Tap a button on the one that you mean, or open one with "
            f"{request.prefix}pick."
        )

    def _running(self, step: str, codes: tuple[str, ...]) -> str | None:
        return next((code for code in codes if self._codes.step_of(code) == step), None)


class TableTurns:
    """Lets one member at a time decide for a table, which is known by its key."""

    def __init__(self, seconds: Callable[[], float]) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.just_chose: TTLCache[str, str] = TTLCache(_MOST_TABLES, _AT_ONCE_SECONDS, seconds)
        """Who named its winner a moment ago; empty for a poll that ran out."""
        self.just_polled: TTLCache[str, bool] = TTLCache(_MOST_TABLES, _AT_ONCE_SECONDS, seconds)
        """Its poll is on its way to the channel."""

    def lock(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())
