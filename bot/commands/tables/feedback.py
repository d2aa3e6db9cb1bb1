"""Asking a table how its meal was, and showing what the sharing diners answered."""

from dataclasses import replace
from datetime import date
from statistics import fmean

import msgspec

from bot.commands.tables.decisions import starts_at, winner_row
from bot.commands.tables.seats import load_table, new_seat, nicknames, turn_at
from bot.core.context import Context
from bot.core.replies import Recorded, Reply, Section
from bot.core.spec import Step
from bot.views import wording
from bot.views.diary import note_button, short_day
from bot.views.listings import lone_listing
from engine.core.tables import Table
from engine.language.translation import number, tr
from engine.recommender.worker import compute


async def eaten(context: Context, token: str) -> Reply:
    """Ask now, in place of the question that would have come later."""
    async with turn_at(context, token) as table:
        reply = await question(context, table)
        if table.asked:
            return replace(reply, private=bool(context.request.channel))
        await context.store.tables.set_asked(table.key, early=True)
        return reply


async def question(context: Context, table: Table) -> Reply:
    row = winner_row(context, table)
    stars = (context.action(wording.stars(n), "meal-star", table.token, n) for n in range(1, 6))
    shown = tr("Only those who share their ratings here are shown.") if table.server else ""
    ask = (
        tr(
            "{members}: tap your stars to put it in your diary.",
            members=", ".join(nicknames(table.seats)),
        )
        if table.seats
        else tr("Tap your stars to put it in your diary.")
    )
    return Reply(
        tr("How was {place}?", place=context.view.place(row).name),
        notes=(f"{ask} {shown}".strip(),),
        sections=await _verdicts(context, table, row),
        controls=(tuple(stars), (note_button(context, row),)),
        public=True,
    )


async def answer(context: Context, token: str, stars: float) -> Reply:
    """Record a diner's stars. Anyone who came may answer, and a second answer replaces a first."""
    table, member = await load_table(context, token), context.member.id
    row = winner_row(context, table)
    place, day = context.view.place(row), _day(context, table, row)
    shares = context.request.server is not None and context.server.sharing
    if shares and not table.seats_member(member):
        predicted = await compute(context.profile.predict, row)
        seat = msgspec.structs.replace(await new_seat(context), predicted=predicted)
        await context.store.tables.sit(table, [seat], context.seconds)
        table = await load_table(context, token)
    written = await context.diarist.add_visit(row, day, stars, once=True)
    recorded = Recorded(place.id, stars) if written.rated else None
    if shares and table.seats_member(member):
        reply = await question(context, table)
        return replace(reply, recorded=recorded, public=False, replaces="shared")
    context = await context.in_private().reload()
    return Reply(
        tr(
            "Saved: {stars} for {place}, {day}",
            stars=wording.stars(stars),
            place=place.name,
            day=short_day(day, context.today),
        ),
        notes=(tr("Only you see it. To change it, tap other stars under the question."),),
        places=(await lone_listing(context, row),),
        footer=wording.footer(context),
        controls=((note_button(context, row), context.action(tr("My diary"), "diary")),),
        recorded=recorded,
        private=True,
    )


def _day(context: Context, table: Table, row: int) -> date:
    """The day of the meal, which is today if they ate before its time."""
    starts = starts_at(table, context.view.place(row))
    return min(starts, context.now.astimezone(starts.tzinfo)).date()


async def _verdicts(context: Context, table: Table, row: int) -> tuple[Section, ...]:
    place, day = context.view.place(row), _day(context, table, row)
    scores = await context.store.tables.shared_scores(table, place.id, day)
    departed = await context.departed(scores) if scores else set()
    seats = [s for s in table.seats if s.member in scores and s.member not in departed]
    if not seats:
        return ()
    lines = (
        f"{wording.clip(seat.nickname, 20)} {wording.stars(scores[seat.member])}"
        + (
            " · " + tr("predicted {predicted}", predicted=wording.tenths(seat.predicted))
            if seat.predicted
            else ""
        )
        for seat in seats
    )
    stars = number(fmean(scores[seat.member] for seat in seats), ".1f")
    heading = tr("You gave it {stars} ★", stars=stars)
    if predictions := [seat.predicted for seat in seats if seat.predicted]:
        heading = tr(
            "You gave it {stars} ★, and I predicted {predicted}",
            stars=stars,
            predicted=number(fmean(predictions), ".1f"),
        )
    return (Section(heading, tuple(lines)),)


STEPS = (Step("meal-ask", eaten), Step("meal-star", answer))
