"""The Discord client: it turns each event into a request for the application."""

import asyncio
import logging
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord
from cachetools import TTLCache

from bot.app import App
from bot.commands.registry import BY_NAME, COMMANDS, NEED_THE_BOT
from bot.core.faults import log_fault
from bot.core.replies import Reply
from bot.core.requests import Request, Via
from bot.discord import portal, request_parts, slash
from bot.discord.addressee import Ping, hear
from bot.discord.channels import DiscordChannels
from bot.discord.components import Press, codes_in, read_form, read_press
from bot.discord.interaction_responder import InteractionResponder, is_visit
from bot.discord.message_responder import DIRECT_PERMISSIONS, MessageResponder
from bot.discord.responder import DELIVERY_ERRORS, describe
from bot.settings import Settings
from bot.tasks import cancel
from engine.language.translation import mark, tr

log = logging.getLogger(__name__)

T = TypeVar("T")

BUSY = mark("I am too busy just now, so nothing was done. Try again in a moment.")

_TYPED = (discord.MessageType.default, discord.MessageType.reply)
_PRESSED = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_REPLAY_SECONDS = 120.0
_DOUBLE_TAP_SECONDS = 1.0
_MOST_REMEMBERED = 50_000
_NOT_A_MEMBER = frozenset({10004, 10007, 10013})
"""Discord's codes for an unknown server, member and user."""
# A few seconds of work. Beyond it a queue only grows, and every answer comes too late.
_MOST_WAITING = 500
# Suggestions cannot be deferred, and by this time the member has typed on.
_SUGGEST_SECONDS = 1.5


