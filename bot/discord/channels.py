"""What the bot does in a server unasked: posting, reading a poll and making an event."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord

from bot.core.channels import Channels, Delivery, Outing, Unreachable
from bot.core.replies import Menu, Reply
from bot.discord.components import codes_in
from bot.discord.markup import plain
from bot.discord.rendering import render
from bot.discord.responder import DELIVERY_ERRORS, NETWORK_ERRORS, describe
from engine.core.errors import ForkcastError
from engine.core.meals import DuePost, Meal

_NOBODY = 0
"""Whose message a post is."""
_LOOKED_THROUGH = 100
"""The latest messages of a channel, for a post that may have been sent already."""


def may_speak(channel: object, allowed: discord.Permissions) -> bool:
    in_thread = isinstance(channel, discord.Thread)
    return allowed.send_messages_in_threads if in_thread else allowed.send_messages


@contextmanager
def _reaching_discord() -> Iterator[None]:
    try:
        yield
    except (discord.DiscordServerError, *NETWORK_ERRORS) as error:
        raise Unreachable(f"Discord did not answer ({describe(error)}). Try again.") from None


class DiscordChannels(Channels):
    has_polls = has_calendar = True

    def __init__(self, client: discord.Client) -> None:
        self._client = client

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
        if not self.may_post(due.server, due.channel):
            return "refused"
        # An archived thread is not known, and wakes when it is posted in.
        known = self._known(due.server, due.channel)
        allowed = known.permissions_for(known.guild.me) if known else discord.Permissions.none()
        channel = self._client.get_partial_messageable(int(due.channel))
        # For a few minutes, Discord itself posts one message for a nonce.
        nonce = hashlib.sha256(f"{due.kind} {due.subject} {due.due_at}".encode()).hexdigest()[:24]
        try:
            with _reaching_discord():
                if due.tried_at is None or not await self._may_hold(channel, reply, allowed):
                    await channel.send(nonce=nonce, **render(reply, _NOBODY, allowed).to_send())
        except discord.HTTPException as error:
            return "gone" if isinstance(error, discord.NotFound) else "refused"
        return "sent"

    async def votes(self, meal: Meal) -> list[int] | None:
        with suppress(discord.HTTPException), _reaching_discord():
            poll = (await self._poll_message(meal).fetch()).poll
            return [answer.vote_count for answer in poll.answers] if poll else None
        return None

    async def end_poll(self, meal: Meal) -> None:
        with suppress(*DELIVERY_ERRORS):
            await self._poll_message(meal).end_poll()

    async def schedule(self, server: str, outing: Outing) -> str:
        if (guild := self._client.get_guild(int(server))) is None:
            raise ForkcastError("I am no longer in this server.")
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
            raise ForkcastError("I need the Create Events permission for that.") from None
        except discord.HTTPException as error:
            raise ForkcastError(f"Discord refused the event ({describe(error)}).") from None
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

    def _poll_message(self, meal: Meal) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(int(meal.channel))
        return channel.get_partial_message(int(meal.poll))

    async def _may_hold(
        self, channel: discord.PartialMessageable, reply: Reply, allowed: discord.Permissions
    ) -> bool:
        """Whether the channel has a message with the reply's first button, or cannot be read."""
        if not allowed.read_message_history:
            return True
        code = next(row[0].code for row in reply.controls if not isinstance(row, Menu))
        async for message in channel.history(limit=_LOOKED_THROUGH):
            if message.author == self._client.user and code in codes_in(message.components):
                return True
        return False
