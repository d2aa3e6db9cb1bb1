"""A command's name with no prefix. It starts that command only if the rest fits it."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.commands.home import CLEAR
from bot.commands.registry import BY_NAME
from bot.conversation.calls import Call, Turn, typed
from bot.core.arguments import from_line
from bot.core.context import Context
from bot.core.spec import Command
from engine.conversation.guesses import ABOUT_A_PLACE
from engine.core.errors import ForkcastError
from engine.language.frequency import is_english
from engine.recommender.worker import compute

_SLIPS = [name for name in BY_NAME if len(name) >= 4]
"""Commands long enough that two swapped letters still name them."""
_EVERYDAY = frozenset(
    {"like", "why", "want", "closed", "went", "home", "start", "help", "top", "taste", "add"}
    | {"pick", "share", "forget", "status", "note"}
)
"""Commands whose names also begin ordinary sentences."""
_FOR_ME = re.compile(r"(?i)(?:me|a|an|one|for|some\w*|up)\b")
_LONGEST_NAME = 5
_NO_NEW_PLACE = re.compile(
    r"(?i)^(?:it|that|this|them|a|an|some|more|my|\W?\d+|the \w+ one)\b"
    r"|\b(?:to|on) (?:my|the)\b|list\b"
)


def command_of(line: str) -> tuple[Command, str] | None:
    """The command that the first word names, and the rest of the line."""
    word, *rest = line.split(maxsplit=1)
    word = word.lower()
    slip = process.extractOne(word, _SLIPS, scorer=OSA.distance, score_cutoff=1)
    name = slip[0] if slip and sorted(slip[0]) == sorted(word) and not is_english(word) else word
    return (BY_NAME[name], "".join(rest)) if name in BY_NAME else None


async def fitting(context: Context, command: Command, rest: str) -> Call | None:
    """The command, if the rest is plainly its argument."""
    fits = not rest or await compute(_fits, context, command, rest)
    return typed(command.name, rest) if fits else None


def _fits(context: Context, command: Command, rest: str) -> bool:
    finder, asker = context.finder, context.asker
    if context.request.mentioned:
        return True
    match command.name:
        case "find":
            return True
        case "help":
            return rest.lower().removeprefix(context.request.prefix) in BY_NAME
        case "home" | "start":
            return rest.lower() in CLEAR or finder.locate(rest, asker) is not None
        case "share":
            return rest.lower() in ("on", "off")
        case "note":
            return ":" in rest and not rest.lower().startswith(("for ", "on ", "about ", "to "))
        case "add" | "pick" | "top" | "taste":
            return False
    if command.options and command.options[0].kind == "place":
        try:
            named = finder.name(rest, asker, scored=command.name in ("rate", "went"))
        except ForkcastError:
            return True
        return named.grade != "loose" and not named.ordinary
    return command.name not in _EVERYDAY and _takes(context, command, rest)


def _takes(context: Context, command: Command, rest: str) -> bool:
    try:
        from_line(command, context, rest)
    except ForkcastError:
        return False
    return True


def last_resort(turn: Turn, command: Command, rest: str) -> Call | None:
    """The command, if the line means nothing else, so that it can say what is wrong with it."""
    intent = turn.reading.intent
    unknown = intent in ABOUT_A_PLACE and not turn.reading.places[0].rows
    if command.name == "add":
        fits = "," in rest or turn.recent.search is None or rest != rest.lower()
        return typed("add", rest) if fits and not _NO_NEW_PLACE.search(rest) else None
    if command.name == "went":
        plain = intent == "visit" and turn.reading.stated and turn.reading.stars is None
        return typed("went", rest) if plain and turn.reading.places[0].name else None
    if command.name == "pick":
        return typed("pick", rest) if intent == "search" and not _FOR_ME.match(rest) else None
    short = len(rest.split()) <= _LONGEST_NAME or command.name != "rate"
    unmistakable = command.name not in _EVERYDAY and (unknown or (intent == "search" and short))
    return typed(command.name, rest) if unmistakable else None
