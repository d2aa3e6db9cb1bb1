"""Answering a slash command or a press: where a reply goes, and who may see it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

import discord

from bot.core.replies import Reply
from bot.discord.components import modal_of
from bot.discord.message_responder import DIRECT_PERMISSIONS, Post
from bot.discord.renderer import Rendered, render
from bot.discord.responder import DELIVERY_ERRORS, Responder, describe, report_poll

log = logging.getLogger(__name__)

PATIENCE = 1.5
"""Seconds to wait for a reply before deferring. The rest of Discord's three are the network's."""

# Unknown interaction (first answered after 3 s); unknown webhook and invalid token (after 15 min).
_EXPIRED = frozenset({10062, 10015, 50027})
_UNKNOWN_MESSAGE = 10008
# Late posts count against the rate limits, and Discord bans an address that breaks those often.
_late_posts_at_once = asyncio.Semaphore(10)


@dataclass(frozen=True, slots=True)
class _Interim:
    """The "thinking" or progress message that this interaction has put up."""

    id: int | None
    hidden: bool
    edit: Callable[..., Awaitable[discord.Message]]
    delete: Callable[[], Awaitable[None]]
    thinking: bool = False
    in_panel: bool = False


def is_visit(interaction: discord.Interaction) -> bool:
    """Whether it comes from a chat between others, or from a server that has not added the bot."""
    if interaction.guild_id is None:
        grouped = isinstance(interaction.channel, discord.GroupChannel)
        return grouped or interaction.context.private_channel
    # Not `is_user_integration`, which holds only for the member who installed the application.
    joined = interaction.client.get_guild(interaction.guild_id) is not None
    return not (joined or interaction.is_guild_integration())


class InteractionResponder(Responder):
    def __init__(
        self, interaction: discord.Interaction, asker: int | None = None, discreet: bool = False
    ) -> None:
        """`asker` is whose message was pressed, and None for a slash command.

        Others must not see that a `discreet` slash command is being answered, nor its options.
        """
        super().__init__()
        self._discreet = discreet
        self._interaction = interaction
        self._member = interaction.user.id
        self._asker = self._member if asker is None else asker
        self._direct = interaction.guild_id is None and not is_visit(interaction)
        self._allowed = DIRECT_PERMISSIONS if self._direct else interaction.app_permissions
        self._on_ephemeral = interaction.message is not None and interaction.message.flags.ephemeral
        self._interim: _Interim | None = None
        self._expired = False
        self._late_posts: dict[bool, Post] = {}

    @property
    def private(self) -> bool:
        """Whether only the member sees the place where they asked."""
        return self._direct or self._on_ephemeral

    async def answer(self, work: Awaitable[Reply]) -> None:
        """Show the reply, in a single call to Discord if it comes in time."""
        timer = asyncio.create_task(self._defer_if_slow())
        try:
            await self.show(await work)
        finally:
            timer.cancel()

    async def defer(self) -> None:
        """Acknowledge the interaction without an answer, unless it has had one."""
        interaction = self._interaction
        async with self._sending:
            if interaction.response.is_done() or self._expired:
                return
            try:
                if interaction.message is not None:
                    await interaction.response.defer()
                else:
                    # Who sees the answer is fixed now, before we know whether it is private.
                    hidden = self._discreet and not self._direct
                    await interaction.response.defer(ephemeral=hidden, thinking=True)
                    self._interim = replace(self._original(None, hidden), thinking=True)
            except DELIVERY_ERRORS as error:
                log.warning("An interaction could not be deferred (%s).", describe(error))

    async def deliver(self, reply: Reply) -> None:
        if reply.poll and self._on_ephemeral and not reply.private:
            # The rest was written for one reader, and a poll goes to everyone.
            reply = Reply(reply.poll.question, poll=reply.poll, language=reply.language)
        if not self._expired:
            try:
                await self._respond(reply)
                return
            except discord.HTTPException as error:
                if error.code not in _EXPIRED | {_UNKNOWN_MESSAGE}:
                    raise
                self._expired = True
        if _late_posts_at_once.locked():
            log.warning("A late reply was dropped, as many others are waiting.")
            return
        async with _late_posts_at_once:
            await self._post_late(reply)

    def _replaces_pressed(self, reply: Reply) -> bool:
        pressed = self._interaction.message
        # A message with a poll cannot be edited.
        if pressed is None or pressed.poll or self._interim or reply.poll or reply.public:
            return False
        if reply.private and not self.private:
            return False
        own = self._asker == self._member
        return reply.replaces == "shared" or (reply.replaces == "own" and own)

    def _hides(self, reply: Reply) -> bool:
        """Whether a new message with this reply is for the member alone."""
        if self._direct:
            return False
        if reply.private:
            return True
        if reply.poll or (reply.public and not self._on_ephemeral):
            return False
        # A public follow-up to a hidden message would look like an answer to a deleted one.
        if (interim := self._interim) and (interim.hidden or not interim.thinking):
            return interim.hidden
        return reply.problem or self._on_ephemeral or self._asker != self._member

    async def _defer_if_slow(self) -> None:
        await asyncio.sleep(PATIENCE)
        await self.defer()

    @property
    def _pressed_panel(self) -> bool:
        pressed = self._interaction.message
        return pressed is not None and pressed.flags.components_v2

    async def _respond(self, reply: Reply) -> None:
        interaction, interim = self._interaction, self._interim
        answered = interaction.response.is_done()
        if (
            reply.form
            and not answered
            and interaction.type is not discord.InteractionType.modal_submit
        ):
            await interaction.response.send_modal(modal_of(reply.form, self._member))
            return
        if self._replaces_pressed(reply):
            parts = render(reply, self._asker, self._allowed, self._pressed_panel).to_edit()
            if answered:
                await interaction.edit_original_response(**parts)
            else:
                await interaction.response.edit_message(**parts)
            return
        hidden = self._hides(reply)
        edits = interim is not None and interim.hidden == hidden and not reply.poll
        rendered = render(
            reply, self._member, self._allowed, edits and bool(interim and interim.in_panel)
        )
        if not answered:
            sent = await interaction.response.send_message(ephemeral=hidden, **rendered.to_send())
            shown = self._original(sent.message_id, hidden)
        elif interim and edits:
            shown = replace(interim, id=(await interim.edit(**rendered.to_edit())).id)
        else:
            shown = await self._follow_up(rendered, hidden)
        self._interim = replace(shown, thinking=False, in_panel=rendered.is_panel)
        await report_poll(reply, rendered, shown.id)

    async def _follow_up(self, rendered: Rendered, hidden: bool) -> _Interim:
        """Move to a new message, since the audience of the interim one cannot be changed."""
        outgrown = self._interim
        if outgrown and outgrown.thinking:
            # Until "thinking" is edited, Discord treats a follow-up as that edit.
            await outgrown.edit(content="…")
        parts = rendered.to_send()
        sent = await self._interaction.followup.send(wait=True, ephemeral=hidden, **parts)
        self._interim = _Interim(sent.id, hidden, sent.edit, sent.delete)
        if outgrown:
            await outgrown.delete()
        return self._interim

    def _original(self, message_id: int | None, hidden: bool) -> _Interim:
        edit = self._interaction.edit_original_response
        return _Interim(message_id, hidden, edit, self._interaction.delete_original_response)

    async def _post_late(self, reply: Reply) -> None:
        """Post a reply whose token has expired. One that would be ephemeral is sent directly."""
        replaces = self._replaces_pressed(reply) and not self._on_ephemeral
        hidden = self._hides(reply) and not replaces
        if hidden not in self._late_posts:
            self._late_posts[hidden] = (
                Post(self._interaction.user, self._member) if hidden else self._in_channel(replaces)
            )
        await self._late_posts[hidden].write(reply)

    def _in_channel(self, replaces: bool) -> Post:
        interaction = self._interaction
        assert interaction.channel_id is not None
        channel = interaction.client.get_partial_messageable(interaction.channel_id)
        if replaces and interaction.message:
            pressed = channel.get_partial_message(interaction.message.id)
            return Post(
                channel, self._asker, self._allowed, message=pressed, in_panel=self._pressed_panel
            )
        interim = self._interim
        if interim and interim.id and not interim.hidden:
            shown = channel.get_partial_message(interim.id)
            return Post(
                channel, self._member, self._allowed, message=shown, in_panel=interim.in_panel
            )
        return Post(channel, self._member, self._allowed)
