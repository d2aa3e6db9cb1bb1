"""One thing that a member did, and what the bot showed in answer."""

import asyncio
import time
from dataclasses import dataclass, field

from tests.loopback.limits import TEXT, Json, parts_of


def text_of(message: Json) -> str:
    """All the words of a message, its controls aside."""
    parts = [message.get("content")]
    for embed in message.get("embeds") or []:
        parts += [embed.get("title"), embed.get("description"), embed.get("footer", {}).get("text")]
    parts += [
        part["content"] for part in parts_of(message.get("components")) if part["type"] == TEXT
    ]
    return "\n".join(part for part in parts if part)


def controls_of(message: Json) -> list[Json]:
    return [part for part in parts_of(message.get("components")) if "custom_id" in part]


@dataclass(eq=False)
class Exchange:
    event: str
    payload: Json
    member: int
    channel: int
    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged: bool = False
    deferred: bool = False
    original: Json | None = None
    """The message that an interaction's "@original" names."""
    shown: list[Json] = field(default_factory=list)
    """Every version of every message sent or edited in answer. Or choices, or a form."""
    seconds: float | None = None
    """Until the first of them."""
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    def show(self, message: Json) -> None:
        if not self.shown:
            self.seconds = time.perf_counter() - self.sent_at
        self.shown.append(dict(message))
        self._changed.set()

    async def reply(self, containing: str = "", within: float = 30.0) -> Json:
        """The first message with these words, in any case."""
        try:
            async with asyncio.timeout(within):
                while True:
                    for message in self.shown:
                        if containing.lower() in text_of(message).lower():
                            return message
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            seen = [text_of(message) for message in self.shown]
            raise TimeoutError(f"No reply with {containing!r}. Shown: {seen}") from None
