"""Who is at a table, and what it may use of each of them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime

from bot.core.context import Context
from bot.core.replies import Listing
from bot.views import wording
from bot.views.diary import short_day
from bot.views.listings import figures
from engine.core.errors import ForkcastError
from engine.core.members import Member
from engine.core.tables import Seat, Table
from engine.recommender.crowd import Verdict
from engine.recommender.together.broad_taste import broad_taste
from engine.recommender.together.group import Diner, Shortlisted
from engine.recommender.worker import compute
from engine.search.hours import clock

_NOW_SECONDS = 300


def new_table(context: Context, token: str) -> Table:
    """A table is known by its token and its place, so no button reaches another server's."""
    request = context.request
    where = context.member.id if is_alone(context) else request.server or request.channel
    channel = request.channel if request.server and not request.private else ""
    return Table(f"{where}:{token}", request.server, channel, context.seconds)


async def new_seat(context: Context) -> Seat:
    """A seat with the member's taste as it is now, so that no later rating moves the table."""
    taste = await compute(broad_taste, context.profile, await context.profile_of(Member("")))
    return Seat(context.member.id, context.request.member.name, taste=taste)


def is_alone(context: Context) -> bool:
    """Whether this is a direct message, where nobody else can join."""
    return not (context.request.server or context.request.visiting)


async def load_table(context: Context, token: str) -> Table:
    """The table with this token. One that has lapsed is loaded as new, with nobody at it."""
    blank = new_table(context, token)
    table = await context.store.tables.table(blank.key) or blank
    if table.called_off:
        raise ForkcastError(
            f"That table was called off. Open another with {context.spell('pick')}."
        )
    return table


@asynccontextmanager
async def turn_at(context: Context, token: str) -> AsyncIterator[Table]:
    """Hold a table for a member who sits at it, so that nobody else decides meanwhile."""
    async with context.services.table_turns.lock(new_table(context, token).key):
        table = await load_table(context, token)
        if not table.seats_member(context.member.id):
            raise ForkcastError("Join the table first.")
        yield table


def nicknames(seats: Sequence[Seat]) -> list[str]:
    return [wording.clip(seat.nickname, 20) for seat in seats]


def title_of(table: Table) -> str:
    return f"Table for {len(table.seats)}" if table.seats else "An open table"


def company(table: Table) -> list[str]:
    """Who is coming, who is invited, and where they are going."""
    seated = ", ".join(nicknames(table.seats))
    notes = [f"At the table: {seated}." if seated else "Tap Join to come."]
    if table.invited:
        notes.append(f"Invited: {', '.join(nicknames(table.invited))}.")
    if table.winner:
        notes.append(f"Going to {table.winner.name}.")
    return notes


async def diners_at(context: Context, table: Table) -> list[Diner]:
    """The diners at a table, or one stranger if there is nobody."""
    if is_alone(context):
        return [Diner.sharer(context.profile)]
    server, stranger = context.request.server, await context.profile_of(Member(""))
    met = [await context.store.meet(seat.member, server) for seat in table.seats]
    sharing = [member.id for member, seen in met if server and seen.sharing]
    departed = await context.departed(sharing) if sharing else set()
    diners = [
        Diner.sharer(await context.profile_of(member))
        if member.id in sharing and member.id not in departed
        else Diner.private(seat.taste, member.preferences, stranger)
        for seat, (member, _) in zip(table.seats, met, strict=True)
    ]
    return diners or [Diner.sharer(stranger)]


def table_listing(
    context: Context,
    table: Table,
    choice: Shortlisted,
    lines: list[str],
    members: Verdict | None = None,
) -> Listing:
    """A place with the lowest prediction at the table, then `lines`, then each prediction."""
    entry, place = choice.entry, choice.entry.place
    pairs = zip(nicknames(table.seats), choice.predicted, strict=False)
    each = " · ".join(f"{name} {stars:.1f}" for name, stars in pairs)
    return Listing(
        id=place.id,
        name=place.name,
        predicted=entry.predicted,
        average=place.average,
        figures=figures(context, entry, members, "lowest" if table.seats else "anyone"),
        lines=tuple(filter(None, [*lines, each])),
    )


def meal_time(at: datetime, now: datetime) -> str:
    """Such as "now", "today at noon" or "Friday 8 Jan at 7 pm", on the clock of `at`."""
    if abs((at - now).total_seconds()) < _NOW_SECONDS:
        return "now"
    today = now.astimezone(at.tzinfo).date()
    days = {0: "today", 1: "tomorrow"}
    day = days.get((at.date() - today).days) or f"{at:%A} {short_day(at.date(), today)}"
    return f"{day} at {clock(at.hour * 60 + at.minute)}"
