"""Who is at a table, and what it may use of each of them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime

from bot.core.context import Context
from bot.core.replies import Listing
from bot.core.requests import Person
from bot.views import wording
from bot.views.diary import short_day
from bot.views.listings import listing_of
from bot.views.rows import Footing, figures, liked_by, prediction
from engine.core.errors import ForkcastError
from engine.core.members import Member
from engine.core.tables import Seat, Table
from engine.language.formats import weekday
from engine.language.translation import tr, trc
from engine.reading.needs import joined
from engine.recommender.crowd import Verdict
from engine.recommender.together.broad_taste import broad_taste
from engine.recommender.together.group import Diner, Shortlisted
from engine.recommender.worker import compute
from engine.search.filters.exclusions import advice
from engine.search.hours import When, clock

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
            tr("That table was called off. Open another with {pick}.", pick=context.spell("pick"))
        )
    return table


@asynccontextmanager
async def turn_at(context: Context, token: str) -> AsyncIterator[Table]:
    """Hold a table for a member who sits at it, so that nobody else decides meanwhile."""
    async with context.services.table_turns.lock(new_table(context, token).key):
        table = await load_table(context, token)
        if not table.seats_member(context.member.id):
            raise ForkcastError(tr("Join the table first."))
        yield table


def nicknames(seats: Sequence[Seat]) -> list[str]:
    return [wording.clip(seat.nickname, 20) for seat in seats]


def title_of(table: Table) -> str:
    # Translators: {count} is a number of people.
    return tr("Table for {count}", count=len(table.seats)) if table.seats else tr("An open table")


def company(table: Table) -> list[str]:
    """Who is coming, who is invited, and where they are going."""
    seated = ", ".join(nicknames(table.seats))
    notes = [tr("At the table: {members}.", members=seated) if seated else tr("Tap Join to come.")]
    if table.invited:
        notes.append(tr("Invited: {members}.", members=", ".join(nicknames(table.invited))))
    if table.winner:
        notes.append(tr("Going to {place}.", place=table.winner.name))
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
    when: When | None = None,
) -> Listing:
    """A place with the lowest prediction at the table, `lines`, and each one's if they differ."""
    entry = choice.entry
    stands: Footing = "real"
    if not context.recommender.has_crowd(context.view, entry.row):
        stands = "guess" if choice.personal else "none"
    names, stars = nicknames(table.seats), [wording.tenths(each) for each in choice.predicted]
    whose = names[0] if names else trc("whose predicted stars", "anyone")
    whose = trc("whose predicted stars", "all") if names[1:] else whose
    if len(set(stars)) > 1:
        pairs = zip(names, stars, strict=False)
        whose = trc("whose predicted stars", "lowest")
        lines = [*lines, " · ".join(f"{name} {each}" for name, each in pairs)]
    numbers = figures(context, entry, prediction(entry, stands, whose), members, when=when)
    return listing_of(entry, numbers, [*lines, liked_by(members)], stands != "real")


def table_advice(context: Context, table: Table, diners: Sequence[Diner]) -> str:
    """To ask the restaurant, if anyone's allergy or diet applies. It names only those told here."""
    showing, recents = context.services.tables.showing(table.key), context.services.recents
    needs = showing.needs if showing else ()
    for seat in table.seats if context.request.channel else ():
        theirs = replace(context.request, member=Person(seat.member, seat.nickname))
        needs = joined(needs, recents.held(theirs).seen)
    # After a restart, what the table's search kept to is no longer known.
    unnamed = showing is None or any(diner.needs.diets for diner in diners)
    return advice(needs) or tr("With an allergy or a diet, ask the restaurant first.") * unnamed


def meal_time(at: datetime, now: datetime) -> str:
    """Such as "now", "today at noon" or "Friday 8 Jan at 7 pm", on the clock of `at`."""
    if abs((at - now).total_seconds()) < _NOW_SECONDS:
        return tr("now")
    today = now.astimezone(at.tzinfo).date()
    time = clock(at.hour * 60 + at.minute)
    match (at.date() - today).days:
        case 0:
            return tr("today at {time}", time=time)
        case 1:
            return tr("tomorrow at {time}", time=time)
    return tr(
        "{weekday} {day} at {time}",
        weekday=weekday(at.weekday()),
        day=short_day(at.date(), today),
        time=time,
    )
