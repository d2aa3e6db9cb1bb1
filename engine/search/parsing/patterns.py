"""Reads the clauses that hold numbers: times, prices and distances.

Each reader is given the rest of the line and returns how much of it it read, and as what.
"""

import re
from typing import NamedTuple, cast

from engine.core.geo import AMOUNT, UNIT, Area, parse_distance
from engine.core.places import MINUTES_PER_DAY
from engine.language.lexicon import table
from engine.search import query as q
from engine.search.hours import DAYS, NIGHT_ENDS, When, clock
from engine.search.parsing.tokens import COORDINATES
from engine.search.results import Order

_ORDERS = {word: order for order, words in table("orders").items() for word in words}
_SORT = re.compile(
    r"(?:(?:sort|sorted|order|ordered|rank|ranked)(?: by)?|by) (?:the )?"
    rf"({'|'.join(sorted(_ORDERS, key=len, reverse=True))}) "
)
_AT_MOST = "under|below|less than|cheaper than|up to|max|at most|no more than"
_PRICE = re.compile(
    rf"(?:(?P<under>{_AT_MOST}) )?(?P<signs>\${{1,4}}) (?:(?:to |or )?(?P<to>\${{1,4}}) )?"
    r"(?:(?:or|and) (?:(?P<less>less|under|below|cheaper|lower)|(?P<more>more|up|above)) )?"
)
_DOLLARS = re.compile(
    rf"(?:(?:{_AT_MOST}) )?(?:\$(\d{{1,4}})|(\d{{1,4}}) (?:dollars?|bucks|\$)) "
    rf"|(?:under|below|less than) (\d\d|[5-9]) (?!(?:{UNIT}|stars?|min\w*|blocks?|people) )"
)
_PRICED = re.compile(
    r"(?:(?P<low>low|lowest|cheap|rock bottom|bargain)"
    r"|(?P<fair>good|great|best|decent|fair|nice|well|reasonable|(?:decent|fair|nice|reasonab)ly)"
    r"|(?P<middle>average|medium|mid|moderate)|(?P<high>high|higher|highly|highest))"
    r" pric(?:es?|ed|ing) "
)
_UNWILLING = (
    r"(?:not|dont|do not|doesnt|does not|cant|cannot|wont|without|rather not|no need)"
    r"(?: (?:really|tryna|trying|looking|want|wanna|wanting|gonna|going|having|have|afford|to"
    r"|feel like|be))* "
)
_THRIFT = re.compile(
    rf"{_UNWILLING}(?:spend|pay|drop|blow|cost)(?:ing)? (?:(?:too|that|very|a|an) )*"
    r"(?:much|lots?|loads|ton|fortune|bomb|big|arm and a leg)(?: (?:of )?(?:money|cash))? "
    r"(?!attention)"
)
_NOT_FAR = re.compile(
    rf"{_UNWILLING}(?:driv|walk|travell?|go)(?:e|ing)? (?:(?:too|that|very) )?far "
)
_PRICE_BANDS = {"low": (1, 1), "fair": (1, 2), "middle": (2, 2), "high": (3, 4)}
_DOLLARS_A_HEAD = (10, 30, 60)
"""The most that Yelp's $, $$ and $$$ stand for."""
_AVERAGE = re.compile(
    r"(?:(?:at least|rated|over|above|min) )*([1-4](?:\.\d)?|5(?:\.0)?) "
    r"(?:or more (?:stars? )?|stars? (?:(?:or|and) (?:more|up|above|better|higher) )?)"
)
_TOP_AVERAGE = 4.5
_PARTY = re.compile(
    r"(?:(?:table |dinner |lunch )?for|(?:group|party) of) (\d\d?) "
    r"(?![ap]m |dollars |bucks )(?:people )?|(?:like |about )?(\d\d?) (?:of us|people|guests) "
)
_GROUP = 5
_WITHIN = re.compile(
    rf"within ((?:{AMOUNT})(?: ?(?:{UNIT}))?) (?!min)"
    rf"|(?:(?:{_AT_MOST}|in) )?(?!am )((?:{AMOUNT}) ?(?:{UNIT})) (?:away |radius )?"
)
_TRIP = re.compile(
    r"(?:within |in |under )?(?:(?:a )?(\d{1,3}) ?min(?:ute)?s? (walk |drive |away )?"
    r"|walking distance |walkable |(?:can |could )?walk to |on foot |(?:a )?short walk )"
)
_WALKING_KM_A_MINUTE, _DRIVING_KM_A_MINUTE, _SHORT_WALK_MINUTES = 0.08, 0.6, 15
_POINT = re.compile(rf"(?:(?:in|near|at|around|of|from|to) )*{COORDINATES} ")

