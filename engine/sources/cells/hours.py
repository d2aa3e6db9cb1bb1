"""Opening hours in Yelp's shapes, and as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Any

from engine.core.places import MINUTES_PER_DAY, Hours
from engine.sources.cells.values import is_missing, unreadable

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
ALWAYS: Hours = tuple((day * MINUTES_PER_DAY, (day + 1) * MINUTES_PER_DAY) for day in range(7))

_NOON = MINUTES_PER_DAY // 2
_LONGEST = 1000
_DAY_OF = {name[:2]: number for number, name in enumerate(DAYS)}
_DAY_OF |= {"m": 0, "w": 2, "f": 4}
_DAY_GROUPS = {"weekday": range(5), "weekend": range(5, 7)}
_DAY_NAME = r"\b(?:mon?|tu(?:es?)?|we(?:d|dnes)?|th(?:ur?s?)?|fri?|sa(?:t|tur)?|sun?)(?:day)?s?\b"
_DAY = rf"(?:{_DAY_NAME}|\b[mwf]\b)"
_TIME = r"(?<!\d)(\d{1,2}?)(?:[:.h](\d\d?)|(\d\d)|h)?(?::\d\d)?(?!\d) ?(?:([ap])m?\b)?"
_SPAN = re.compile(f"{_TIME} ?- ?{_TIME}")
_TOKEN = re.compile(
    rf"""(?P<days>{_DAY}(?:\.?\ ?-\ ?{_DAY})?|\bweek(?:day|end)s?\b
        |\b(?:daily|every\ ?day|all\ (?:week|days)|7\ days(?:\ a\ week)?)\b)
    |(?P<all_day>\b24\ ?(?:/7|x7|hours?|hrs?|h)\b(?!\ ?-\ ?\d)|\ball\ day\b|\balways\b)
    |(?P<span>{_SPAN.pattern.replace(" ", "[ ]")})
    |(?P<closed>\b(?:closed?|off|shut|except)\b)
    |\b(?:open|hours|from|and|on|only|breakfast|brunch|lunch|dinner)\b
    |(?P<other>\w)""",
    re.VERBOSE,
)
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[−–—‐~]| (?:to|till?|until|thru|through) |(?<=[\dm])to(?=\d)", "-"),
        (r""": ?(?:\[\]|null|none|''|"")""", " closed"),
        (r"(?<=[\d ])([ap])\. ?m\b\.?", r"\1m"),
        (r"(?:12(?::00)? ?)?(?:noon|midday)", "12pm"),
        (r"(?:12(?::00)? ?)?midnight|(?<=-) ?(?:late|close)\b", "12am"),
    )
]
_24_HOUR_TIME = re.compile(r"(?<![\d:.])(?:0\d|1[3-9]|2[0-2]):\d\d")


def weekly_hours(days: Mapping[str, Any] | list[Any]) -> Hours:
    """Yelp's hours: day -> "11:0-2:0", day -> {"open", "close"}, or a list of "Monday 11:0-2:0"."""
    pairs = (
        days.items() if isinstance(days, Mapping) else (str(d).partition(" ")[::2] for d in days)
    )
    spans: set[tuple[int, int]] = set()
    blank = set()
    for name, value in pairs:
        if (day := _DAY_OF.get(name[:2].lower())) is None:
            continue
        text = f"{value.get('open')}-{value.get('close')}" if isinstance(value, dict) else value
        if text in ("0:0-0:0", "00:00-00:00"):
            blank.add(day)
        else:
            spans.update(_yelp_day(day, str(text)))
    # Yelp writes 0:0-0:0 for a day that it knows nothing of, and on all seven for "always open".
    return ALWAYS if len(blank) == len(DAYS) else tuple(sorted(spans))


@lru_cache(maxsize=1 << 14)
def typed_hours(cell: str) -> Hours:
    """A week from text such as "Mon-Fri 11-2, 5-10pm; Sat noon-midnight; closed Sundays".

    Times with no days hold on every day. A later rule replaces the spans that it overlaps.
    """
    if is_missing(cell):
        return ()
    text = _tidy(cell)
    on_24_hour_clock = bool(_24_HOUR_TIME.search(text.replace("00:00", "")))
    week: list[list[tuple[int, int]]] = [[] for _ in DAYS]
    try:
        for days, times in _rules(text):
            spans = list(_spans(times, on_24_hour_clock))
            for day in days:
                kept = [(a, b) for a, b in week[day] if all(b <= c or d <= a for c, d in spans)]
                week[day] = kept + spans if spans else []
    except ValueError:
        raise unreadable(cell, '"{cell}" is not opening hours') from None
    return tuple(sorted({span for day, spans in enumerate(week) for span in _on(day, spans)}))


def days_named(cell: str) -> frozenset[int]:
    """The days of "Monday" or "Sun-Tue", from 0 for Monday."""
    if is_missing(cell):
        return frozenset()
    with suppress(ValueError):
        (kind, words), *rest = (run for run in _runs(_tidy(cell)) if run[0] != "C")
        if kind == "D" and not rest:
            return frozenset(_days(words))
    raise unreadable(cell, '"{cell}" is not days of the week')


def likely_closing(opens: int, closes: int, written_hour: str) -> int:
    """`closes`, or twelve hours earlier: "11:00-09:00" and "9:00-5:00" do not last all night."""
    next_day = closes - MINUTES_PER_DAY
    is_long = next_day > 6 * 60 or (closes - opens >= 19 * 60 and written_hour[:1] not in "02")
    return closes - _NOON if is_long and 60 <= next_day < opens <= _NOON else closes


