"""What is kept in memory about open tables: each channel's latest, and whose turn it is."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.core.codes import Codes
from bot.core.recents import REMEMBERED_SECONDS
from bot.core.replies import Menu, Reply
from bot.core.requests import Request
from engine.core.dataset import SECONDS_PER_DAY
from engine.reading.needs import Needs
from engine.reading.searches import Search

JOIN, LEAVE = "pick-join", "pick-leave"
"""The steps of a table's two buttons."""
_AT_ONCE_SECONDS = 30
"""A member who presses this soon after another may not have seen what the other did."""
_MOST_TABLES = 10_000

Since: TypeAlias = Literal["", "place", "list"]
"""What a member has been shown since a table."""
_Where: TypeAlias = tuple[str | None, str]


@dataclass(frozen=True, slots=True)
class Showing:
    """A table as it was last shown."""

    token: str
    search: Search
    """As its buttons carry it."""
    wishes: Search
    """The same as it was read, without its time and its needs."""
    needs: Needs
    at: datetime
    places: tuple[str, ...]
    """The references of those on its list."""


class OpenTables:
    """How tables were last shown, each channel's latest, and who has looked elsewhere since."""

    def __init__(self, codes: Codes, seconds: Callable[[], float]) -> None:
        self._codes = codes
        self._showings: TTLCache[str, Showing] = TTLCache(_MOST_TABLES, SECONDS_PER_DAY, seconds)
        self._latest: TTLCache[_Where, str] = TTLCache(_MOST_TABLES, SECONDS_PER_DAY, seconds)
        self._since: TTLCache[tuple[_Where, str], tuple[str, Since]]
        self._since = TTLCache(_MOST_TABLES, REMEMBERED_SECONDS, seconds)

    def show(self, request: Request, key: str, showing: Showing) -> None:
        self._showings[key] = showing
        if not (request.private and request.channel):
            self._latest[_where(request)] = showing.token
            self._since.pop((_where(request), request.member_id), None)

    def showing(self, key: str) -> Showing | None:
        return self._showings.get(key)

    def note(self, request: Request, reply: Reply) -> None:
        """Remember that a member was shown a list of their own, or a place."""
        buttons = (a for row in reply.controls if not isinstance(row, Menu) for a in row)
        token = self._latest.get(_where(request))
        if not token or any(self._codes.step_of(button.code) == JOIN for button in buttons):
            return
        since = self.since(request, token)
        if reply.search or (reply.places and reply.places[0].number):
            since = "list"
        elif reply.places:
            since = since or "place"
        self._since[_where(request), request.member_id] = token, since

    def since(self, request: Request, token: str) -> Since:
        after, since = self._since.get((_where(request), request.member_id)) or ("", "")
        return since if after == token else ""

    def latest(self, request: Request) -> str:
        """The token of the channel's latest table, if it has one."""
        return self._latest.get(_where(request), "")


def _where(request: Request) -> _Where:
    return request.server, request.channel or request.member_id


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