_WEEKDAYS = {
    spelling: number
    for number, day in enumerate(DAYS)
    for spelling in (day.lower(), f"{day.lower()}s", day[:3].lower())
} | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3, "weekend": 5, "weekends": 5, "weekdays": 2}
_SHORTEST_DAY_ALONE = 6
"""Without "open", "sun" and "mon" are words of a name."""
_PERIODS = {
    "late": (22 * 60 + 59, 4 * 60),
    "late night": (22 * 60 + 59, 4 * 60),
    "early": (5 * 60, 2 * 60 + 1),
    "morning": (8 * 60, 3 * 60),
    "afternoon": (14 * 60, 2 * 60),
    "evening": (18 * 60 + 30, 2 * 60),
    "night": (19 * 60, 3 * 60),
    "tonight": (19 * 60, 5 * 60),
    "for breakfast": (7 * 60, 3 * 60),
    "for lunch": (12 * 60, 90),
    "for dinner": (18 * 60 + 30, 2 * 60),
}
_TIME_PART = re.compile(
    r"(?:(?:on|this|the|in the|at|by|around|(?P<until>until|till|til)"
    r"|(?P<after>after|past)|(?P<before>before)) )*(?:"
    r"(?P<now>right now|now|rn|currently|atm(?= $))"
    rf"|(?P<day>{'|'.join(_WEEKDAYS)}|today|tomorrow)"
    rf"|(?P<period>{'|'.join(sorted(_PERIODS, key=len, reverse=True))})"
    r"|(?P<named>noon|midnight)"
    r"|(?P<hour>[01]?\d|2[0-4])(?:[:.](?P<minute>[0-5]\d))?(?: ?(?P<half>[ap])m| oclock)?"
    rf"(?! (?:{UNIT}|stars?|hours?|hrs?|7|or more) )"
    r") "
)
_NOT_SHUT = re.compile(
    r"(?:(?:dont|do not) (?:show|give|list|want)(?: me| us)?|no|not|nothing|isnt|arent|hide|skip)"
    r"(?: (?:any|the|anything|places|ones|that|thats|is|are|already|currently))* (?:closed|shut) "
    rf"(?!(?:on |at |for |{'|'.join(_WEEKDAYS)}))"
)
_OPEN = re.compile(r"(?:(?:still|currently|now|stays?) )?(?:open |opens |opened )+")


class PatternMatch(NamedTuple):
    text: str
    meaning: q.Meaning
    implied: bool = False


def read_pattern(rest: str, units: str) -> PatternMatch | None:
    """`rest` is words, each followed by one space."""
    if found := _SORT.match(rest):
        return PatternMatch(found[0], q.Sort(cast(Order, _ORDERS[found[1]])))
    if (found := _POINT.match(rest)) and abs(float(found[1])) <= 90 and abs(float(found[2])) <= 180:
        latitude, longitude = float(found[1]), float(found[2])
        label = f"{latitude:.3f}, {longitude:.3f}"
        return PatternMatch(found[0], q.Near(Area(label, "", latitude, longitude)))
    if found := _PARTY.match(rest):
        if int(found[1] or found[2]) < _GROUP:
            return PatternMatch(found[0], q.Filler(venue=True))
        return PatternMatch(found[0], q.Feature("good for groups"), implied=True)
    if found := _AVERAGE.match(rest):
        # A "5 star restaurant" is one of the best. Only places with a few reviews average 5.
        stars = min(float(found[1]), _TOP_AVERAGE if found[0].endswith("star ") else 5)
        return PatternMatch(found[0], q.MinAverage(stars))
    return _read_price(rest) or _read_distance(rest, units) or _read_time(rest)


