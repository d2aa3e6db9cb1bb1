"""Choosing what a free message runs."""

from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.commands.registry import BY_NAME
from bot.core.arguments import Arguments, from_line
from bot.core.context import Context
from bot.core.spec import Step

_SLIPS = [name for name in BY_NAME if len(name) >= 4]
"""Commands long enough that two swapped letters still name them."""


@dataclass(frozen=True, slots=True)
class Call:
    step: Step
    arguments: Callable[[Context], Arguments]
    private: bool = False
    """It builds on something that only the member has seen."""


async def understand(context: Context, line: str) -> Call:
    word, *rest = line.split(maxsplit=1)
    slip = process.extractOne(word.lower(), _SLIPS, scorer=OSA.distance, score_cutoff=1)
    name, text = "find", line
    if word.lower() in BY_NAME:
        name, text = word.lower(), "".join(rest)
    elif slip and sorted(slip[0]) == sorted(word.lower()):
        name, text = slip[0], "".join(rest)
    return Call(BY_NAME[name], lambda at: from_line(BY_NAME[name], at, text))
