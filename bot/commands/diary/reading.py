"""Finding where a place's name ends, and a day, a score or a note begins.

Only the catalogue can tell: a name may hold a weekday, a number, a comma or a colon.
"""

import re
from contextlib import suppress
from datetime import date

from bot.core.codes import is_reference
from bot.core.context import Context
from bot.views.naming import look_up
from engine.core.errors import ForkcastError
from engine.core.scores import parse_score, trailing_score
from engine.core.text import fold
from engine.recommender.diary.days import parse_day

_COLON = re.compile(r":(?:\s+|$)")
_TIGHT_COLON = re.compile(r"(?<!\bid):(?!\d)", re.IGNORECASE)
_COMMA = re.compile(r"[,;](?!\d\b(?!\s*[a-z/]))\s*|\s[-–—]\s")
_LONGEST_DAY = 6
"""In words."""
_MOST_CUTS = 3


async def split_note(context: Context, text: str) -> tuple[str, str]:
    """What comes before and after the colon in `NAME: TEXT`."""
    if is_reference(text):
        return text, ""
    cuts = list(_COLON.finditer(text)) or list(_TIGHT_COLON.finditer(text))[:1]
    if not cuts:
        return text, ""
    for cut in cuts[:_MOST_CUTS]:
        following = text[cut.end() :].split()[:1]
        name = " ".join([text[: cut.start()], *following])
        if not following or not await _starts_a_name(context, name):
            return text[: cut.start()].strip(), text[cut.end() :].strip()
    return text, ""


async def split_visit(context: Context, text: str) -> tuple[str, date | None, str]:
    """The name with any score after it, the day, and the note, from what follows `went`."""
    if is_reference(text):
        return text, None, ""
    text, note = await split_note(context, text)
    first, *parts = _COMMA.split(text)
    text, day = await _split_day(context, first)
    for at, part in enumerate(parts):
        rest, said = await _split_day(context, f"_ {part}") if day is None else (f"_ {part}", None)
        if not (detail := rest[1:].strip()) or (
            _is_score(detail) and not await _is_scored(context, text)
        ):
            text, day = f"{text} {detail}".strip(), day or said
        elif day or await _is_scored(context, text):
            return text, day, ": ".join(filter(None, [", ".join(parts[at:]), note]))
        else:
            text, day = f"{text}, {detail}", said
    return text, day, note


async def _split_day(context: Context, text: str) -> tuple[str, date | None]:
    """Take out a day that ends the text, or that only a score follows."""
    words, readings = text.split(), []
    for end in range(len(words), max(1, len(words) - _LONGEST_DAY), -1):
        if end == len(words) or _is_score(" ".join(words[end:])):
            for start in range(max(1, end - _LONGEST_DAY), end):
                if day := parse_day(" ".join(words[start:end]), context.today):
                    readings.append((start, end, day))
    if not readings:
        return text, None
    longest = max(end - start for start, end, _ in readings)
    readings = [reading for reading in readings if reading[1] - reading[0] == longest]
    # In "12 jan 4" the 12 is no score. In "3 jan 4" either number may be.
    if len(readings) > 1 and _is_score(words[readings[0][0] - 1]):
        raise ForkcastError(
            "I cannot tell the day from the score, so nothing was saved. Put a comma between them."
        )
    start, end, day = readings[-1]
    if await _starts_a_name(context, " ".join(words[:end]), " ".join(words[start - 1 : end])):
        return text, None
    return " ".join(words[:start] + words[end:]), day


async def _starts_a_name(context: Context, text: str, ending: str = "") -> bool:
    """Whether a place that `text` may mean has its words, or just its `ending`, in its name."""
    wanted = fold(ending or text)
    if " " not in wanted:
        return False
    named = await look_up(context, text)
    return any(wanted in fold(context.view.place(row).name) for row in named.rows[:_MOST_CUTS])


async def _is_scored(context: Context, text: str) -> bool:
    return _ends_in_score(text) and (await look_up(context, text, scored=True)).stars is not None


def _ends_in_score(text: str) -> bool:
    return trailing_score(text) is not None


def _is_score(text: str) -> bool:
    with suppress(ForkcastError):
        return parse_score(text) is not None
    score = trailing_score(text)
    return score is not None and score.unmistakable