class Client(discord.AutoShardedClient):
    def __init__(
        self,
        app: App,
        settings: Settings,
        reads_messages: bool,
        connector: aiohttp.BaseConnector | None = None,
    ) -> None:
        """`reads_messages` asks for the Message Content intent, which must have been granted."""
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=reads_messages),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            activity=discord.CustomActivity("Hungry? /find"),
            connector=connector,
        )
        self._app = app
        app.membership.ask = self._belongs
        app.post_through(DiscordChannels(self))
        self.tree = _Tree(self)
        for command in COMMANDS:
            anywhere = settings.user_install and command.name not in NEED_THE_BOT
            self.tree.add_command(slash.slash_command(command, self._run, self._complete, anywhere))
        self._prefix = settings.prefix
        self._data = settings.data
        self._admins = settings.admins
        self._events: TTLCache[int, bool] = _remembering(_REPLAY_SECONDS)
        self._taps: TTLCache[tuple[int, int], Press] = _remembering(_DOUBLE_TAP_SECONDS)
        self._answering: set[asyncio.Task[Any]] = set()
        self._accepting = True
        self._waiting = 0

    async def setup_hook(self) -> None:
        assert self.application is not None
        self._admins |= portal.owners(self.application)
        try:
            await slash.sync(self.tree, self._data)
        except discord.HTTPException as error:
            log.warning("Slash commands were not updated: %s. Restart to try again.", error)

    async def finish(self, seconds: float) -> None:
        """Take no more requests, and cancel those still under way after `seconds`."""
        self._accepting = False
        if self._answering:
            await asyncio.wait(self._answering, timeout=seconds)
        await cancel(*self._answering)

    async def on_ready(self) -> None:
        if not self._accepting:  # It can come after a stop, when the database is closed.
            return
        log.info("Ready as %s. Servers: %d.", self.user, len(self.guilds))
        await self._app.membership.bot_left(
            lambda server: server.isdecimal() and self.get_guild(int(server)) is None
        )

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._app.membership.bot_left(lambda server: server == str(guild.id))

    async def _belongs(self, server: str, member: str) -> bool | None:
        if not (server.isdecimal() and member.isdecimal()):
            return None  # They are the terminal's.
        if (guild := self.get_guild(int(server))) is None:
            return False if self.is_ready() else None
        try:
            await guild.fetch_member(int(member))
        except DELIVERY_ERRORS as error:
            return False if getattr(error, "code", 0) in _NOT_A_MEMBER else None
        return True

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        error = sys.exception()
        assert error is not None
        log_fault(event_method, error, describe(error))

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.type not in _TYPED:
            return
        # A server that Discord has yet to describe has no `guild` either, and is not private.
        direct = isinstance(message.channel, discord.DMChannel)
        quoted = request_parts.quoted(message, self.user)
        # A reply to an interaction's answer never pings, however its author left the switch.
        pings = self.user in message.mentions or (quoted and quoted.interaction_metadata)
        ping: Ping = "on" if pings else "off"
        own_ids = [own.id for own in (self.user, message.guild and message.guild.self_role) if own]
        said = hear(message.content, self._prefix, own_ids, direct, ping if quoted else None)
        if said is None or not self.is_new(message.id):
            return
        allowed = DIRECT_PERMISSIONS if direct else request_parts.permissions_to_answer(message)
        if allowed is None:
            return
        responder = MessageResponder(message, allowed)
        author = message.author
        people = {person.id: person for person in message.mentions}
        named = [
            request_parts.person(people[id_])
            for id_ in dict.fromkeys(said.mentions)
            if id_ in people
        ]
        request = Request(
            member=request_parts.person(author),
            via="message",
            server=str(message.guild.id) if message.guild else None,
            channel="" if direct else str(message.channel.id),
            private=direct,
            admin=author.id in self._admins,
            manager=isinstance(author, discord.Member) and author.guild_permissions.manage_guild,
            prefix=self._spelling,
            server_locale=message.guild.preferred_locale.value if message.guild else "",
            mentioned=next(iter(named), None),
            also_mentioned=tuple(named[1:]),
            quoted=tuple(codes_in(quoted.components)) if quoted else (),
            upload=request_parts.upload(message.attachments[0]) if message.attachments else None,
            progress=responder.progress,
        )
        with self._tracked():
            work = partial(
                self._app.message, request, said.line, said.addressed, prefixed=said.prefixed
            )
            # A bare prefix may be meant for another bot, which only the application can tell.
            if (said.addressed or not self._busy) and (reply := await self._reply(request, work)):
                await responder.show(reply)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _PRESSED and self.is_new(interaction.id):
            with self._tracked():
                await self._press(interaction, interaction.data or {})

    async def _run(
        self, interaction: discord.Interaction, name: str, given: Mapping[str, object]
    ) -> None:
        options = {option: value for option, value in given.items() if isinstance(value, str)}
        responder = InteractionResponder(interaction, discreet=BY_NAME[name].is_discreet(options))
        people = (v for v in given.values() if isinstance(v, discord.Member | discord.User))
        named = [request_parts.person(person) for person in people if person != self.user]
        files = (
            request_parts.upload(v) for v in given.values() if isinstance(v, discord.Attachment)
        )
        request = replace(
            self._request(interaction, responder, "slash"),
            mentioned=next(iter(named), None),
            also_mentioned=tuple(named[1:]),
            upload=next(files, None),
        )
        work = partial(self._app.slash, request, name, options)
        with self._tracked():
            await responder.answer(self._reply(request, work))

    async def _press(self, interaction: discord.Interaction, data: Mapping[str, Any]) -> None:
        if interaction.type is discord.InteractionType.modal_submit:
            press = read_form(data["custom_id"], data["components"])
        else:
            press = read_press(data["custom_id"], data.get("values", ()))
        tap = (interaction.user.id, interaction.message.id if interaction.message else 0)
        if press is None:
            await self.show_outdated(interaction)
        elif interaction.message and self._taps.get(tap) == press:
            await InteractionResponder(interaction).defer()
        else:
            self._taps[tap] = press
            responder = InteractionResponder(interaction, press.asker, discreet=True)
            request = self._request(interaction, responder, "button")
            work = partial(self._app.press, request, press.code, press.values)
            await responder.answer(self._reply(request, work))

    async def _complete(
        self, interaction: discord.Interaction, text: str, kind: str
    ) -> list[tuple[str, str]]:
        request = self._request(interaction, InteractionResponder(interaction), "slash")
        with self._tracked(), suppress(TimeoutError):
            async with asyncio.timeout(_SUGGEST_SECONDS):
                work = partial(self._app.suggest, request, text, kind)
                return [] if self._busy else await self._counted(work)
        return []

    async def show_outdated(self, interaction: discord.Interaction) -> None:
        responder = InteractionResponder(interaction)
        async with self._app.speaking(self._request(interaction, responder, "button")):
            remedy = tr("/help lists the commands.")
            await responder.show(Reply(tr("That no longer works."), (remedy,), problem=True))

    @property
    def _busy(self) -> bool:
        return self._waiting >= _MOST_WAITING

    async def _reply(self, request: Request, work: Callable[[], Awaitable[T]]) -> T | Reply:
        if not self._busy:
            return await self._counted(work)
        async with self._app.speaking(request):
            return Reply(tr(BUSY), problem=True)

    async def _counted(self, work: Callable[[], Awaitable[T]]) -> T:
        self._waiting += 1
        try:
            return await work()
        finally:
            self._waiting -= 1

    def _request(
        self, interaction: discord.Interaction, responder: InteractionResponder, via: Via
    ) -> Request:
        visiting = is_visit(interaction)
        direct = interaction.guild_id is None and not visiting
        typed = interaction.message is not None and not interaction.message.interaction_metadata
        return Request(
            member=request_parts.person(interaction.user),
            via=via,
            server=None if direct or visiting else str(interaction.guild_id),
            channel="" if direct else str(interaction.channel_id),
            private=responder.private,
            visiting=visiting,
            admin=interaction.user.id in self._admins,
            manager=interaction.permissions.manage_guild and not visiting,
            prefix=self._spelling if typed and not visiting else "/",
            locale=interaction.locale.value,
            server_locale=interaction.guild_locale.value if interaction.guild_locale else "",
            progress=responder.progress,
        )

    @property
    def _spelling(self) -> str:
        """The prefix only if servers can use it, as a direct message may say what to send there."""
        return self._prefix if self.intents.message_content else "/"

    def is_new(self, event_id: int) -> bool:
        """Whether to answer this event. Discord can send one twice."""
        new = self._accepting and event_id not in self._events
        self._events[event_id] = True
        return new

    @contextmanager
    def _tracked(self) -> Iterator[None]:
        task = asyncio.current_task()
        assert task is not None
        self._answering.add(task)
        try:
            yield
        finally:
            self._answering.discard(task)


class _Tree(discord.app_commands.CommandTree[Client]):
    async def interaction_check(self, interaction: discord.Interaction[Client], /) -> bool:
        return self.client.is_new(interaction.id)

    async def on_error(
        self,
        interaction: discord.Interaction[Client],
        error: discord.app_commands.AppCommandError,
        /,
    ) -> None:
        if isinstance(error, discord.app_commands.CommandInvokeError):
            log_fault(error.command.name, error.original, describe(error.original))
        elif interaction.type is not discord.InteractionType.autocomplete:
            await self.client.show_outdated(interaction)


def _remembering(seconds: float) -> TTLCache[Any, Any]:
    return TTLCache(_MOST_REMEMBERED, seconds, lambda: time.monotonic())
