"""`!weekly`: a table that opens in a channel every week."""

from datetime import UTC, datetime

from bot.commands.tables.seats import meal_time
from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command, Option
from engine.core.errors import ForkcastError
from engine.core.tables import DuePost, Weekly
from engine.reading.searches import Search, read_table_search
from engine.reading.times import read_weekly
from engine.recommender.worker import compute
from engine.search.hours import DAYS, clock
from engine.search.results import Asker

USAGE = "fridays at 11:30 thai"
_STOP = ("off", "stop", "cancel", "clear", "none")


def read_schedule(text: str, now: datetime, zone: str) -> Weekly:
    """`now` is on the clock of `zone`."""
    if (weekly := read_weekly(text, now)) is None:
        raise ForkcastError(
            f"Nothing changed. Give a day and a time, and a search if you like: {USAGE}"
        )
    weekday, minute, query = weekly
    return Weekly(weekday, minute, zone, query)


async def weekly(context: Context, schedule: str = "") -> Reply:
    request, posts = context.request, context.store.posts
    if request.server is None or not request.channel:
        raise ForkcastError("That sets up a server, so send it in one of its channels.")
    if schedule.lower() in _STOP:
        had = await posts.weekly(request.server)
        await posts.stop_weekly(request.server)
        return Reply("The weekly table is stopped" if had else "This server has no weekly table")
    if schedule:
        await _start(context, request.server, schedule)
    if (standing := await posts.weekly(request.server)) is None:
        hint = f"Start one in the channel that it is for: {context.spell('weekly')} {USAGE}"
        return Reply("This server has no weekly table", notes=(hint,))
    plan, post = standing
    first = datetime.fromtimestamp(post.due_at, UTC).astimezone(plan.clock)
    where = "this channel" if post.channel == request.channel else "the channel where it was set"
    notes = [f"The next opens {meal_time(first, context.now)}, in {where}."]
    notes += [f"Its search: {plan.query}"] if plan.query else []
    notes.append(f"Time zone: {plan.zone or first.tzname()}")
    return Reply(
        f"A table opens on {DAYS[plan.weekday]}s at {clock(plan.minute)}",
        notes=tuple(notes),
        controls=((context.action("Stop it", "weekly", "off", in_place=True, style="danger"),),),
    )


async def _start(context: Context, server: str, schedule: str) -> None:
    area, channel = context.server.area, context.request.channel
    if area is None and len(context.view.catalogue.metros) > 1:
        raise ForkcastError(
            f"I need this server's time zone. Send {context.spell('setup')} and its town first."
        )
    if not context.services.channels.may_post(server, channel):
        raise ForkcastError("I may not post here. Give me View Channel and Send Messages first.")
    zone = context.recommender.loaded.metros.zone(area.metro if area else None)
    plan = read_schedule(schedule, context.now.astimezone(zone), zone.key if zone else "")
    due_at = plan.next_after(context.seconds)
    # A search that finds nothing is better refused now than posted every week.
    asker = Asker(context.view, datetime.fromtimestamp(due_at, UTC), area=area, private=False)
    query, _ = await compute(read_table_search, context.finder.scope(asker), Search(plan.query))
    found = await compute(context.finder.find, query, asker, False)
    if not len(found.rows):
        raise ForkcastError(
            f"Nothing changed: “{plan.query[:60]}” would find no place. {' '.join(found.notes)}"
        )
    await context.store.posts.start_weekly(plan, DuePost("weekly", server, server, channel, due_at))


COMMANDS = (
    Command(
        "weekly",
        weekly,
        "Open a table in this channel every week",
        USAGE,
        (Option("schedule", "A day, a time and any search: fridays at 11:30 thai; or: off"),),
        access="manager",
        cost=2,
    ),
)
