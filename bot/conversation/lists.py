"""Searches, and messages that change or page through the last list."""

import re
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.commands.answers import answer
from bot.conversation.buttons import for_place
from bot.conversation.calls import Call, Turn, build, press, run, say
from bot.core.context import Context
from bot.core.replies import Action, Reply
from engine.conversation.follow_ups import next_search
from engine.conversation.references import spelt_out
from engine.recommender.worker import compute
from engine.search.results import Search

_MOST_LEFT_OUT = 50


async def search(turn: Turn) -> Call:
    context, last, shown = turn.context, turn.recent.search, turn.shown
    if turn.reading.intent == "search" and turn.reading.places:
        return run("find", search=Search(turn.reading.places[0].name))
    seen = shown.page if shown.subject is None else (shown.subject,)
    moved_on = shown.subject not in (None, *shown.numbered.values())
    scope = context.finder.scope(context.asker, last.metro if last else "")
    line = spelt_out(turn.line, shown, lambda row: context.view.place(row).name)
    wanted = await compute(next_search, scope, last, line, seen, moved_on)
    return run("find", search=wanted, follows=wanted != Search(turn.line))


def _labelled(actions: Sequence[Action], label: str) -> Action | None:
    return next((action for action in actions if action.label == label), None)


async def more(turn: Turn) -> Call:
    recent = turn.recent
    buttons = (*recent.offered, *recent.with_list)
    if button := _labelled(buttons, "More") or _labelled(buttons, "Show others"):
        return press(turn.context, button)
    if not recent.page:
        return run("find", search=Search())
    best = turn.context.action("My best bets", "find")
    return say(
        "That is all I have for that",
        "Try another cuisine or area, or drop a wish.",
        buttons=(best,),
    )


async def back(turn: Turn) -> Call:
    recent = turn.recent
    if recent.subject is None and (button := _labelled(recent.with_list, "Back")):
        return press(turn.context, button)
    earlier = recent.undo if recent.subject is None and isinstance(recent.undo, Search) else None
    if wanted := earlier or recent.search:
        return run("find", search=wanted, follows=True)
    return say("There is no list to go back to", "Tell me what you feel like eating.")


async def reject(turn: Turn) -> Call:
    """Leave out one place or, for a bare "not that" after a list, all that were on it."""
    named, last = turn.reading.places[0], turn.recent.search
    if veto := for_place(turn, "pick-veto"):
        return veto
    if not named.name and not named.certain and _labelled(turn.recent.with_list, "Show others"):
        return await more(turn)
    if not named.rows or (named.name and named.ordinary):
        return await (search(turn) if named.name else more(turn))
    whole_page = not named.name and turn.shown.subject is None
    ids = (
        turn.context.view.place(row).id
        for row in named.rows[: None if whole_page else named.tied or 1]
    )
    without = tuple(dict.fromkeys([*(last.without if last else ()), *ids]))[-_MOST_LEFT_OUT:]
    wanted = msgspec.structs.replace(last or Search(), without=without)
    return run("find", search=wanted, follows=True)


def aspect(text: str) -> str:
    """What a comparison goes by."""
    if re.search(r"cheap|expensive|price|pricier|cost|afford", text):
        return "price"
    return "distance" if re.search(r"close[rs]|near|f[au]rther", text) else "taste"


async def best(turn: Turn) -> Call:
    page, by = turn.shown.page, aspect(turn.rest)
    if not page:
        return run("find", search=Search())
    if len(page) == 2:
        first, second = map(turn.reference, page)
        return run("compare", by=by, first=first, second=second, follows=True)
    if by != "taste":
        return await search(replace(turn, line=f"sorted by {by}"))
    row = await compute(lambda: max(page, key=turn.context.profile.predict))

    async def reply(context: Context) -> Reply:
        card = await answer(context, "about", "", turn.reference(row))
        chosen = card.places[0]
        return replace(card, title=f"I would pick {chosen.name}: {chosen.predicted:.1f} ★ for you")

    return replace(build(reply), follows=True)


async def restart(turn: Turn) -> Call:
    return run("find", search=Search())


async def undo(turn: Turn) -> Call:
    match turn.recent.undo:
        case Action() as button:
            return press(turn.context, button)
        case Search() as earlier:
            return run("find", search=earlier, follows=True)
    unrate = turn.context.spell("unrate")
    return say("There is nothing to undo", f"To remove an older rating, use {unrate} and its name.")


ROUTES = {route.__name__: route for route in (search, more, back, reject, best, restart, undo)}
