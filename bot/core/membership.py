"""Whether members still belong to a server, so that sharing ends when they leave it.

Discord says that someone has left only to bots with a privileged intent, so we ask about each.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from cachetools import TTLCache

from bot.core.allowance import Allowances
from engine.store.members import MemberStore

Belongs: TypeAlias = Callable[[str, str], Awaitable[bool | None]]
"""Whether the bot and a member, given second, are both in a server. None if it cannot be told."""

TRUSTED_SECONDS = 60
ASKED_AT_ONCE = 10
_PATIENCE_SECONDS = 1.0
_SWEEP_PAUSE_SECONDS = 0.5
# Discord allows a bot 50 calls a second, and replies need most of them.
_BURST, _PER_SECOND = 20, 10


async def _always(server: str, member: str) -> bool:
    """Nobody leaves the terminal's pretend servers."""
    return True


class Membership:
    def __init__(self, store: MemberStore, clock: Callable[[], float]) -> None:
        self.ask: Belongs = _always
        """An interface that can tell sets this."""
        self._store, self._clock = store, clock
        self._present: TTLCache[tuple[str, str], bool] = TTLCache(50_000, TRUSTED_SECONDS, clock)
        self._allowance = Allowances(_BURST, _PER_SECOND)

    async def belongs(self, server: str, member: str) -> bool | None:
        """Whether a member is in a server, or None if no answer comes. Leaving ends sharing."""
        if self.ask is _always or (server, member) in self._present:
            return True
        answer = None
        if not self._allowance.spend("", 1, self._clock()):
            with suppress(TimeoutError):
                answer = await asyncio.wait_for(self.ask(server, member), _PATIENCE_SECONDS)
        if answer:
            self._present[server, member] = True
        elif answer is False:
            await self._store.sharing.stop(server, member)
        return answer

    async def departed(self, server: str, members: Iterable[str]) -> set[str]:
        """The members who have left, among the first few who were not lately confirmed."""
        unsure = (m for m in dict.fromkeys(members) if (server, m) not in self._present)
        asked = list(islice(unsure, ASKED_AT_ONCE))
        answers = await asyncio.gather(*(self.belongs(server, member) for member in asked))
        return {member for member, answer in zip(asked, answers, strict=True) if answer is False}

    async def bot_left(self, gone: Callable[[str], bool]) -> None:
        """End all sharing in the servers from which the bot is `gone`."""
        self._present.clear()
        for server in {server for _, server in await self._store.sharing.sharers() if gone(server)}:
            await self._store.sharing.stop(server, None)

    async def sweep(self) -> None:
        """Ask about every sharing member, slowly."""
        for member, server in await self._store.sharing.sharers():
            await asyncio.sleep(_SWEEP_PAUSE_SECONDS)
            await self.belongs(server, member)
