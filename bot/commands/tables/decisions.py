"""Naming a table's winner, by a vote or by a tap."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import msgspec

from bot.commands.tables.seats import diners_at, meal_time, table_advice, table_listing, turn_at
from bot.core.channels import Outing
from bot.core.context import Context
from bot.core.replies import Menu, Poll, Reply
from bot.core.spec import Step
from bot.views import wording
from bot.views.listings import place_choice
from engine.core.errors import ForkcastError
from engine.core.members import Snapshot
from engine.core.places import Place
from engine.core.tables import DuePost, Table
from engine.language.translation import number, term, tr, trn
from engine.recommender.together.group import Diner, Shortlisted, choice_of
from engine.recommender.together.mealtime import local_time
from engine.recommender.worker import compute
from engine.search.hours import is_open

VOTE_HOURS = 1
MEAL_SECONDS = 2 * 3600
"""From the start of a meal to the question about it."""
_COUNTING_SECONDS = 30
"""Discord finishes counting a little after a poll has closed."""
_EVENT_NOTICE = timedelta(minutes=5)
"""An event must start in the future."""
_ANSWER_WIDTH, _NAME_WIDTH = 55, 30


def winner_menu(context: Context, token: str, rows: Sequence[int], at: datetime) -> Menu:
    choices = (place_choice(context, row, "meal-go", token, int(at.timestamp())) for row in rows)
    return Menu(tr("Go to this one"), tuple(choices))


def answers(places: Sequence[Place]) -> tuple[str, ...]:
    """Numbered as on the table, with a cuisine or, between namesakes, an address."""
    names = [wording.clip(place.name, _NAME_WIDTH) for place in places]
    repeats, lines = Counter(names), []
    for rank, (name, place) in enumerate(zip(names, places, strict=True), 1):
        detail = wording.where(place) if repeats[name] > 1 else term(next(iter(place.cuisines), ""))
        line = " · ".join(filter(None, [f"{rank}. {name}", detail]))
        lines.append(wording.clip(line, _ANSWER_WIDTH))
    return tuple(lines)


async def start_vote(context: Context, table: Table, rows: Sequence[int], at: datetime) -> Reply:
    tables, turns = context.store.tables, context.services.table_turns
    if table.winner:
        raise ForkcastError(
            tr("You are going to {place}. Call that off to vote again.", place=table.winner.name)
        )
    if table.poll or table.key in turns.just_polled:
        raise ForkcastError(tr("This table's poll is running already."))
    if len(rows) < 2:
        raise ForkcastError(tr("A poll needs at least two places on the shortlist."))
    places = [context.view.place(row) for row in rows]
    await tables.set_ballot(
        table.key, [Snapshot.of(place) for place in places], int(at.timestamp())
    )
    turns.just_polled[table.key] = True

    async def posted(message: str) -> None:
        if not (table.server and table.channel):
            return
        ends = context.seconds + 3600 * VOTE_HOURS + _COUNTING_SECONDS
        async with turns.lock(table.key):
            since = await tables.table(table.key) or table
            if since.winner or since.poll or since.called_off:  # It was overtaken on its way.
                await context.services.channels.end_poll(
                    msgspec.structs.replace(table, poll=message)
                )
            else:
                result = DuePost("result", table.key, table.server, table.channel, ends)
                await tables.start_poll(result, message)
            turns.just_polled.pop(table.key, None)

    counted = table.channel and context.services.channels.has_polls
    ending = [(context.action(tr("End the vote"), "meal-count", table.token),)] if counted else []
    return Reply(
        tr("Time to vote"),
        notes=(tr("I name the winner when it ends, in an hour or sooner."),) if counted else (),
        controls=(winner_menu(context, table.token, rows, at), *ending),
        poll=Poll(tr("Where shall we eat?"), answers(places), VOTE_HOURS, posted),
    )


async def end_vote(context: Context, token: str) -> Reply:
    async with turn_at(context, token) as table:
        if not table.poll:
            raise ForkcastError(tr("No vote is running. Pick the place from the menu."))
        if (reply := await count_votes(context, table, announced=False)) is None:
            raise ForkcastError(
                tr("I can see no votes yet. Vote, or pick the place from the menu.")
            )
        await context.services.channels.end_poll(table)
        return reply


async def count_votes(context: Context, table: Table, announced: bool) -> Reply | None:
    """Make the place with most votes the winner. A tie goes to the one higher on the shortlist."""
    votes = await context.services.channels.votes(table) or []
    linked = zip(map(context.profile.row_of, table.ballot), votes, strict=False)
    counts = {row: count for row, count in linked if row is not None and count}
    if not counts:
        return None
    row = max(counts, key=lambda row: counts[row])
    won = number(counts[row])
    # Translators: "It" is a place. {won} is its number of votes.
    how = trn(
        "It won with {won} of {count} vote.",
        "It won with {won} of {count} votes.",
        sum(votes),
        won=won,
    )
    if list(counts.values()).count(counts[row]) > 1:
        how = trn(
            "It tied on {count} vote, and suits the table best.",
            "It tied on {count} votes, and suits the table best.",
            counts[row],
        )
    return await _settle(context, table, row, table.meal_at, how, announced)


def undecided(context: Context, table: Table) -> Reply | None:
    """What is posted when a poll ends with no winner. None if its places are all gone."""
    if not (rows := [row for row in map(context.profile.row_of, table.ballot) if row is not None]):
        return None
    first = place_choice(context, rows[0], "meal-go", table.token, table.meal_at)
    return Reply(
        tr("The poll is over, and I counted no votes"),
        notes=(tr("Anyone at the table can still choose."),),
        controls=(
            (
                replace(
                    first, label=tr("Go to {place}", place=first.label), style="primary", detail=""
                ),
            ),
            winner_menu(context, table.token, rows, datetime.fromtimestamp(table.meal_at, UTC)),
        ),
    )


async def go(context: Context, token: str, at: int, place: str) -> Reply:
    async with turn_at(context, token) as table:
        _refuse_if_eaten(table)
        row = context.row(place)
        if table.winner and context.profile.row_of(table.winner) == row:
            raise ForkcastError(tr("{place} is the winner already.", place=table.winner.name))
        chooser = context.services.table_turns.just_chose.get(table.key)
        if table.winner and chooser not in (None, context.member.id):
            raise ForkcastError(
                tr(
                    "{place} has just been chosen. To go elsewhere, call that off first.",
                    place=table.winner.name,
                )
            )
        how = tr("{member} chose it.", member=wording.clip(context.request.member.name, 20))
        at = table.meal_at if table.mark else at  # The button may be older than a change.
        reply = await _settle(context, table, row, at, how, announced=False)
        if table.poll:
            await context.services.channels.end_poll(table)
        return reply


async def move_meal(context: Context, table: Table) -> Reply:
    """Keep a table's winner, at the new time that `table` has."""
    _refuse_if_eaten(table)
    row = winner_row(context, table)
    place = context.view.place(row)
    if is_open(place, starts_at(table, place)) is False:
        raise ForkcastError(
            tr("{place} is shut then, so the time stays. Try another time.", place=place.name)
        )
    await context.store.tables.change(table)
    how = tr("{member} changed the time.", member=wording.clip(context.request.member.name, 20))
    return await _settle(context, table, row, table.meal_at, how, announced=False)


