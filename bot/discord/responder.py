"""What every way of answering shares: interim replies, a second try, and failing quietly."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod

import aiohttp
import discord

from bot.core.replies import Reply
from bot.discord.renderer import Rendered

log = logging.getLogger(__name__)

NETWORK_ERRORS = (aiohttp.ClientError, OSError)
DELIVERY_ERRORS = (discord.HTTPException, *NETWORK_ERRORS)
_RETRY_SECONDS = 1.0
_PROGRESS_SECONDS = 2.0


def describe(error: BaseException) -> str:
    """An error as it may be logged. Its own text can quote an interaction's token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, Discord's error code {error.code}"
    if isinstance(error, aiohttp.ClientResponseError):
        return f"HTTP {error.status}"
    return type(error).__name__


async def report_poll(reply: Reply, rendered: Rendered, message_id: int | None) -> None:
    """Tell the application which message holds its poll, if one was started."""
    if rendered.poll and reply.poll and reply.poll.posted and message_id:
        await reply.poll.posted(str(message_id))


class Responder(ABC):
    """Answers one request. Each reply that it shows takes the place of the one before."""

    def __init__(self) -> None:
        self._sending = asyncio.Lock()
        self._next_progress = 0.0

    async def show(self, reply: Reply) -> None:
        """Never raises: the command has had its effect, whether or not Discord takes the reply."""
        async with self._sending:
            try:
                await self._deliver_with_retry(reply)
            except DELIVERY_ERRORS as error:
                log.warning("A reply could not be delivered (%s).", describe(error))

    async def progress(self, reply: Reply) -> None:
        """Drops replies that come faster than Discord lets a message be edited."""
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + _PROGRESS_SECONDS
            await self.show(reply)

    async def _deliver_with_retry(self, reply: Reply) -> None:
        try:
            await self.deliver(reply)
        except (discord.DiscordServerError, *NETWORK_ERRORS):
            # discord.py retries a 429 and most 5xx itself, but not a 503 or a lost connection.
            await asyncio.sleep(_RETRY_SECONDS)
            await self.deliver(reply)

    @abstractmethod
    async def deliver(self, reply: Reply) -> None:
        """One attempt."""
