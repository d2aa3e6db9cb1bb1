"""What is kept about a table, from its opening to the question after its meal."""

from datetime import datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

import msgspec

from engine.core.members import Snapshot
from engine.language import translation

SEATS = 20


class BroadTaste(msgspec.Struct, frozen=True, omit_defaults=True):
    """How many stars above a stranger someone rates. It is stored as JSON, so rename no field."""

    usual: float = 0.0
    cuisines: dict[str, float] = {}
    """In place of `usual`, for these."""


class Seat(msgspec.Struct, frozen=True, gc=False):
    member: str
    nickname: str
    joined: bool = True
    """If not, they have only been invited."""
    predicted: float | None = None
    """Their prediction for the winner, from before the meal."""
    taste: BroadTaste = msgspec.field(default_factory=BroadTaste)
    """As it was when they joined. Unless they share, their predictions come from this alone."""


class Table(msgspec.Struct, frozen=True):
    key: str
    """Where it is, a colon, and the token that its buttons carry."""
    server: str | None
    channel: str
    """Where the bot may post about it; empty if nowhere."""
    opened_at: int
    metro: str = ""
    """That of its opener's home when they opened it."""
    vetoed: tuple[str, ...] = ()
    """The ids of the places that are off its list."""
    ballot: tuple[Snapshot, ...] = ()
    poll: str = ""
    """The id of the message whose poll is running."""
    winner: Snapshot | None = None
    meal_at: int = 0
    event: str = ""
    """The id of its entry in the server's calendar."""
    asked: bool = False
    """The diners have been asked how it was."""
    mark: str = ""
    """Once it has been changed, a checksum of its search. `meal_at` then overrules that search."""
    called_off: bool = False
    language: str = msgspec.field(default_factory=translation.language)
    """The one in which it was opened."""
    seats: tuple[Seat, ...] = ()
    """Of those who have joined, the earliest first."""
    invited: tuple[Seat, ...] = ()

    @property
    def token(self) -> str:
        return self.key.rpartition(":")[2]

    def seats_member(self, member: str) -> bool:
        return any(seat.member == member for seat in self.seats)


class Weekly(msgspec.Struct, frozen=True, omit_defaults=True):
    """A table that opens every week. It is stored as JSON, so rename no field."""

    weekday: int
    """0 is Monday."""
    minute: int
    """Of the day."""
    zone: str
    """An IANA name; empty for the operator's own."""
    query: str = ""
    language: str = msgspec.field(default_factory=translation.language)
    """The one in which it was set."""

    @property
    def clock(self) -> ZoneInfo | None:
        return ZoneInfo(self.zone) if self.zone else None

    def next_after(self, seconds: int) -> int:
        """The Unix time at which it next opens, by the wall clock whatever the season."""
        today = datetime.fromtimestamp(seconds, self.clock).date()
        day = today + timedelta((self.weekday - today.weekday()) % 7)
        hour = time(*divmod(self.minute, 60))
        times = (datetime.combine(each, hour, self.clock) for each in (day, day + timedelta(7)))
        return next(at for moment in times if (at := int(moment.timestamp())) > seconds)


class DuePost(msgspec.Struct, frozen=True):
    """A message that the bot owes a channel."""

    kind: Literal["result", "question", "weekly"]
    subject: str
    """The table's key or, for a weekly table, the server."""
    server: str
    channel: str
    due_at: int
    tried_at: int | None = None
    """Set before it is first sent: from then on it may be in the channel already."""
