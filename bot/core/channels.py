"""What the bot can do in a server without being asked, which depends on the interface."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from bot.core.replies import Reply
from engine.core.errors import ForkcastError
from engine.core.tables import DuePost, Table
from engine.language.translation import tr

Delivery: TypeAlias = Literal["sent", "refused", "gone"]
"""A refusal may be for want of a permission. A channel that is gone will not come back."""


class Unreachable(ForkcastError):
    """It is not known whether something was done, and it is worth trying again."""


@dataclass(frozen=True, slots=True)
class Outing:
    """A table's meal as a server's calendar shows it."""

    name: str
    address: str
    link: str
    starts: datetime
    ends: datetime


class Channels:
    """An interface with no channels to post in, no polls and no calendar."""

    has_polls = has_calendar = False

    def serves(self, server: str) -> bool:
        """Whether a server's posts are this interface's to send, and it can send them now."""
        return False

    def may_post(self, server: str, channel: str) -> bool:
        """Whether the bot may post in a channel. False only if it is known to be refused."""
        return True

    async def post(self, due: DuePost, reply: Reply) -> Delivery:
        """Send a reply, unless it has been tried before and is in the channel already."""
        return "refused"

    async def votes(self, table: Table) -> list[int] | None:
        """The votes for each answer of a table's poll. None if they cannot be read."""
        return None

    async def end_poll(self, table: Table) -> None:
        """Close its poll, if that can be done."""

    async def schedule(self, server: str, outing: Outing) -> str:
        """Make an event, and return its id."""
        raise ForkcastError(tr("Events are made on Discord only."))

    async def unschedule(self, server: str, event: str) -> bool:
        """Remove an event. False if it may still be there."""
        return False