def _read_price(rest: str) -> PatternMatch | None:
    if found := _THRIFT.match(rest):
        return PatternMatch(found[0], q.Price(*_PRICE_BANDS["fair"]))
    if found := _PRICED.match(rest):
        return PatternMatch(found[0], q.Price(*_PRICE_BANDS[found.lastgroup or ""]))
    if found := _DOLLARS.match(rest):
        dollars = int(found[1] or found[2] or found[3])
        return PatternMatch(
            found[0], q.Price(1, 1 + sum(dollars > most for most in _DOLLARS_A_HEAD))
        )
    if not (found := _PRICE.match(rest)):
        return None
    lowest, highest = sorted((len(found["signs"]), len(found["to"] or found["signs"])))
    if found["under"] in ("under", "below", "less than", "cheaper than"):
        highest = max(1, highest - 1)
    if found["under"] or found["less"]:
        lowest = 1
    return PatternMatch(found[0], q.Price(lowest, 4 if found["more"] else highest))


def _read_distance(rest: str, units: str) -> PatternMatch | None:
    if found := _NOT_FAR.match(rest):
        return PatternMatch(found[0], q.NearMe())
    if found := _TRIP.match(rest):
        on_foot = not found[1] or found[2] == "walk "
        pace = _WALKING_KM_A_MINUTE if on_foot else _DRIVING_KM_A_MINUTE
        return PatternMatch(found[0], q.Within(int(found[1] or _SHORT_WALK_MINUTES) * pace, units))
    if (found := _WITHIN.match(rest)) and (km := parse_distance(found[1] or found[2], units)):
        typed = "mi" if "mi" in found[0] else "km" if re.search(r"[\d ]k|\dm", found[0]) else units
        return PatternMatch(found[0], q.Within(km, typed))
    return None


def _read_time(rest: str) -> PatternMatch | None:
    """Read "open" and a day and a time in either order. Unambiguous times need no "open"."""
    if found := _NOT_SHUT.match(rest):
        return PatternMatch(found[0], _when(None, None))
    opening = _OPEN.match(rest)
    end = opening.end() if opening else 0
    if opening and rest.startswith(("24 ", "all night "), end):
        return PatternMatch(opening[0], q.Filler())
    day = time = None
    while part := _TIME_PART.match(rest, end):
        if not opening and not _is_clear(part, after_day=day is not None):
            break
        if part["day"] and day is None:
            day = part["day"]
        elif not part["day"] and (time is None or time["period"]):
            time = part if time is None or not part["period"] else time
        else:
            break
        end = part.end()
    if not end:
        return None
    return PatternMatch(rest[:end], _when(day, time), implied=not opening)


def _is_clear(part: re.Match[str], after_day: bool) -> bool:
    if part["day"]:
        return len(part["day"]) >= _SHORTEST_DAY_ALONE or part["day"] == "today"
    if part["period"]:
        period = part["period"]
        return not period.startswith("for ") and (after_day or period != "night")
    return not part["hour"] or bool(part["half"] or ":" in part[0])


def _when(day: str | None, time: re.Match[str] | None) -> When:
    if (day is None and time is None) or (time and time["now"]):
        return When("open now")
    if time is None:
        words, start, minutes = "", NIGHT_ENDS, MINUTES_PER_DAY - NIGHT_ENDS
    elif time["period"]:
        words, (start, minutes) = time["period"], _PERIODS[time["period"]]
    else:
        start, minutes = _minute_of_day(time), 1
        preposition = next((word for word in ("until", "after", "before") if time[word]), "at")
        words = f"{preposition} {clock(start)}"
        start -= preposition in ("until", "before")
    weekday, days_ahead = _WEEKDAYS.get(day or ""), int(day == "tomorrow")
    named_day = DAYS[weekday] if weekday is not None else day
    label = " ".join(filter(None, ("open", named_day, words)))
    return When(label, start, minutes, weekday, days_ahead)


def _minute_of_day(time: re.Match[str]) -> int:
    """Minutes since midnight. The small hours that end a day ("until 2") are past 1,440."""
    if time["named"]:
        return 12 * 60 if time["named"] == "noon" else MINUTES_PER_DAY
    hour, closing = int(time["hour"]), bool(time["until"] or time["after"])
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"] == "p")
    elif not time["hour"].startswith("0") and hour <= 12:
        # With no am or pm, the hour at which people would ask it.
        hour += 12 if (hour >= 5 if closing else hour <= 8) else 0
    minute = hour * 60 + int(time["minute"] or 0)
    return minute + MINUTES_PER_DAY * (minute == 0 or (closing and minute <= NIGHT_ENDS + 60))