@lru_cache(maxsize=1 << 14)
def _yelp_day(day: int, text: str) -> Hours:
    try:
        return _on(day, [_span(found, literal=True) for found in _SPAN.finditer(_tidy(text))])
    except ValueError:
        return ()


def _on(day: int, spans: Iterable[tuple[int, int]]) -> Hours:
    return tuple((day * MINUTES_PER_DAY + a, day * MINUTES_PER_DAY + b) for a, b in spans)


def _tidy(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", cell[:_LONGEST]).lower().split())
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return text


def _rules(text: str) -> Iterator[tuple[set[int], list[str]]]:
    """Each set of days with its times, whichever comes first. No times means closed."""
    runs = _runs(text)
    kinds = "".join(kind for kind, _ in runs)
    at = 0
    while at < len(runs):
        # In "11-9, Sun 12-8" the first times stand alone, unlike in "11-9 Mon-Sat, 12-8 Sun".
        alone = re.fullmatch("T(D[TC])+", kinds[at:])
        if not alone and (pair := kinds[at : at + 2]) in ("DT", "DC", "TD", "CD"):
            words = dict(runs[at : at + 2])
            yield _days(words["D"]), words["T"] if "T" in pair else []
            at += 2
        elif kinds[at] == "T" or kinds == "C":
            yield set(range(len(DAYS))), runs[at][1] if kinds[at] == "T" else []
            at += 1
        else:
            raise ValueError("days with no times")


def _runs(text: str) -> list[tuple[str, list[str]]]:
    """The runs of Days, Times and words for Closed."""
    tokens: list[tuple[str, str]] = []
    for found in _TOKEN.finditer(text):
        if found["other"]:
            raise ValueError("an unknown word")
        if found["days"] or (found["closed"] == "except" and tokens and tokens[-1][0] == "D"):
            tokens.append(("D", found[0]))
        elif found["closed"] or found["all_day"] or found["span"]:
            tokens.append(("C" if found["closed"] else "T", found[0]))
    if not tokens:
        raise ValueError("no hours")
    return [(kind, [word for _, word in run]) for kind, run in groupby(tokens, lambda t: t[0])]


def _days(words: list[str]) -> set[int]:
    if "except" in words:
        at = words.index("except")
        return _days(words[:at]) - _days(words[at + 1 :])
    days: set[int] = set()
    for word in words:
        if ends := [_DAY_OF[name[:2]] for name in re.findall(_DAY, word)]:
            days.update((ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1))
        else:
            days.update(_DAY_GROUPS.get(word[:7], range(7)))
    return days


def _spans(times: list[str], on_24_hour_clock: bool) -> Iterator[tuple[int, int]]:
    after = 0
    for number, text in enumerate(times, 1):
        if found := _SPAN.fullmatch(text):
            hours = found[1], found[5]
            has_minutes = (found[2] or found[3]) and (found[6] or found[7])
            literal = any(hour[0] == "0" or int(hour) > 12 for hour in hours) or bool(
                has_minutes and (on_24_hour_clock or len(found[1] + found[5]) == 4)
            )
            opens, after = _span(found, literal, after, is_last=number == len(times))
            after = after if found[8] else likely_closing(opens, after, found[5])
            yield opens, after
        else:
            yield 0, MINUTES_PER_DAY


def _span(
    found: re.Match[str], literal: bool, after: int = 0, is_last: bool = True
) -> tuple[int, int]:
    """Minutes from the day's start. Unless `literal`, a bare time may be am or pm."""
    opens, closes = _minutes(*found.group(1, 2, 3, 4)), _minutes(*found.group(5, 6, 7, 8))
    if not found[4] and (found[8] or not literal) and opens < 13 * 60 and found[1][0] != "0":
        opens = _likely_opening(opens % _NOON, closes, found[8], after)
    if opens == MINUTES_PER_DAY:
        opens = 0
    if opens > MINUTES_PER_DAY or closes >= 2 * MINUTES_PER_DAY:
        raise ValueError("no such time")
    if found[8] or literal:
        return opens, opens + ((closes - opens) % MINUTES_PER_DAY or MINUTES_PER_DAY)
    closes = opens + ((closes - opens) % _NOON or _NOON)
    # "8-10" on its own is a long day, but before "12-3" it is breakfast.
    is_too_short = is_last and closes <= _NOON and closes - opens <= (120 if found[6] else 240)
    return opens, closes + _NOON if is_too_short else closes


def _likely_opening(morning: int, closes: int, closing_half: str | None, after: int) -> int:
    """`morning`, or twelve hours later."""
    if closing_half == "p":
        is_later = morning + _NOON < closes
    elif closing_half == "a":
        is_later = morning < 60 or closes <= morning < 10 * 60
    else:
        is_later = morning < 6 * 60 or (morning < 7 * 60 and 9 * 60 <= closes <= _NOON)
    return morning + _NOON if is_later or morning < after else morning


def _minutes(hour: str, minute: str | None, run_on: str | None, half: str | None) -> int:
    hours, minutes = int(hour), int(minute or run_on or 0)
    if minutes >= 60 or (half and hours > 24):
        raise ValueError("no such time")
    if half and hours <= 12:
        hours = hours % 12 + (12 if half == "p" else 0)
    return hours * 60 + minutes
