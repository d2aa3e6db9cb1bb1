"""Who asks, where and how."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from bot.core.replies import Reply

Via: TypeAlias = Literal["message", "slash", "button", "terminal"]


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    """A Discord user id, or "terminal:NAME"."""
    name: str


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that came with a message. It is fetched only if a command wants it."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


async def _ignore(reply: Reply) -> None:
    """An interface that cannot show progress shows only the result."""


@dataclass(frozen=True, slots=True)
class Request:
    member: Person
    via: Via
    server: str | None = None
    """None in a direct message, and wherever the bot is not a member."""
    channel: str = ""
    """Where they ask; empty in a direct message with the bot."""
    private: bool = True
    """Only the asker sees the place where they asked: a direct or an ephemeral message."""
    visiting: bool = False
    """They ask in a group chat, or in a server without the bot, which can only answer there."""
    admin: bool = False
    """The application's owner or team, or listed in FORKCAST_ADMINS."""
    manager: bool = False
    """Has Manage Server here."""
    prefix: str = "!"
    """How replies should spell commands to this member: the prefix, or "/"."""
    locale: str = ""
    """That of their Discord application, if the event tells it."""
    server_locale: str = ""
    """The server's preferred one on Discord."""
    mentioned: Person | None = None
    """The other member whom the message or a slash option names."""
    also_mentioned: tuple[Person, ...] = ()
    quoted: tuple[str, ...] = ()
    """The codes of the buttons on the message that they reply to."""
    upload: Upload | None = None
    reviewer: str | None = None
    """Answer as this reviewer in the data set."""
    progress: Callable[[Reply], Awaitable[None]] = _ignore
    """Shows an interim reply, which the next one or the result replaces."""

    @property
    def member_id(self) -> str:
        """The id under which rows are stored. A reviewer's are kept apart from the asker's."""
        return self.member.id if self.reviewer is None else f"reviewer:{self.reviewer}"
