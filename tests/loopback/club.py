"""The bot inside this process, on a clock that a test moves, and members who use it together."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from bot.discord import launch
from bot.settings import Settings
from bot.tasks import cancel
from tests.loopback import payloads
from tests.loopback.exchange import Exchange, controls_of, text_of
from tests.loopback.limits import Json
from tests.loopback.server import Loopback
from tests.operating import query
from tests.talking import Clock

T = TypeVar("T")
_PATIENCE_SECONDS = 30


async def until(condition: Callable[[], T]) -> T:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return result


class Club:
    """Everyone speaks in one channel."""

    def __init__(self, discord: Loopback, settings: Settings) -> None:
        self.discord, self.settings, self.clock = discord, settings, Clock()
        discord.channel = payloads.FIRST_CHANNEL

    @asynccontextmanager
    async def bot(self) -> AsyncIterator[None]:
        """On leaving, the bot is stopped wherever it has got to."""
        self.discord.gateway.ready.clear()
        self.discord.rest.nonces.clear()
        serving = asyncio.create_task(launch.serve(self.settings, self.clock))
        try:
            await until(lambda: self.discord.gateway.ready.is_set() or serving.done())
            if serving.done():
                serving.result()
            yield
        finally:
            await cancel(serving)

    def posts(self, words: str) -> list[Json]:
        """The messages with these words that everyone in the channel sees."""
        assert self.discord.channel is not None
        there = self.discord.rest.in_channel(self.discord.channel)
        return [message for message in there if words in text_of(message)]

    def owed(self, kind: str) -> list[tuple[int]]:
        """When each post of this kind is due."""
        sql = "SELECT due_at FROM posts WHERE kind = ?"
        return list(query(self.settings.data / "members.db", sql, kind))

    async def post(self, words: str, count: int = 1) -> Json:
        """The latest of those, once there are `count`."""
        return (await until(lambda: self.posts(words)[count - 1 :]))[-1]

    async def slash(self, member: int, command: str, value: str = "") -> Json:
        return await (await self.discord.slash(member, command, value)).reply()

    async def press(self, member: int, message: Json, label: str, choice: int = 0) -> Exchange:
        """A button by its label, or a menu by its prompt."""
        labels = {c.get("label") or c["placeholder"]: c for c in controls_of(message)}
        control = next(control for text, control in labels.items() if label in text)
        values = [control["options"][choice]["value"]] if "options" in control else []
        return await self.discord.press(member, message, control, values)

    async def tap(self, member: int, message: Json, label: str, choice: int = 0) -> Json:
        return await (await self.press(member, message, label, choice)).reply()