async def _settle(
    context: Context, table: Table, row: int, at: int, how: str, announced: bool
) -> Reply:
    winner, at = Snapshot.of(context.view.place(row)), max(at, context.seconds)
    chosen = msgspec.structs.replace(table, winner=winner, meal_at=at)
    diners = await diners_at(context, table)
    choice, question = await compute(choice_of, row, diners), None
    if table.server and table.channel:
        question = DuePost("question", table.key, table.server, table.channel, at + MEAL_SECONDS)
    predicted = {s.member: stars for s, stars in zip(table.seats, choice.predicted, strict=False)}
    await context.store.tables.choose(chosen, predicted, question, announced)
    context.services.table_turns.just_chose[table.key] = context.member.id
    reply = _announcement(context, chosen, choice, how, diners)
    return replace(reply, notes=(*reply.notes, *await _drop_event(context, table)))


async def show_winner(context: Context, table: Table) -> Reply:
    diners = await diners_at(context, table)
    choice = await compute(choice_of, winner_row(context, table), diners)
    return _announcement(context, table, choice, tr("It won the vote."), diners)


def _announcement(
    context: Context, table: Table, choice: Shortlisted, how: str, diners: Sequence[Diner]
) -> Reply:
    place = choice.entry.place
    listing = table_listing(context, table, choice, [wording.where(place)])
    buttons = [context.action(tr("We've eaten"), "meal-ask", table.token)]
    if table.channel and context.services.channels.has_calendar:
        buttons.append(context.action(tr("Make it an event"), "meal-event", table.token))
    buttons.append(context.action(tr("Call it off"), "meal-off", table.token, style="danger"))
    notes = [how, tr("For {when}.", when=meal_time(starts_at(table, place), context.now))]
    notes += [tr("I will ask here how it was.")] if table.channel else []
    return Reply(
        tr("We're going to {place}", place=place.name),
        notes=tuple(filter(None, [" ".join(notes), table_advice(context, table, diners)])),
        places=(replace(listing, link=wording.map_link(place)),),
        footer=wording.footer(context),
        controls=(tuple(buttons),),
        public=True,
    )


