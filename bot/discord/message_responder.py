"""Answering with ordinary messages, in a channel or directly."""

import secrets

import discord

from bot.core.replies import Reply
from bot.discord.renderer import render
from bot.discord.responder import Responder, report_poll
from engine.language.translation import speaking, tr

DIRECT_PERMISSIONS = discord.Permissions(embed_links=True, attach_files=True, send_polls=True)


class Post:
    """One message: sent the first time, and edited after that."""

    def __init__(
        self,
        destination: discord.abc.Messageable,
        asker: int,
        allowed: discord.Permissions = DIRECT_PERMISSIONS,
        *,
        answering: discord.MessageReference | None = None,
        message: discord.PartialMessage | None = None,
        in_panel: bool = False,
    ) -> None:
        self._destination = destination
        self._asker = asker
        self._allowed = allowed
        self._answering = answering
        self._message = message
        self._in_panel = in_panel
        # Discord posts one message for a nonce, however many attempts it takes.
        self._nonce = secrets.randbits(63)

    async def write(self, reply: Reply) -> None:
        if self._message is not None and reply.poll is None:
            rendered = render(reply, self._asker, self._allowed, self._in_panel)
            try:
                await self._message.edit(**rendered.to_edit())
                self._in_panel = rendered.is_panel
                return
            except discord.NotFound:
                pass  # Somebody deleted it.
        rendered = render(reply, self._asker, self._allowed)
        parts = rendered.to_send()
        if self._answering is not None:
            parts["reference"] = self._answering
        self._message = await self._destination.send(nonce=self._nonce, **parts)
        self._nonce += 1
        self._in_panel = rendered.is_panel
        await report_poll(reply, rendered, self._message.id)


class MessageResponder(Responder):
    """Answers a typed message. A private reply goes by direct message or not at all."""

    def __init__(self, message: discord.Message, allowed: discord.Permissions) -> None:
        super().__init__()
        self._message = message
        quotable = message.guild is not None and allowed.read_message_history
        answering = message.to_reference(fail_if_not_exists=False) if quotable else None
        self._here = Post(message.channel, message.author.id, allowed, answering=answering)
        self._direct = Post(message.author, message.author.id)

    async def deliver(self, reply: Reply) -> None:
        if reply.private and not isinstance(self._message.channel, discord.DMChannel):
            with speaking(reply.language):
                reply = await self._send_directly(reply)
        await self._here.write(reply)

    async def _send_directly(self, reply: Reply) -> Reply:
        """Returns what to say in the channel instead, which is the same whatever was asked."""
        try:
            await self._direct.write(reply)
        except discord.HTTPException as error:
            if isinstance(error, discord.DiscordServerError):
                raise
            remedy = tr(
                "The answer is for your eyes only. Use the slash command, "
                "or allow direct messages from this server."
            )
            return Reply(tr("I cannot send you a direct message."), (remedy,), problem=True)
        return Reply(tr("I sent you a direct message."))
