"""Choosing what a free message runs."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bot.commands.registry import BY_NAME
from bot.conversation import explanations, lists, own_questions, questions, statements, tables
from bot.conversation.calls import HARMLESS, Call, Turn, combined, press, say, typed
from bot.conversation.command_words import command_of, fits, last_resort
from bot.core.context import Context
from bot.core.open_tables import JOIN, LEAVE
from bot.core.recents import Recent
from bot.core.requests import Request
from bot.core.spec import Command
from engine.core.errors import ForkcastError
from engine.core.text import fold
from engine.reading.dialogue import Dialogue, Message
from engine.reading.message import read_message
from engine.reading.tokens import tokenise
from engine.recommender.worker import compute

COMMANDS_ASKED_FOR = {
    **{name: name for name in ("ratings", "diary", "recap", "prefs", "start", "help")},
    **{name: name for name in ("forget", "export", "privacy", "status")},
    "wants": "want",
    "my_taste": "taste",
}
"""The acts that only ask for a command."""
_SMALL_TALK = {
    "thanks": "You are welcome. Tell me how it was, and I will learn your taste",
    "bye": "Bye, and eat well",
    "chatter": "Here when you are hungry",
    "complaint": "Sorry. Say what was off, such as “cheaper” or “not pizza”, and I will retry",
    "keep": "All right, nothing changed",
}


async def understand(context: Context, text: str) -> tuple[Context, Call]:
    """What a message runs, and the context with any allergy or diet that it names or lifts."""
    request, recent = context.request, context.services.recents.of(context.request)
    step_of = context.services.codes.step_of
    asks_stars = any(step_of(action.code) == "star" for action in recent.offered)
    shown = replace(recent.shown(context.view), awaits_score=asks_stars)
    dialogue = Dialogue(shown, recent.wishes, context.held.needs, recent.topic)
    dialogue = await tables.with_table(context, dialogue)

    def read() -> tuple[Message | None, Call | None]:
        command = command_of(text)
        if command and (call := fits(context, *command)):
            return None, call
        message = read_message(context.scope, tokenise(text), dialogue)
        return message, command and last_resort(Turn(context, message, recent, dialogue), *command)

    call = None if text.lower() in BY_NAME else _labelled(context, text, recent)
    message, call = (None, call) if call else await compute(read)
    if message:
        context = context.holding(replace(context.held, needs=message.needs))
        call = call or tables.at_the_table(Turn(context, message, recent, dialogue), _routed)
    assert call is not None
    together = bool(message and message.together)
    call = call.in_private() if recent.private and call.follows else call
    return context, _with_others(request, call, together) if request.mentioned else call


def _labelled(context: Context, text: str, recent: Recent) -> Call | None:
    """The button whose label is all of the message. One that removes something is offered."""
    if not text[0].isalnum() and not any(map(str.isalpha, text)):
        return None  # "#2" is no score.
    label = fold(f"{text} ★" if text.strip(" .!").isdecimal() else text)
    buttons = (action for action in recent.offered if action.role != "undo" and not action.detail)
    same = [action for action in buttons if fold(action.label) == label != ""]
    if len(same) != 1 or ("?" in text and "?" not in same[0].label and not same[0].role):
        return None
    if same[0].style == "danger":
        return say("That needs a tap", buttons=(same[0],), follows=True)
    seats = context.request.channel and context.services.codes.step_of(same[0].code) in (
        JOIN,
        LEAVE,
    )
    return None if seats else press(context, same[0].code)  # That may be another table's.


def _routed(turn: Turn) -> Call:
    act = turn.message.act
    if act in COMMANDS_ASKED_FOR:
        return typed(COMMANDS_ASKED_FOR[act])
    call = say(_SMALL_TALK[act]) if act in _SMALL_TALK else ROUTES[act](turn)
    if turn.message.asks and act in ("search", "shrug", "taste", "more", "like"):
        call = questions.with_answers(call, turn.message.asks)
    if others := turn.message.also:
        call = combined([call, *(_routed(replace(turn, message=other)) for other in others)])
    seen = {*turn.shown.numbered.values(), turn.shown.subject}
    of_the_list = any(seen.intersection(named.rows) for named in turn.message.places)
    return replace(call, follows=True) if of_the_list else call


def _greeting(turn: Turn) -> Call:
    best = turn.context.action("My best bets", "find", style="primary")
    note = "Name a cuisine, a dish, a mood or a place, in your own words."
    return say("Hello! What are you hungry for?", note, buttons=(best,))


def _unclear(turn: Turn) -> Call:
    """One short question. The search and the places shown stay as they were."""
    opening = "I did not follow that" if turn.message.act == "unclear" else "That is beyond me"
    if turn.recent.page or turn.recent.subject:
        return say(f"{opening}. Shall I change the search, or tell you about a place?")
    best = turn.context.action("My best bets", "find", style="primary")
    return say(f"{opening}: I know about places to eat. What are you hungry for?", buttons=(best,))


def _yes(turn: Turn) -> Call:
    """Take up what was offered: the main button, or the only choice."""
    offered = turn.recent.offered
    marked = [action for action in offered if action.style in ("primary", "chosen")]
    main = [action for action in marked or offered if action.role != "aside"]
    if turn.message.closed and len(main) == 1 and main[0].style != "danger" and not main[0].role:
        return press(turn.context, main[0].code)
    if offered and (main == marked != [] or not turn.recent.at_list):
        return say("Tap the one that you mean", buttons=tuple(marked or offered)[:5], follows=True)
    return say("What would you like?", "Name a place by its number, or tell me what to look for.")


def _no(turn: Turn) -> Call:
    """After a list, a bare no turns it down."""
    turns_down = turn.recent.page and turn.recent.at_list and not turn.message.affirms
    return lists.more(turn) if turns_down else say(_SMALL_TALK["keep"])


ROUTES: Mapping[str, Callable[[Turn], Call]] = {
    **lists.ROUTES,
    **questions.ROUTES,
    **statements.ROUTES,
    "greeting": _greeting,
    "unclear": _unclear,
    "off_topic": _unclear,
    "yes": _yes,
    "no": _no,
    "why": explanations.why,
    "own_question": own_questions.own_question,
}
ACTS = frozenset({*ROUTES, *COMMANDS_ASKED_FOR, *_SMALL_TALK})


def _with_others(request: Request, call: Call, together: bool) -> Call:
    """A search for a meal together opens a table. Nothing is stored, as it may be said of them."""
    step = call.step
    if step.name == "find" and not step.personal and together:
        return Call(BY_NAME["pick"], lambda at: {"search": call.arguments(at)["search"]})
    if step.name == HARMLESS or (isinstance(step, Command) and step.takes("member")):
        return call
    raise refusal(request, "That names another member, and I can only act for you")


def refusal(request: Request, cause: str) -> ForkcastError:
    return ForkcastError(
        f"{cause}, so I did nothing. {request.prefix}taste @name compares your tastes, and "
        f"{request.prefix}pick @name invites them to a table."
    )
