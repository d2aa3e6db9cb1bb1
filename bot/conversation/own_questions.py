"""Answers from the member's own diary and ratings. The first line holds the answer."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.commands.diary.pages import answer_from_diary, empty_diary
from bot.commands.find import find
from bot.commands.ratings import ranked
from bot.conversation.calls import Call, Turn, build, say, typed, which
from bot.core.context import Context
from bot.core.replies import Reply
from bot.views import wording
from bot.views.card import card
from bot.views.diary import few, own_diary, short_day
from engine.language.translation import number, tr, trn
from engine.reading.acts.own_questions import OwnQuestion
from engine.reading.searches import Search
from engine.reading.wishes import pack
from engine.recommender.diary.timeline import Logged
from engine.search.filters.exclusions import need_as_wish
from engine.search.query import Clause, Unrated
from engine.search.results import Named

_MOST_LEFT_OUT = 200


def own_question(turn: Turn) -> Call:
    asked = turn.message.own_question
    assert asked is not None
    if asked.kind in ("hidden", "home"):
        return typed("prefs")
    if asked.kind == "needs":
        return _needs(turn.context).in_private()
    if asked.place and (not asked.place.rows or asked.place.grade == "loose"):
        return which(replace(asked.place, rows=()), "rate").in_private()

    async def reply(context: Context) -> Reply:
        if asked.kind in ("best", "worst"):
            return await ranked(
                context, 0, asked.only, worst=asked.kind == "worst", count=asked.count
            )
        if asked.kind == "untried":
            return await _untried(context, turn.recent.search, asked.only)
        if asked.place:
            return await _of_a_place(context, asked, asked.place)
        return await answer_from_diary(
            context, 0, asked.only, lambda found, what: _answer(context, asked.kind, found, what)
        )

    return build(reply).in_private()


def _needs(context: Context) -> Call:
    labels = dict.fromkeys(map(need_as_wish, context.all_needs))
    if not labels:
        return say(
            tr("I know of no allergy or diet of yours"),
            tr("Tell me of any, and I will keep to it."),
        )
    lasting = tr(
        "What you tell me lapses after a quiet day. {command} stores a diet.",
        command=context.spell("prefs"),
    )
    return say(tr("I am keeping to: {needs}", needs=", ".join(labels)), lasting)


async def _untried(context: Context, last: Search | None, only: str) -> Reply:
    """A search without the places that they rated, or logged a visit to."""
    search = Search(only) if only else last or Search()
    visited = (each.key for each in reversed(await own_diary(context)) if each.entry.went)
    rows = (row for row in visited if isinstance(row, int) and row not in context.profile.ratings)
    ids = [*dict.fromkeys(context.view.place(row).id for row in rows)][:_MOST_LEFT_OUT]
    wishes = (*search.wishes, *pack([Clause(Unrated())]))
    search = msgspec.structs.replace(search, wishes=wishes, without=(*search.without, *ids))
    reply = await find(context, search, spoken=True)
    if ids or context.profile.ratings:
        return reply
    return replace(reply, notes=(*_how_to_start(context), *reply.notes))


def _how_to_start(context: Context) -> tuple[str, ...]:
    empty = empty_diary(context)
    return f"{empty.title}.", *empty.notes


async def _of_a_place(context: Context, asked: OwnQuestion, named: Named) -> Reply:
    """A name stands for all of its branches, and "any of those" for all that were listed."""
    rows, diary = named.rows[: named.tied or 1], await own_diary(context)
    found = [each for each in diary if each.key in rows]
    rated = [row for row in context.profile.ratings if row in rows]
    names = {context.view.place(row).name for row in rows}
    # Translators: The places on the last list, as {name} in "You have not rated {name}".
    what = names.pop() if len(names) == 1 else named.name or tr("any of those")
    title = _answer(context, asked.kind, found, what, of_a_place=True)
    given = [
        f"{context.view.place(row).name} {wording.stars(context.profile.ratings[row].stars)}"
        for row in reversed(rated)
    ]
    if asked.kind == "stars":
        title = (
            # Translators: {ratings} is a list, such as "Alder 4 ★ and Brook 3 ★".
            tr("You gave {ratings}", ratings=few(given))
            if given
            else tr("You have not rated {name}", name=what)
        )
    elif given and asked.kind != "notes" and not any(each.entry.went for each in found):
        title = tr("You gave {ratings}, but I have no day for that visit", ratings=few(given))
    known = [*rated, *(each.key for each in found if isinstance(each.key, int))]
    notes = () if diary or context.profile.ratings else _how_to_start(context)
    if not (known or named.name or len(rows) == 1):
        return Reply(title, notes)
    return replace(await card(context, known[-1] if known else rows[0]), title=title, notes=notes)


def _answer(
    context: Context, kind: str, found: Sequence[Logged], what: str, of_a_place: bool = False
) -> str:
    """`found` is the diary's entries about `what`, oldest first."""
    visits = [each.entry for each in found if each.entry.went]
    if kind == "notes":
        if noted := [each.entry for each in found if each.entry.note]:
            note, day = wording.clip(noted[-1].note, 150), short_day(noted[-1].day, context.today)
            return tr(
                "On {day} you wrote of {name}: “{note}”",
                day=day,
                name=noted[-1].place.name,
                note=note,
            )
        return (
            tr("You have no note on {subject}", subject=what) if what else tr("You have no notes")
        )
    if not visits:
        if not what:
            return tr("Your diary has no visits")
        return (
            tr("Your diary has no visit to {name}", name=what)
            if of_a_place
            # Translators: {search} is a period or a search, such as "March" or "Thai".
            else tr("Your diary has no visit for {search}", search=what)
        )
    last, times = visits[-1], len(visits)
    day, names = short_day(last.day, context.today), few([v.place.name for v in reversed(visits)])
    if kind == "stars":
        given = [f"{v.place.name} {wording.stars(v.stars)}" for v in reversed(visits) if v.stars]
        return (
            tr("You gave {ratings}", ratings=few(given))
            if given
            else tr("You went to {names}, and gave no stars", names=names)
        )
    if kind == "day":
        return (
            tr("On {day} you went to {names}", day=day, names=names)
            if visits[0].day == last.day
            else tr("You went to {names}", names=names)
        )
    if kind == "last" and last.stars:
        return tr(
            "You last went to {name} on {day}, and gave it {stars}",
            name=last.place.name,
            day=day,
            stars=wording.stars(last.stars),
        )
    if kind == "last":
        return tr("You last went to {name} on {day}", name=last.place.name, day=day)
    if kind == "count" and len(places := {visit.place.name for visit in visits}) > 1:
        return tr(
            "You have been {visits} times, to {places} places, last on {day}",
            visits=number(times),
            places=number(len(places)),
            day=day,
        )
    if kind == "been":
        return trn(
            "Yes, you have been to {names} once, on {day}",
            "Yes, you have been {count} times to {names}, last on {day}",
            times,
            names=names,
            day=day,
        )
    return trn(
        "You have been to {names} once, on {day}",
        "You have been {count} times to {names}, last on {day}",
        times,
        names=names,
        day=day,
    )