def winner_row(context: Context, table: Table) -> int:
    if table.winner is None:
        raise ForkcastError(
            tr(
                "That meal is off, or has lapsed. To log a visit, use {went} NAME 4.",
                went=context.spell("went"),
            )
        )
    if (row := context.profile.row_of(table.winner)) is None:
        raise ForkcastError(tr("{place} is no longer among my places.", place=table.winner.name))
    return row


def starts_at(table: Table, place: Place) -> datetime:
    return local_time(datetime.fromtimestamp(table.meal_at, UTC), place)


def _refuse_if_eaten(table: Table) -> None:
    if table.asked:
        raise ForkcastError(tr("That meal is over. Open a new table for the next one."))


async def make_event(context: Context, token: str) -> Reply:
    async with turn_at(context, token) as table:
        _refuse_if_eaten(table)
        place = context.view.place(winner_row(context, table))
        if table.event or table.server is None:
            raise ForkcastError(tr("It is among this server's events already."))
        starts = max(starts_at(table, place), local_time(context.now + _EVENT_NOTICE, place))
        ends = starts + timedelta(seconds=MEAL_SECONDS)
        outing = Outing(place.name, wording.where(place), wording.map_link(place), starts, ends)
        event = await context.services.channels.schedule(table.server, outing)
        await context.store.tables.set_event(table.key, event)
        return Reply(tr("{place} is among this server's events", place=place.name), public=True)


async def call_off(context: Context, token: str) -> Reply:
    async with turn_at(context, token) as table:
        _refuse_if_eaten(table)
        name = context.view.place(winner_row(context, table)).name
        await context.store.tables.choose(
            msgspec.structs.replace(table, winner=None), {}, None, False
        )
        notes = (
            tr("The table is still open, to choose another."),
            *await _drop_event(context, table),
        )
        # Translators: the meal there is called off.
        return Reply(tr("{place} is off", place=name), notes=notes, replaces="shared")


async def close_table(context: Context, token: str) -> Reply:
    async with turn_at(context, token) as table:
        _refuse_if_eaten(table)
        await context.store.tables.call_off(table.key)
        if table.poll:
            await context.services.channels.end_poll(table)
        who = wording.clip(context.request.member.name, 20)
        note = tr(
            "{member} called it off. Open another with {pick}.",
            member=who,
            pick=context.spell("pick"),
        )
        notes = (note, *await _drop_event(context, table))
        return Reply(tr("The table is called off"), notes=notes, replaces="shared")


async def _drop_event(context: Context, table: Table) -> tuple[str, ...]:
    """Remove the event of a winner that no longer stands, if it has one, and say how that went."""
    if not (table.server and table.event and table.winner):
        return ()
    if await context.services.channels.unschedule(table.server, table.event):
        return (tr("The event at {place} is cancelled.", place=table.winner.name),)
    return (
        tr(
            "I could not remove the event at {place}: cancel it in the server's list.",
            place=table.winner.name,
        ),
    )


STEPS = (
    Step("meal-go", go),
    Step("meal-count", end_vote, cost=2),
    Step("meal-event", make_event, cost=2),
    Step("meal-off", call_off),
    Step("meal-close", close_table),
)
