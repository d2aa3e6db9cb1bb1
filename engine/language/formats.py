"""Days, times and lists as the reply's language writes them."""

import re
from collections.abc import Sequence
from datetime import date, time
from functools import cache
from typing import Literal

from babel import Locale, dates, lists

from engine.language.translation import ENGLISH, language, trc


def locale() -> Locale:
    return _locale(language())


@cache
def _locale(code: str) -> Locale:
    """Our English is British, with the day before the month and no comma before "and"."""
    return Locale.parse("en_GB" if code == ENGLISH else code)


def written(day: date, skeleton: str) -> str:
    """A day by a CLDR skeleton: "MMMd" is 9 Jan, "yMMMd" adds the year, and "yMMMM" is a month."""
    pattern = locale().datetime_skeletons[skeleton]
    return dates.format_date(day, pattern.pattern, locale())


def weekday(number: int, width: Literal["wide", "abbreviated"] = "wide") -> str:
    """Monday is 0."""
    return str(dates.get_day_names(width, locale=locale())[number % 7])


def time_of_day(minute: int) -> str:
    """Minutes since midnight, as "7 pm", "7:30 pm" or "19:30"."""
    hour, past = divmod(minute, 60)
    pattern = trc("CLDR time", "h:mm a") if past else trc("CLDR time, on the hour", "h a")
    return dates.format_time(time(hour % 24, past), pattern, locale=locale())


def time_range(start: str, end: str) -> str:
    """Two times, as "5 pm–10 pm". Other languages give a shared unit once: "17–22 Uhr"."""
    unit = "" if language() == ENGLISH else " " + end.rpartition(" ")[2]
    return f"{start.removesuffix(unit)}–{end}"


def joined(words: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
    """Words as in "a, b and c", or "a, b or c"."""
    text = lists.format_list(words, style, locale())
    if language() == "es":  # "y" and "o" change before their own sound.
        text = re.sub(r" y (?=(?i:h?[ií](?![aeou])))", " e ", text)
        text = re.sub(r" o (?=(?i:h?[oó]))", " u ", text)
    return text


def labelled(label: str, text: str) -> str:
    """Two parts with a colon between them, which French sets off by a space."""
    return trc("colon", "{label}: {text}", label=label, text=text)


def language_name(code: str) -> str:
    """A language's name in that language."""
    return Locale.parse(code).get_display_name() or code
