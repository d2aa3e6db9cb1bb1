"""Reading a past day, such as "yesterday", "on friday" or "3 jan", and a month or a year."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

from engine.core.errors import ForkcastError

FIRST_YEAR = 1990
_NAMES = parserinfo()
_SHORT_FORMS = {"weds": "wed", "tues": "tue", "thur": "thu", "thurs": "thu"}
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_DAYS_AGO = {
    **dict.fromkeys(("today", "tonight", "just now", "earlier", "earlier today"), 0),
    **dict.fromkeys(("this morning", "this afternoon", "this evening"), 0),
    **dict.fromkeys(("yesterday", "yday", "last night", "last nite", "last evening"), 1),
    **dict.fromkeys(("day before yesterday", "the day before yesterday"), 2),
    "last week": 7,
    "tomorrow": -1,
}
_WEEKEND = re.compile(r"(?:last|this|(?:at|on|over) the) weekend")
_TIME_OF_DAY = re.compile(
    r"(?<!this)(?<!last) (?:morning|afternoon|evening|night|lunchtime"
    r"|(?:for |at )?(?:breakfast|brunch|lunch|dinner))$|^for (?:breakfast|brunch|lunch|dinner) "
)
_AGO = re.compile(rf"([0-9]{{1,3}}|{'|'.join(_COUNTS)}) (day|week|month)s? ago")
_WEEKDAY = re.compile(r"(last |this past |this )?([a-z]+)")
_NUMBER, _MONTH = r"(?P<day>[0-2]?[0-9]|3[01])(?:st|nd|rd|th)?", r"(?P<month>[a-z]+)"
_YEAR = r"(?: (?P<year>[0-9]{4}))?"
_DATES = (
    re.compile(rf"(?:the )?{_NUMBER} ?(?:of )?{_MONTH}{_YEAR}"),
    re.compile(rf"{_MONTH} (?:the )?{_NUMBER}{_YEAR}"),
    re.compile(r"(?P<year>[0-9]{4})-(?P<month>[0-9]{1,2})-(?P<day>[0-9]{1,2})"),
)
_PERIOD = re.compile(r"(?P<month>[a-z]+)?(?: ?(?P<year>[0-9]{4})(?:-(?P<number>0?[1-9]|1[0-2]))?)?")


def parse_day(text: str, today: date) -> date | None:
    """The day that the whole of `text` names, or None. With no year or week, the latest such day.

    A day that is still to come, or that no calendar has, raises ForkcastError.
    """
    words = _TIME_OF_DAY.sub("", _words(text))
    try:
        day = _relative_day(words, today) or _calendar_day(words.removeprefix("on "), today)
    except ValueError:
        raise ForkcastError(f"There is no such day as “{text.strip()}”.") from None
    if day and not (day.year >= FIRST_YEAR and day <= today):
        cause = "is still to come" if day > today else f"is before {FIRST_YEAR}"
        raise ForkcastError(f"“{text.strip()}” {cause}, so nothing was saved.")
    return day


def _words(text: str) -> str:
    return " ".join(re.sub(r"[,.!]", " ", text.lower()).split())


def _relative_day(words: str, today: date) -> date | None:
    if words in _DAYS_AGO:
        return today - timedelta(_DAYS_AGO[words])
    if ago := _AGO.fullmatch(words):
        count = _COUNTS.get(ago[1]) or int(ago[1])
        if ago[2] == "month":
            return today - relativedelta(months=count)
        return today - timedelta(count * (7 if ago[2] == "week" else 1))
    if ordinal := re.fullmatch(r"(?:on )?the ([0-9]{1,2})(?:st|nd|rd|th)", words):
        month = today - relativedelta(months=int(int(ordinal[1]) > today.day))
        return month.replace(day=int(ordinal[1]))
    if _WEEKEND.fullmatch(words):
        words = "last saturday" if words.startswith("last") else "saturday"
    named = _WEEKDAY.fullmatch(words.removeprefix("on "))
    if named and (weekday := parse_weekday(named[2])) is not None:
        return today - timedelta((today.weekday() - weekday) % 7 or 7 * (named[1] == "last "))
    return None


def parse_weekday(word: str) -> int | None:
    """0 for Monday."""
    return _NAMES.weekday(_SHORT_FORMS.get(word, word))


def _calendar_day(words: str, today: date) -> date | None:
    for found in filter(None, (pattern.fullmatch(words) for pattern in _DATES)):
        month = int(found["month"]) if found["month"].isdigit() else _NAMES.month(found["month"])
        if month is not None:
            day = int(found["day"])
            latest = today.year - ((month, day) > (today.month, today.day))
            return date(int(found["year"] or latest), month, day)
    return None


@dataclass(frozen=True, slots=True)
class Period:
    """A month, or a whole year."""

    year: int
    month: int | None = None

    def __contains__(self, day: date) -> bool:
        return day.year == self.year and self.month in (None, day.month)

    def __str__(self) -> str:
        return f"{self.first_day:%B %Y}" if self.month else str(self.year)

    @property
    def first_day(self) -> date:
        return date(self.year, self.month or 1, 1)


def parse_period(text: str, today: date) -> Period | None:
    """From "last month", "march", "mar 2026", "2026-03", "year" or "2026"; otherwise None."""
    words = re.sub(r"^(?:in|for|of) ", "", _words(text))
    if relative := re.fullmatch(r"(?:(last|this|the) )?(month|year)", words):
        back = int(relative[1] == "last")
        if relative[2] == "year":
            return Period(today.year - back)
        day = today - relativedelta(months=back)
        return Period(day.year, day.month)
    if not words or not (found := _PERIOD.fullmatch(words)):
        return None
    month = _NAMES.month(found["month"]) if found["month"] else int(found["number"] or 0)
    if month is None:
        return None
    year = int(found["year"] or today.year - (month > today.month))
    return Period(year, month or None) if year >= FIRST_YEAR else None
