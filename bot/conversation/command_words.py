"""A command's name with no prefix. It starts that command only if the rest fits it."""

from contextlib import suppress
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.commands.home import CLEAR
from bot.commands.registry import BY_NAME
from bot.conversation.calls import Call, Turn, run, say, typed
from bot.conversation.statements import home
from bot.core.arguments import from_line
from bot.core.context import Context
from bot.core.spec import Command
from engine.core.errors import ForkcastError
from engine.language.frequency import is_english
from engine.language.translation import tr
from engine.reading.acts.guesses import ABOUT_A_PLACE
from engine.reading.dialogue import Message
from engine.reading.names.in_argument import read_name
from engine.reading.searches import Search, is_all_wishes, is_an_area, locate
from engine.reading.tokens import tokenise
from engine.recommender.new_places import read_details

_SLIPS = [name for name in BY_NAME if len(name) >= 4]
"""Commands long enough that two swapped letters still name them."""
_EVERYDAY = frozenset(
    {"like", "why", "want", "closed", "went", "home", "start", "help", "top", "taste", "add"}
    | {"pick", "share", "forget", "status", "note"}
)
"""Commands whose names also begin ordinary sentences."""
_LONGEST_NAME = 5


def command_of(text: str) -> tuple[Command, str] | None:
    """The command that the first word names, and the rest of the line."""
    word, *rest = text.split(maxsplit=1)
    word = word.lower()
    slip = process.extractOne(word, _SLIPS, scorer=OSA.distance, score_cutoff=1)
    swapped = slip and slip[0] != word and sorted(slip[0]) == sorted(word) and not is_english(word)
    name = slip[0] if slip and swapped else word
    return (BY_NAME[name], "".join(rest)) if name in BY_NAME else None


def fits(context: Context, command: Command, rest: str) -> Call | None:
    """The command, if the rest is plainly its argument."""
    if command.name == "find" and not context.request.mentioned:
        spoken = rest and tokenise(rest).match("for_me")  # "Find me a ..." may ask for more.
        return None if spoken else run("find", search=Search(rest), spoken=True)
    if command.name == "why" and not rest:
        return None
    plain = not rest or context.request.mentioned or _is_its_argument(context, command, rest)
    return typed(command.name, rest) if plain else None


def _is_its_argument(context: Context, command: Command, rest: str) -> bool:
    if "?" in rest and command.name not in ("like", "why", "help"):
        return False
    match command.name:
        case "help":
            return rest.lower().removeprefix(context.request.prefix) in BY_NAME
        case "home" | "start":
            return (command.name == "home" and rest.lower() in CLEAR) or is_an_area(
                context.scope, rest
            )
        case "share":
            return rest.lower() in ("on", "off")
        case "add":
            with suppress(ForkcastError):
                details = read_details(rest, context.finder)
                is_name = details.address or _may_be_new(context, details.name)
                return bool((details.cuisine or details.price) and is_name)
            return False
        case "went" | "note" | "pick" | "top" | "taste":
            return False  # The closed grammar reads the first two, and the others are searches.
    if command.options and command.options[0].kind == "place":
        try:
            named = read_name(context.scope, rest, scored=command.name == "rate")
        except ForkcastError:
            return True
        return named.grade != "loose" and not named.ordinary
    with suppress(ForkcastError):
        return command.name not in _EVERYDAY and from_line(command, context, rest) is not None
    return False


def _may_be_new(context: Context, name: str) -> bool:
    """Whether words after "add" may be a new place's name, unlike "gluten free" or "2 more"."""
    line = tokenise(name)
    capitalised = len(line) > 1 and name.istitle()
    return not line.says("no_new_place") and (capitalised or not is_all_wishes(context.scope, line))


def last_resort(turn: Turn, command: Command, rest: str) -> Call | None:
    """The command, if the line means nothing else, so that it can say what is wrong with it."""
    context, message = turn.context, turn.message
    if command.name == "add":
        unsearched = "," in rest or turn.recent.search is None or rest != rest.lower()
        if (
            message.closed
            or len(message.places) > 1
            or not (unsearched and _may_be_new(context, rest.partition(",")[0]))
        ):
            return None
        details = from_line(command, context, rest)["details"]
        question = tr("Add “{name}” as a new place?", name=rest[:60])
        add = context.action(tr("Add it"), "add", details, style="primary")
        return say(question, tr("Tap, or say yes."), buttons=(add,))
    if command.name == "home":
        wished = is_all_wishes(context.scope, tokenise(f"{command.name} {rest}"))  # "Home cooking"
        area = None if wished or "?" in rest else locate(context.scope, rest)
        lives = Message("home", (), area=area, detail=rest)
        return home(replace(turn, message=lives)) if area else None
    if command.name == "find" and not context.request.mentioned:
        return None
    if command.name == "pick":
        plain = message.act == "search" and not tokenise(rest).match("for_me")
        return typed("pick", rest) if plain else None
    unknown = message.act in ABOUT_A_PLACE and not turn.place.rows
    short = len(rest.split()) <= _LONGEST_NAME or command.name != "rate"
    unmistakable = command.name not in _EVERYDAY and (
        unknown or (message.act == "search" and short)
    )
    return typed(command.name, rest) if unmistakable and "?" not in rest else None
