"""Which language a reply is written in."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import TYPE_CHECKING, TypeAlias

from babel import Locale
from cachetools import LRUCache, TTLCache

from bot.core.requests import Request
from engine.core.dataset import SECONDS_PER_DAY
from engine.core.members import Member, Server
from engine.core.text import fold
from engine.language import formats
from engine.language.translation import ENGLISH, languages, number, speaking, translations
from engine.store.members import MemberStore

if TYPE_CHECKING:
    from bot.core.context import Context

_MOST_MEMBERS = 20_000
_DIRECT = ""

_Stored: TypeAlias = tuple[str, str]
"""The member's chosen language, and their server's."""


def of_locale(locale: str) -> str:
    """Our language for a locale such as "de-AT" or "es-419"; empty if we have none."""
    code = locale.replace("_", "-").partition("-")[0].lower()
    return code if code in languages() else ""


def named_language(text: str) -> str:
    """Our language with this code, or this name in any of ours. It reads files, so it is slow."""
    if code := of_locale(text):
        return code
    names = (Locale.parse(each).languages for each in languages())
    return next((c for each in names for c in languages() if fold(each[c]) == fold(text)), "")


class LanguageChoice:
    """The member's chosen language, else that of their words, their locale's, or the server's.

    What it remembers is in memory only.
    """

    def __init__(self, store: MemberStore, seconds: Callable[[], float]) -> None:
        self._store = store
        self._stored: LRUCache[tuple[str, str | None], _Stored] = LRUCache(_MOST_MEMBERS)
        self._spoken: TTLCache[tuple[str, str], str]
        self._spoken = TTLCache(_MOST_MEMBERS, SECONDS_PER_DAY, seconds)
        self._locales: LRUCache[str, str] = LRUCache(_MOST_MEMBERS)
        """Only an interaction carries a locale, so a message uses that of the last one."""
        self._loaded = {ENGLISH}
        self._loading = asyncio.Lock()

    def heard(self, request: Request, code: str) -> None:
        """Keep to the language of these words here, and where private replies go."""
        for channel in (request.channel, _DIRECT):
            self._spoken[request.member_id, channel] = code

    def for_member(
        self, request: Request, member: Member, server: Server
    ) -> AbstractAsyncContextManager[None]:
        stored = member.preferences.language, server.language
        self._stored[request.member_id, request.server] = stored
        return self.speaking(self._choose(request, stored))

    @asynccontextmanager
    async def for_request(self, request: Request) -> AsyncIterator[None]:
        """For what is said before a member's turn, by their settings as they were last read."""
        key = request.member_id, request.server
        if key not in self._stored:
            with suppress(Exception):  # Their turn meets the same fault, and reports it.
                member, server = await self._store.meet(*key)
                self._stored[key] = member.preferences.language, server.language
        async with self.speaking(self._choose(request, self._stored.get(key, ("", "")))):
            yield

    @asynccontextmanager
    async def speaking(self, *wanted: str) -> AsyncIterator[None]:
        """Write in the first of these that we have, loading it off the event loop if it is new."""
        code = next(filter(None, map(of_locale, wanted)), ENGLISH)
        if code not in self._loaded:
            async with self._loading:
                await asyncio.to_thread(_load, code)
            self._loaded.add(code)
        with speaking(code):
            yield

    def forget(self, member: str) -> None:
        self._locales.pop(member, None)
        for key in [key for key in self._stored if key[0] == member]:
            del self._stored[key]
        for where in [where for where in self._spoken if where[0] == member]:
            self._spoken.pop(where, None)

    def _choose(self, request: Request, stored: _Stored) -> str:
        member, (chosen, of_server) = request.member_id, stored
        if request.locale:
            self._locales[member] = request.locale
        spoken = self._spoken.get((member, request.channel), "")
        wanted = (chosen, spoken, self._locales.get(member, ""), of_server, request.server_locale)
        return next(filter(of_locale, wanted), ENGLISH)


def speaking_to(context: "Context") -> AbstractAsyncContextManager[None]:
    """Write in the member's language, by their settings as the context has them."""
    return context.services.language.for_member(context.request, context.member, context.server)


def _load(code: str) -> None:
    """Read the catalogue, and Babel's data."""
    translations(code)
    with speaking(code):
        number(0)
        formats.weekday(0)
