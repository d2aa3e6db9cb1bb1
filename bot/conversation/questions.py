"""Questions about a place."""

from dataclasses import replace

from bot.commands.answers import answer
from bot.commands.compare import comparison
from bot.conversation.calls import Call, Turn, build, run, which
from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.views.facts import km_from_home
from bot.views.listings import MENU, PAGE, place_choice
from engine.reading.acts.guesses import QUESTIONS
from engine.search.results import Named


def likeliest(turn: Turn, named: Named) -> int:
    """Of places that fit a name equally, the nearest to their home, or else the best known."""
    view = turn.context.view

    def rank(row: int) -> tuple[bool, float, int]:
        km = km_from_home(turn.context, view.place(row))
        return view.is_closed(row), km or 0.0, -view.place(row).review_count

    seen = not named.name or named.rows[0] in (turn.shown.subject, *turn.shown.page)
    return named.rows[0] if seen else min(named.rows[: named.tied or 1], key=rank)


def question(turn: Turn) -> Call:
    """An answer names its place and changes nothing, so the likeliest place will do."""
    named, topic, detail = turn.place, turn.message.act, turn.message.detail
    if not named.rows or (named.grade == "loose" and len(named.rows) > 1):
        return which(named, "answer", topic, detail)

    async def reply(context: Context) -> Reply:
        row = likeliest(turn, named)
        answered = await answer(context, topic, detail, turn.reference(row))
        rivals = () if named.certain else named.rows[: min(MENU, max(named.tied, PAGE))]
        others = [other for other in rivals if other != row]
        choices = tuple(place_choice(context, row, "answer", topic, detail) for row in others)
        menu = (Menu("Did you mean another?", choices),) if choices else ()
        return replace(answered, controls=(*answered.controls, *menu))

    return build(reply)


def compare(turn: Turn) -> Call:
    for named in turn.message.places:
        if not named.rows:
            return which(named, "rate")
    places = dict.fromkeys(turn.reference(likeliest(turn, named)) for named in turn.message.places)
    if len(places) == 1:
        return run("rate", place=next(iter(places)))
    return build(lambda context: comparison(context, turn.message.detail, [*places]))


def like(turn: Turn) -> Call:
    named = turn.place
    if not named.rows:
        return which(named, "like")
    return run("like", place=turn.reference(likeliest(turn, named)))


ROUTES = {
    **dict.fromkeys((*QUESTIONS, "safety"), question),
    "like": like,
    "compare": compare,
}
