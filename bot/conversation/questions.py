"""Questions about places."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.answers import answers, lines_on, must_hide
from bot.commands.compare import comparison
from bot.conversation.calls import Call, Turn, build, run, say, which
from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.views import limits
from bot.views.facts import km_from_home
from bot.views.listings import MENU, PAGE, place_choice
from bot.views.wording import clip
from engine.language.translation import tr
from engine.reading.acts.guesses import QUESTIONS
from engine.reading.asks import CANNOT, Ask
from engine.recommender.worker import compute
from engine.search.results import Named

_OF_NO_PLACE = ("remind", "plan")


def likeliest(turn: Turn, named: Named) -> int:
    """Of places that fit a name equally, the nearest to their home, or else the best known."""
    view = turn.context.view

    def rank(row: int) -> tuple[bool, float, int]:
        km = km_from_home(turn.context, view.place(row))
        return view.is_closed(row), km or 0.0, -view.place(row).review_count

    seen = not named.name or named.rows[0] in (turn.shown.subject, *turn.shown.page)
    return named.rows[0] if seen else min(named.rows[: named.tied or 1], key=rank)


def question(turn: Turn) -> Call:
    """An answer names its places and changes nothing, so the likeliest will do."""
    named, asks = turn.place, turn.message.asks
    rows = _rows(turn) if any(ask.topic not in _OF_NO_PLACE for ask in asks) else []
    if not rows and (refusals := _refusals(asks)):
        return say(*refusals)
    if not rows or (len(rows) == 1 and named.grade == "loose" and len(named.rows) > 1):
        return which(named, "answer", *asks[0])

    async def reply(context: Context) -> Reply:
        answered = _with_unknown(turn, await answers(context, asks, rows))
        doubted = len(turn.message.places) == 1 and not named.certain
        rivals = named.rows[: min(MENU, max(named.tied, PAGE))] if doubted else ()
        others = [other for other in rivals if other not in rows]
        choices = tuple(place_choice(context, row, "answer", *asks[0]) for row in others)
        menu = (Menu(tr("Did you mean another?"), choices),) if choices else ()
        return replace(answered, controls=(*answered.controls, *menu))

    return build(reply)


def _refusals(asks: Sequence[Ask]) -> list[str]:
    return [limits.cannot(ask.topic, None) for ask in asks if ask.topic in CANNOT]


def _rows(turn: Turn) -> list[int]:
    places = turn.message.places
    found = (n for n in places if n.rows and (len(places) < 3 or not n.name or n.grade != "loose"))
    return list(dict.fromkeys(likeliest(turn, named) for named in found))


def _with_unknown(turn: Turn, reply: Reply) -> Reply:
    """The reply, saying which of the names it is not about."""
    rows = set(_rows(turn))
    names = [n.name for n in turn.message.places if n.name and rows.isdisjoint(n.rows)]
    notes = (tr("I know no place called “{name}”.", name=clip(name, 60)) for name in names)
    return replace(reply, notes=(*notes, *reply.notes))


def compare(turn: Turn) -> Call:
    message, rows = turn.message, _rows(turn)
    if len(rows) < 2:
        unknown = [named for named in message.places if not named.rows]
        return which(unknown[0], "rate") if unknown else run("rate", place=turn.reference(rows[0]))
    places, time = [*map(turn.reference, rows)], "".join(ask.detail for ask in message.asks)

    async def reply(context: Context) -> Reply:
        compared = await comparison(context, message.detail, places, origin=message.area, time=time)
        return _with_unknown(turn, compared)

    return build(reply)


def with_answers(turn: Turn, call: Call) -> Call:
    """A list, under the answers about its first place. With no more to list, they are of "it"."""
    asks, seen = turn.message.asks, turn.shown.it().rows * (turn.message.act == "more")

    async def reply(context: Context) -> Reply:
        hidden = must_hide(context, asks)
        context = context.in_private() if hidden else context
        listed = await call.reply(context)
        if seen and not listed.places:
            answered = await answers(context, asks, seen[:1])
            private = answered.private or listed.private or hidden
            return replace(answered, notes=(*answered.notes, f"{listed.title}."), private=private)
        row = context.view.row_of(listed.places[0].id) if listed.places else None
        context = context.in_private() if listed.private else context
        lines = _refusals(asks) if row is None else await compute(lines_on, context, asks, row)
        return replace(listed, notes=(*lines, *listed.notes), private=listed.private or hidden)

    return replace(call.answered_by(reply), follows=call.follows or bool(seen))


def like(turn: Turn) -> Call:
    named = turn.place
    if not named.rows:
        return which(named, "like")
    return run("like", place=turn.reference(likeliest(turn, named)))


ROUTES = {
    **dict.fromkeys((*QUESTIONS, "safety", "request"), question),
    "like": like,
    "compare": compare,
}
