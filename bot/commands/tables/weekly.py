"""`!weekly`: a table that opens in a channel every week."""

from datetime import UTC, datetime

from bot.commands.tables.seats import meal_time
from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Command, Option
from engine.core.errors import ForkcastError
from engine.core.tables import DuePost, Weekly
from engine.language.formats import weekday
from engine.language.translation import mark, tr
from engine.reading.searches import Search, read_table_search
from engine.reading.times import read_weekly
from engine.recommender.worker import compute
from engine.search.hours import clock
from engine.search.results import Asker

# Translators: the bot must be able to read the example.
USAGE = mark("fridays at 11:30 thai")
_STOP = ("off", "stop", "cancel", "clear", "none")


def read_schedule(text: str, now: datetime, zone: str) -> Weekly:
    """`now` is on the clock of `zone`."""
    if (weekly := read_weekly(text, now)) is None:
        raise ForkcastError(
            tr(
                "Nothing changed. Give a day and a time, and a search if you like: {usage}",
                usage=tr(USAGE),
            )
        )
    day, minute, query = weekly
    return Weekly(day, minute, zone, query)


async def weekly(context: Context, schedule: str = "") -> Reply:
    request, posts = context.request, context.store.posts
    if request.server is None or not request.channel:
        raise ForkcastError(tr("That sets up a server, so send it in one of its channels."))
    if schedule.lower() in _STOP:
        had = await posts.weekly(request.server)
        await posts.stop_weekly(request.server)
        return Reply(
            tr("The weekly table is stopped") if had else tr("This server has no weekly table")
        )
    if schedule:
        await _start(context, request.server, schedule)
    if (standing := await posts.weekly(request.server)) is None:
        hint = tr(
            "Start one in the channel that it is for: {weekly} {usage}",
            weekly=context.spell("weekly"),
            usage=tr(USAGE),
        )
        return Reply(tr("This server has no weekly table"), notes=(hint,))
    plan, post = standing
    first = datetime.fromtimestamp(post.due_at, UTC).astimezone(plan.clock)
    when = meal_time(first, context.now)
    notes = [
        # Translators: {when} is "now", "today at noon" or "Friday 8 Jan at 7 pm".
        tr("The next opens {when}, in this channel.", when=when)
        if post.channel == request.channel
        else tr("The next opens {when}, in the channel where it was set.", when=when)
    ]
    notes += [tr("Its search: {search}", search=plan.query)] if plan.query else []
    notes.append(tr("Time zone: {zone}", zone=plan.zone or first.tzname()))
    return Reply(
        # Translators: {weekday} is singular, so "every {weekday}" will do.
        tr(
            "A table opens on {weekday}s at {time}",
            weekday=weekday(plan.weekday),
            time=clock(plan.minute),
        ),
        notes=tuple(notes),
        controls=(
            # Translators: a button. "It" is the weekly table.
            (context.action(tr("Stop it"), "weekly", "off", in_place=True, style="danger"),),
        ),
    )


async def _start(context: Context, server: str, schedule: str) -> None:
    area, channel = context.server.area, context.request.channel
    if area is None and len(context.view.catalogue.metros) > 1:
        raise ForkcastError(
            tr(
                "I need this server's time zone. Send {setup} and its town first.",
                setup=context.spell("setup"),
            )
        )
    if not context.services.channels.may_post(server, channel):
        raise ForkcastError(
            tr("I may not post here. Give me View Channel and Send Messages first.")
        )
    zone = context.recommender.loaded.metros.zone(area.metro if area else None)
    plan = read_schedule(schedule, context.now.astimezone(zone), zone.key if zone else "")
    due_at = plan.next_after(context.seconds)
    # A search that finds nothing is better refused now than posted every week.
    asker = Asker(context.view, datetime.fromtimestamp(due_at, UTC), area=area, private=False)
    query, _ = await compute(read_table_search, context.finder.scope(asker), Search(plan.query))
    found = await compute(context.finder.find, query, asker, False)
    if not len(found.rows):
        raise ForkcastError(
            # Translators: {reasons} is whole sentences.
            tr(
                "Nothing changed: “{search}” would find no place. {reasons}",
                search=plan.query[:60],
                reasons=" ".join(found.notes),
            )
        )
    await context.store.posts.start_weekly(plan, DuePost("weekly", server, server, channel, due_at))


COMMANDS = (
    Command(
        "weekly",
        weekly,
        mark("Open a table in this channel every week"),
        USAGE,
        # Translators: the bot must be able to read the example. Keep "off".
        (Option("schedule", mark("A day, a time and any search: fridays at 11:30 thai; or: off")),),
        access="manager",
        cost=2,
    ),
)
