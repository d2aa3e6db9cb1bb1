"""The parts of a Discord message or command that a request needs."""

import discord

from bot.core.requests import Person, Upload
from bot.discord.channels import may_speak
from bot.discord.responder import DELIVERY_ERRORS
from engine.core.errors import ForkcastError
from engine.language.translation import tr


def quoted(message: discord.Message, author: discord.ClientUser | None) -> discord.Message | None:
    """The message by `author` that this one replies to, if any."""
    found = message.reference and message.reference.resolved
    return found if isinstance(found, discord.Message) and found.author == author else None


def permissions_to_answer(message: discord.Message) -> discord.Permissions | None:
    """The bot's permissions in a message's channel. None where it could not confirm a command."""
    if message.guild is None or message.guild.me is None:
        return None
    allowed = message.channel.permissions_for(message.guild.me)
    return allowed if may_speak(message.channel, allowed) else None


def person(user: discord.abc.User) -> Person:
    return Person(str(user.id), user.display_name)


def upload(attachment: discord.Attachment) -> Upload:
    async def read() -> bytes:
        try:
            return await attachment.read()
        except DELIVERY_ERRORS:
            raise ForkcastError(
                tr("Discord did not hand over the file. Attach it again.")
            ) from None

    return Upload(attachment.filename, attachment.size, read)
