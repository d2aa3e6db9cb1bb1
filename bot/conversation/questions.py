"""Questions about a place."""

import re
from dataclasses import replace

from bot.commands.answers import answer
from bot.conversation.buttons import for_place
from bot.conversation.calls import Call, Turn, build, run, say
from bot.conversation.lists import aspect, search
from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.views.facts import km_from_home
from bot.views.listings import MENU, PAGE, place_choice
from bot.views.naming import ask_which
from engine.conversation import details
from engine.conversation.guesses import QUESTIONS
from engine.search.results import Named

_AND_THAT = re.compile(r"(?:(?:ok|and|so|but) )*(?:(?:what|how) about|and|same (?:\w+ )?for)\b")
_DECIDING = re.compile(r"\b(?:lets (?:do|go)|(?:go|going) (?:with|for)|take)\b")
_OF_ONE = re.compile(
    r"\b(?:(?:is|does|do|are|will|has|have|at|to) (?:it|they|that|this)|their|they|hours|there$)\b"
)
"""Without this, a question after a list asks for another list."""
_FOR_OTHERS = re.compile(
    r"\b(?:any(?:thing|where)|some(?:thing|where)|places?|ones?|those|these|else|others?|only"
    r"|with|needs?|must|instead|find|show|wheres?|whats)\b"
)


def which(turn: Turn, named: Named, step: str, *arguments: object, purpose: str = "") -> Call:
    """Ask which place is meant. Picking one runs `step` with `arguments` and the place."""
    if not named.name and not named.rows:
        return say("Which place?", "Say that again with its name, or its number in my last list.")
    return build(lambda context: ask_which(context, named, step, *arguments, purpose=purpose))


def _detail(turn: Turn, topic: str) -> str:
    words, vocabulary = turn.reading.rest, turn.vocabulary
    if topic == "hours":
        return details.time_words(words)
    if topic == "feature":
        return ",".join(details.features(vocabulary, words)) or details.asked_for(words)
    return ""


async def question(turn: Turn) -> Call:
    topic, named = turn.reading.intent, turn.reading.places[0]
    decides = turn.reading.stated and _DECIDING.search(turn.rest)
    if decides and (call := for_place(turn, "meal-go")):
        return call
    of_the_list = not named.name and not named.certain and turn.shown.subject is None
    if of_the_list and topic in ("feature", "hours") and not _OF_ONE.search(turn.rest):
        return await search(turn)
    if not (detail := _detail(turn, topic)) and topic == "feature":
        topic = "about"
    return _answer(turn, named, topic, detail)


def _likeliest(turn: Turn, named: Named) -> int:
    """Of places that fit a name equally, the nearest to their home, or else the best known."""
    view = turn.context.view

    def rank(row: int) -> tuple[bool, float, int]:
        km = km_from_home(turn.context, view.place(row))
        return view.is_closed(row), km or 0.0, -view.place(row).review_count

    seen = not named.name or named.rows[0] in (turn.shown.subject, *turn.shown.page)
    return named.rows[0] if seen else min(named.rows[: named.tied or 1], key=rank)


def _answer(turn: Turn, named: Named, topic: str, detail: str) -> Call:
    """An answer names its place and changes nothing, so the likeliest place will do."""
    if not named.rows or (named.grade == "loose" and len(named.rows) > 1):
        return which(turn, named, "answer", topic, detail)

    async def reply(context: Context) -> Reply:
        row = _likeliest(turn, named)
        answered = await answer(context, topic, detail, turn.reference(row))
        rivals = () if named.certain else named.rows[: min(MENU, max(named.tied, PAGE))]
        others = [other for other in rivals if other != row]
        choices = tuple(place_choice(context, row, "answer", topic, detail) for row in others)
        menu = (Menu("Did you mean another?", choices),) if choices else ()
        return replace(answered, controls=(*answered.controls, *menu))

    return build(reply)


def same_again(turn: Turn) -> Call | None:
    """The last question, for another place: "what about the second one"."""
    places, topic = turn.reading.places, turn.recent.topic
    if topic and len(places) == 1 and _AND_THAT.fullmatch(turn.rest):
        return _answer(turn, places[0], *topic)
    return None


def about_the_subject(turn: Turn) -> Call | None:
    """After one place was shown, "and Sunday?" or "parking?" asks about it and is no search."""
    asks = turn.reading.question or _AND_THAT.match(turn.rest) or turn.recent.topic
    if turn.shown.subject is None or not asks or _FOR_OTHERS.search(turn.rest):
        return None
    words, vocabulary = turn.reading.rest, turn.vocabulary
    if details.cuisines(vocabulary, words) or details.has_unknown(words):
        return None
    if things := details.features(vocabulary, words):
        return replace(_answer(turn, turn.shown.it(), "feature", ",".join(things)), follows=True)
    if (time := details.time_words(words)) or "open" in turn.rest.split():
        return replace(_answer(turn, turn.shown.it(), "hours", time), follows=True)
    return None


async def compare(turn: Turn) -> Call:
    for named in turn.reading.places:
        if not named.rows:
            return which(turn, named, "rate")
    first, second = (turn.reference(_likeliest(turn, named)) for named in turn.reading.places)
    if first == second:
        return run("rate", place=first)
    return run("compare", by=aspect(turn.rest), first=first, second=second)


async def command_on_place(turn: Turn) -> Call:
    """`!why` and `!like`, which change nothing."""
    name, named = turn.reading.intent, turn.reading.places[0]
    return (
        run(name, place=turn.reference(_likeliest(turn, named)))
        if named.rows
        else which(turn, named, name)
    )


ROUTES = {
    **dict.fromkeys(QUESTIONS, question),
    **dict.fromkeys(("why", "like"), command_on_place),
    "compare": compare,
}
