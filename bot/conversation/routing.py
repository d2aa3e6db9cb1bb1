"""Choosing what a free message runs."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from bot.commands.maps import MAP_STEPS
from bot.commands.registry import BY_NAME
from bot.conversation import (
    explanations,
    lists,
    own_questions,
    questions,
    small_talk,
    statements,
    tables,
)
from bot.conversation.calls import HARMLESS, Call, Turn, awaiting, combined, press, say, typed
from bot.conversation.command_words import command_of, fits, last_resort
from bot.conversation.other_languages import as_meant, unread
from bot.core.codes import reference_in
from bot.core.context import Context
from bot.core.open_tables import JOIN, LEAVE
from bot.core.recents import Recent
from bot.core.requests import Request
from bot.core.spec import Command
from bot.core.wording import line_in_english, may_misread, only_reads
from engine.core.errors import ForkcastError
from engine.core.text import fold
from engine.language.detection import UNSUPPORTED, detect
from engine.language.gloss import gloss
from engine.language.translation import ENGLISH, tr
from engine.reading.asks import asks_for_map, language_asked_for
from engine.reading.dialogue import Dialogue, Message
from engine.reading.message import read_message
from engine.reading.names.naming import naming_in
from engine.reading.references import Shown
from engine.reading.tokens import tokenise
from engine.recommender.worker import compute

COMMANDS_ASKED_FOR = {
    **{name: name for name in ("ratings", "diary", "recap", "prefs", "start", "help")},
    **{name: name for name in ("forget", "export", "privacy", "status")},
    "wants": "want",
    "my_taste": "taste",
}
"""The acts that only ask for a command."""


async def understand(context: Context, text: str) -> tuple[Context, Call]:
    """What a message runs, and the context with any allergy or diet that it names or lifts."""
    request, recent = context.request, context.services.recents.of(context.request)
    shown = _shown(context, recent)
    needs = context.held.needs
    before = recent.earlier[-1][1].needs if recent.earlier else needs
    told = any(need.allergy and need not in before for need in needs)
    dialogue = Dialogue(shown, recent.wishes, needs, recent.topic, recent.unanswered, told)
    dialogue = await tables.with_table(context, dialogue)

    def read() -> tuple[Message | None, Call | None]:
        naming = naming_in(context.scope)
        code, read_as = detect(text, naming)
        glossed = None if read_as == ENGLISH else gloss(text, read_as, naming)
        if code == UNSUPPORTED or (glossed and glossed.doubtful):
            return None, unread(context, only_reads() if code == UNSUPPORTED else may_misread())
        english = (glossed and glossed.english) or text
        maps = (a for a in recent.offered if context.services.codes.step_of(a.code) in MAP_STEPS)
        if asks_for_map(english) and (button := next(maps, None)):
            return None, press(context, button.code)
        match language_asked_for(english):
            case (_, True):
                return None, unread(context, only_reads())
            case (name, False):
                return None, typed("prefs", f"language {name}")
        # Only the word that was typed names a command: "geschlossen" is not `closed`.
        command = command_of(text)
        if command and glossed:
            command = command[0], line_in_english(context, *command)
        if command and (call := fits(context, *command)):
            return None, call
        message = read_message(context.scope, tokenise(english), dialogue)
        message = as_meant(message, text, glossed, read_as, naming) if glossed else message
        return message, command and last_resort(Turn(context, message, recent, dialogue), *command)

    call = None if text.lower() in BY_NAME else _labelled(context, text, recent)
    message, call = (None, call) if call else await compute(read)
    if message:
        context = context.holding(replace(context.held, needs=message.needs))
        call = call or tables.at_the_table(Turn(context, message, recent, dialogue), _routed)
    assert call is not None
    together = bool(message and message.together)
    call = call.in_private() if recent.private and call.follows else call
    if request.mentioned:
        return context, _with_others(request, call, together)
    return context, _at_a_table(call) if message and message.invites else call


def _shown(context: Context, recent: Recent) -> Shown:
    """What the member has just seen, and what its buttons ask of them."""
    codes, choices = context.services.codes, []
    for action in recent.offered:
        with suppress(ForkcastError):
            line, in_place = codes.decode(action.code)
            if in_place and action.detail and (place := reference_in(line)):
                choices.append(context.row(place))
    asks_stars = any(codes.step_of(action.code) == "star" for action in recent.offered)
    return replace(recent.shown(context.view), awaits_score=asks_stars, choices=tuple(choices))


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
        return say(tr("That needs a tap"), buttons=(same[0],), follows=True)
    seats = context.request.channel and context.services.codes.step_of(same[0].code) in (
        JOIN,
        LEAVE,
    )
    return None if seats else press(context, same[0].code)  # That may be another table's.


def _routed(turn: Turn) -> Call:
    act = turn.message.act
    if act in COMMANDS_ASKED_FOR:
        return typed(COMMANDS_ASKED_FOR[act])
    call = ROUTES[act](turn)
    if turn.message.asks and act in ("search", "shrug", "taste", "more", "like"):
        call = questions.with_answers(turn, call)
    if others := turn.message.also:
        call = combined([call, *(_routed(replace(turn, message=other)) for other in others)])
    if _lacks_a_place(turn.message) and call.step.name == HARMLESS:
        call = awaiting(call, turn.message)
    seen = {*turn.shown.numbered.values(), turn.shown.subject}
    of_the_list = any(seen.intersection(named.rows) for named in turn.message.places)
    return replace(call, follows=True) if of_the_list else call


def _lacks_a_place(message: Message) -> bool:
    """Whether its reply can only ask which place, or where home is."""
    unsaid = len(message.places) == 1 and not (message.places[0].name or message.places[0].rows)
    return unsaid or (message.act == "home" and not message.affirms)


ROUTES: Mapping[str, Callable[[Turn], Call]] = {
    **lists.ROUTES,
    **questions.ROUTES,
    **statements.ROUTES,
    **small_talk.ROUTES,
    "why": explanations.why,
    "own_question": own_questions.own_question,
}
ACTS = frozenset({*ROUTES, *COMMANDS_ASKED_FOR})


def _at_a_table(call: Call) -> Call:
    """A public search as a table's, and any other call as it is."""
    if call.step.name != "find" or call.step.personal:
        return call
    return Call(BY_NAME["pick"], lambda at: {"search": call.arguments(at)["search"]})


def _with_others(request: Request, call: Call, together: bool) -> Call:
    """A search for a meal together opens a table. Nothing is stored, as it may be said of them."""
    step = call.step
    if together and (table := _at_a_table(call)) is not call:
        return table
    if step.name == HARMLESS or (isinstance(step, Command) and step.takes("member")):
        return call
    raise refusal(request, tr("That names another member, and I can only act for you"))


def refusal(request: Request, cause: str) -> ForkcastError:
    return ForkcastError(
        tr(
            "{cause}, so I did nothing. {prefix}taste @name compares your tastes, and "
            "{prefix}pick @name invites them to a table.",
            cause=cause,
            prefix=request.prefix,
        )
    )
