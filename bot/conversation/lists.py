"""Searches, and messages that change, page through or pick from the last list."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.commands.answers import answer
from bot.commands.find import find
from bot.conversation.calls import Call, Turn, build, press, press_or_offer, run, say
from bot.core.context import Context
from bot.core.recents import Held
from bot.core.replies import Action, Reply, Role
from bot.views.wording import tenths
from engine.language.translation import tr
from engine.reading.searches import Search
from engine.recommender.worker import compute

_MOST_LEFT_OUT = 50


def search(turn: Turn) -> Call:
    message = turn.message
    return run(
        "find", search=message.search, query=message.query, spoken=True, follows=message.follows
    )


def shrug(turn: Turn) -> Call:
    """With no more wishes to go by, the list stands."""

    async def reply(context: Context) -> Reply:
        listed = await find(context, turn.recent.search or Search(), spoken=True)
        note = tr("The search stays as it was. I would take the first.") if listed.places else ""
        return replace(listed, notes=tuple(filter(None, [note, *listed.notes])))

    return build(reply, follows=True)


def _again(wanted: Search) -> Call:
    return run("find", search=wanted, spoken=True, follows=wanted != Search())


def _button(actions: Sequence[Action], role: Role) -> Action | None:
    return next((action for action in actions if action.role == role), None)


def pick(turn: Turn) -> Call:
    """A list's menu comes first, has its places in order, and knows what picking one is for."""
    row, page = turn.place.rows[0], turn.shown.page
    if row in turn.shown.choices:
        page = turn.shown.choices
    choices = (
        turn.recent.with_list[page.index(row) :] if row in page and turn.recent.at_list else ()
    )
    if choices and turn.context.services.codes.decode(choices[0].code)[0].endswith(
        turn.reference(row)
    ):
        return press(turn.context, choices[0].code)
    return run("rate", place=turn.reference(row))


def choose(turn: Turn) -> Call:
    return run("rate", place=turn.reference(turn.place.rows[0]))


def more(turn: Turn) -> Call:
    buttons = (*turn.recent.offered, *turn.recent.with_list)
    if button := _button(buttons, "more"):
        return press(turn.context, button.code)
    if not turn.recent.page:
        return restart(turn)
    best = turn.context.action(tr("My best bets"), "find")
    return say(
        tr("That is all I have for that"),
        tr("Try another cuisine or area, or drop a wish."),
        buttons=(best,),
    )


def back(turn: Turn) -> Call:
    recent = turn.recent
    searches = [search for search, _ in recent.earlier if search]
    if turn.message.detail and searches:
        return _again(searches[0])
    if recent.subject is None and (button := _button(recent.with_list, "back")):
        return press(turn.context, button.code)
    if recent.subject is None and recent.earlier and (earlier := recent.earlier[-1][0]):
        return _step_back(earlier, turn.context.held)
    if recent.search:
        return _again(recent.search)
    return say(tr("There is no list to go back to"), tr("Tell me what you feel like eating."))


def _step_back(wanted: Search | None, held: Held) -> Call:
    async def reply(context: Context) -> Reply:
        context = context.holding(held)
        if wanted is None:
            return Reply(tr("Undone: what you said you eat"), steps_back=True)
        listed = await find(context, wanted, spoken=True)
        return replace(
            listed, notes=(tr("Back to the search before."), *listed.notes), steps_back=True
        )

    return build(reply, follows=True)


def reject(turn: Turn) -> Call:
    """Leave out one place or, for a bare "not that" after a list, all that were on it."""
    named, last, view = turn.place, turn.recent.search or Search(), turn.context.view
    if not named.rows:
        return more(turn)
    whole_page = not named.name and turn.shown.subject is None
    rows = (r for n in turn.message.places for r in n.rows[: None if whole_page else n.tied or 1])
    ids = {place.chain or place.id: place.id for place in map(view.place, rows)}.values()
    without = tuple(dict.fromkeys([*last.without, *ids]))[-_MOST_LEFT_OUT:]
    return _again(msgspec.structs.replace(last, without=without))


def best(turn: Turn) -> Call:
    page = turn.shown.page
    if not page:
        return restart(turn)

    async def reply(context: Context) -> Reply:
        row = await compute(lambda: max(page, key=context.profile.predict))
        card = await answer(context, "about", "", turn.reference(row))
        chosen = card.places[0]
        return replace(
            card,
            title=tr(
                "I would pick {name}: {stars} ★ for you",
                name=chosen.name,
                stars=tenths(chosen.predicted),
            ),
        )

    return build(reply, follows=True)


def restart(turn: Turn) -> Call:
    return _again(Search())


def undo(turn: Turn) -> Call:
    """Take back the member's latest change: to the search, a diet, or else what is stored.

    It never lifts an allergy. After a list that came later, a stored change waits for a tap.
    """
    context, held = turn.context, turn.context.held
    wanted, before = turn.recent.earlier[-1] if turn.recent.earlier else (None, held)
    if any(need.allergy and need not in before.needs for need in held.needs):
        # Translators: The quoted words must be ones that the bot reads in your language.
        hint = tr("To lift an allergy, say “forget the allergy”, or “I can eat” and its name.")
        call = say(tr("Your latest change was an allergy, so I kept it"), hint)
        return call.in_private() if held.unseen else call
    if wanted or before.needs != held.needs:
        return _step_back(wanted, before)
    if (change := context.services.recents.change(context.request)) is None:
        hint = tr(
            "To remove an older rating, use {command} and its name.",
            command=context.spell("unrate"),
        )
        return say(tr("There is nothing to undo"), hint)
    if change.undo is None:
        call = say(
            tr("I can undo nothing further"),
            tr("Your latest change was “{title}”.", title=change.title),
        )
    else:
        closed = turn.message.closed and not turn.recent.earlier
        turn = replace(turn, message=replace(turn.message, closed=closed))
        call = press_or_offer(turn, change.undo, tr("Undo this? {title}", title=change.title))
    return call if change.seen_in == context.request.channel else call.in_private()


ROUTES = {
    route.__name__: route
    for route in (search, shrug, pick, choose, more, back, reject, best, restart, undo)
}
