"""What the bot does in a server unasked: posting, reading a poll and making an event."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus

import discord
from cachetools import TTLCache

from bot.core.channels import Channels, Delivery, Outing, Unreachable
from bot.core.replies import Menu, Reply
from bot.discord.components import codes_in
from bot.discord.markup import plain
from bot.discord.renderer import render
from bot.discord.responder import DELIVERY_ERRORS, describe
from engine.core.errors import ForkcastError
from engine.core.tables import DuePost, Table
from engine.language.translation import tr

_NOBODY = 0
"""The asker in the button ids of a scheduled post, which no member asked for."""
_LOOKED_THROUGH = 100
"""The latest messages of a channel, for a post that may have been sent already."""
_NONCE_SECONDS = 120
"""For a few minutes, Discord itself posts one message for a nonce."""
_MOST_NONCES = 10_000


def may_speak(channel: object, allowed: discord.Permissions) -> bool:
    in_thread = isinstance(channel, discord.Thread)
    return allowed.send_messages_in_threads if in_thread else allowed.send_messages


@contextmanager
def _reaching_discord() -> Iterator[None]:
    try:
        yield
    except DELIVERY_ERRORS as error:
        status = error.status if isinstance(error, discord.HTTPException) else None
        if status and status < 500 and status != HTTPStatus.TOO_MANY_REQUESTS:
            raise
        raise Unreachable(
            tr("Discord did not answer ({cause}). Try again.", cause=describe(error))
        ) from None


class DiscordChannels(Channels):
    has_polls = has_calendar = True

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._just_tried: TTLCache[str, bool] = TTLCache(_MOST_NONCES, _NONCE_SECONDS)

    def serves(self, server: str) -> bool:
        if not (server.isdecimal() and self._client.is_ready()):
            return False
        guild = self._client.get_guild(int(server))
        return guild is None or not guild.unavailable

    def may_post(self, server: str, channel: str) -> bool:
        known = self._known(server, channel)
        return known is None or may_speak(known, known.permissions_for(known.guild.me))

    async def post(self, due: DuePost, reply: Reply) -> Delivery:
        if self._client.get_guild(int(due.server)) is None:
            return "gone"
        nonce = hashlib.sha256(f"{due.kind} {due.subject} {due.due_at}".encode()).hexdigest()[:24]
        just_tried = nonce in self._just_tried
        if just_tried or due.tried_at is None:
            self._just_tried[nonce] = True
        channel = self._client.get_partial_messageable(int(due.channel))
        try:
            with _reaching_discord():
                if (allowed := await self._allowed_to_post(due)) is None:
                    return "refused"
                if due.tried_at is None:
                    sent = False
                elif allowed.read_message_history:
                    sent = await self._holds(channel, reply)
                else:
                    sent = not just_tried  # Only the nonce can keep it from appearing twice.
                if not sent:
                    await channel.send(nonce=nonce, **render(reply, _NOBODY, allowed).to_send())
        except discord.HTTPException as error:
            return "gone" if isinstance(error, discord.NotFound) else "refused"
        return "sent"

    async def votes(self, table: Table) -> list[int] | None:
        with suppress(discord.HTTPException), _reaching_discord():
            poll = (await self._poll_message(table).fetch()).poll
            return [answer.vote_count for answer in poll.answers] if poll else None
        return None

    async def end_poll(self, table: Table) -> None:
        with suppress(*DELIVERY_ERRORS):
            await self._poll_message(table).end_poll()

    async def schedule(self, server: str, outing: Outing) -> str:
        if (guild := self._client.get_guild(int(server))) is None:
            raise ForkcastError(tr("I am no longer in this server."))
        try:
            with _reaching_discord():
                event = await guild.create_scheduled_event(
                    name=plain(outing.name, 100),
                    description=outing.link[:1000],
                    location=plain(outing.address or outing.name, 100),
                    start_time=outing.starts,
                    end_time=outing.ends,
                    entity_type=discord.EntityType.external,
                    privacy_level=discord.PrivacyLevel.guild_only,
                )
        except discord.Forbidden:
            raise ForkcastError(tr("I need the Create Events permission for that.")) from None
        except discord.HTTPException as error:
            raise ForkcastError(
                tr("Discord refused the event ({cause}).", cause=describe(error))
            ) from None
        return str(event.id)

    async def unschedule(self, server: str, event: str) -> bool:
        if (guild := self._client.get_guild(int(server))) is None:
            return False
        try:
            await (await guild.fetch_scheduled_event(int(event), with_counts=False)).delete()
        except DELIVERY_ERRORS as error:
            return isinstance(error, discord.NotFound)
        return True

    def _known(self, server: str, channel: str) -> discord.abc.GuildChannel | discord.Thread | None:
        guild = self._client.get_guild(int(server))
        return guild.get_channel_or_thread(int(channel)) if guild and guild.me else None

    async def _allowed_to_post(self, due: DuePost) -> discord.Permissions | None:
        """The bot's permissions, or None if it may not post. An archived thread is fetched."""
        channel = self._known(due.server, due.channel) or await self._client.fetch_channel(
            int(due.channel)
        )
        assert not isinstance(channel, discord.abc.PrivateChannel)
        allowed = channel.permissions_for(channel.guild.me)
        return allowed if may_speak(channel, allowed) else None

    def _poll_message(self, table: Table) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(int(table.channel))
        return channel.get_partial_message(int(table.poll))

    async def _holds(self, channel: discord.PartialMessageable, reply: Reply) -> bool:
        """Whether the channel has a post with the reply's first button."""
        code = next(row[0].code for row in reply.controls if not isinstance(row, Menu))
        async for message in channel.history(limit=_LOOKED_THROUGH):
            posted = message.author == self._client.user and not message.interaction_metadata
            if posted and code in codes_in(message.components):
                return True
        return False
