"""Reads a day and a time: for a search, a table, a weekly table or the diary."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeAlias
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from engine.core.members import FIRST_YEAR, Period
from engine.core.places import MINUTES_PER_DAY
from engine.language.glossary import english_foods
from engine.language.lexicon import meanings, word_set
from engine.reading.tokens import Line, number, tokenise
from engine.search.hours import NIGHT_ENDS, NOW, When, day_as

_Parts: TypeAlias = dict[str, str]
"""What the named groups of the patterns in times.toml matched."""

_PARTS = ("date", "weekday", "weekend", "shift", "clock", "period", "zone")
_SHORTEST_DAY_ALONE = 6
"""With no other sign of a time, "sun" and "mon" are words of a name."""
_SATURDAY, _WEDNESDAY = 5, 2
_NOON = 12 * 60
_LAST_DINNER_HOUR = 10


@dataclass(frozen=True, slots=True)
class Timing:
    end: int
    """The position after its words."""
    when: When | None
    """None if the words say when, but not so that it can be told."""
    bare: bool = False
    """It is only an hour such as "at 5", which may be a house number."""
    weekend: bool = False


def read_time(
    line: Line,
    at: int,
    now: datetime,
    *,
    expected: bool = False,
    past: bool = False,
    last_pm_hour: int = 8,
) -> Timing | None:
    """The day and time that start at a word, as of `now`, whose clock they are put on.

    Unless a time is `expected` there, only unambiguous words count. A day with no week or year is
    the next such day or, if `past`, the latest. An hour with no am or pm is in the afternoon up to
    `last_pm_hour`, or to 10 beside a food for dinner, unless the line names a meal or a part of
    the day.
    """
    if (end := line.past("time_range", at)) > at:
        return Timing(end, None)
    parts, end = _parts(line, at, expected, past)
    if not (expected or _is_clear(parts)):
        return None
    vague = (end not in line.pauses or end == at) and not (past and _is_a_score(line, end))
    if vague and (unread := line.past("vague_time", end)) > end:
        return Timing(unread, None)
    if not parts:
        return None
    try:
        when = _when(parts, line, now, past, last_pm_hour)
    except (ValueError, OverflowError):  # No calendar has that day, or the parts disagree.
        when = None
    bare = parts.keys() <= {"clock", "lead", "hour", "until", "after", "before"}
    return Timing(end, when, bare, "weekend" in parts and "weekday" not in parts)


def _parts(line: Line, at: int, expected: bool, past: bool) -> tuple[_Parts, int]:
    """Take the longest part that follows, for as long as it is of a new kind."""
    parts: _Parts = {}
    while at < len(line) and not (past and _is_a_score(line, at)):
        options = []
        for kind in _PARTS:
            if kind not in parts and (found := line.match(f"time_{kind}", at)):
                part = {k.rstrip("12345"): v for k, v in found.groupdict().items() if v}
                end = line.end_of(found)
                whole = end <= line.next_pause(at) or "year" in part or "half" in part
                if whole and _belongs(kind, part, parts, expected, past):
                    options.append((end, {kind: found[0]} | part))
        if not options:
            break
        at, part = max(options, key=lambda option: option[0])
        parts = part | parts
    return parts, at


def _is_a_score(line: Line, at: int) -> bool:
    """After a visit, 9/10 is never a date."""
    return at in line.scores and line.scores[at][1].unmistakable


def _belongs(kind: str, part: _Parts, before: _Parts, expected: bool, past: bool) -> bool:
    if kind == "zone":
        return "hour" in before or "named" in before
    if kind == "period":  # In "pizza for lunch", lunch is the meal.
        return expected or part["period"].split()[-1] not in meanings("meals")
    if part.keys() == {"hour"}:  # After a past day, a bare number is a score.
        return not past and (expected or bool(before))
    return True


def _is_clear(parts: _Parts) -> bool:
    """Whether the words can be nothing but a time."""
    if "clock" in parts or "shift" in parts or "weekend" in parts:
        return True
    led = parts.get("lead", "").partition(" ")[0] in word_set("before_a_day")
    if "weekday" in parts:
        more = parts.keys() - {"weekday", "lead"}
        return led or bool(more) or len(parts["weekday"]) >= _SHORTEST_DAY_ALONE
    if "date" in parts:
        return led or "year" in parts or not {"nth", "holiday", "other"} & parts.keys()
    return "period" in parts and parts["period"] not in word_set("no_time_alone")


def _when(parts: _Parts, line: Line, now: datetime, past: bool, last_pm_hour: int) -> When:
    today = now.date()
    if "now" in parts:
        return NOW
    if moment := _moment(parts, now):
        return _at(moment, today)
    day = _day(parts, today, past)
    start, minutes, hour = NIGHT_ENDS, MINUTES_PER_DAY - NIGHT_ENDS, ""
    if "clock" in parts:
        start, minutes = _minute(parts, line, None if day else now, last_pm_hour), 1
        hour = next((edge for edge in ("until", "after", "before") if edge in parts), "at")
        start -= hour in ("until", "before")
    elif "period" in parts:
        hour = parts["period"]
        start, minutes = _period(hour)
    if "zone" in parts:
        there = now.astimezone(ZoneInfo(meanings("zones")[parts["zone"]]))
        moment = datetime.combine(day or there.date(), time(), there.tzinfo)
        moment += timedelta(minutes=start)
        moment += timedelta(days=day is None and moment < now)
        return _at(moment.astimezone(now.tzinfo), today)
    over = day == today and start + minutes <= now.hour * 60 + now.minute
    if day and over and not past and "date" not in parts:
        day += timedelta(weeks=1)
    by_name = "weekday" in parts or "weekend" in parts
    kept = None if day == today and not (hour or by_name) else day
    return When(hour, start, minutes, kept, day_as(day, today, by_name))


def _period(words: str) -> tuple[int, int]:
    """The minute at which a part of the day starts, and how many it lasts."""
    hour, minute, minutes = map(int, meanings("periods")[words].split())
    return 60 * hour + minute, minutes


def at_period(words: str) -> When:
    return When(words, *_period(words))


def is_undated(when: When) -> bool:
    """Whether it is an hour or a part of the day that may be on any day, unlike "tonight"."""
    tonight = when.hour_as in word_set("today")
    return not (when.day or when.start is None or when.minutes > _NOON or tonight)


def combined(old: When, new: When, today: date) -> When:
    """The newer time, with the day or the hour of the older if it says only the other."""
    if old.day and is_undated(new):
        dated, day, hour = old, old.day, new
    elif new.day and new.minutes > _NOON and is_undated(old):
        dated, day, hour = new, new.day, old
    else:
        return new
    by_name = dated.day_as in ("weekday", "date")
    return replace(hour, day=day, day_as=day_as(day, today, by_name))


def _at(moment: datetime, today: date) -> When:
    minute, day = moment.hour * 60 + moment.minute, moment.date()
    return When("at", minute, 1, day, "" if day == today else day_as(day, today))


def _moment(parts: _Parts, now: datetime) -> datetime | None:
    """The instant of a Discord timestamp, or of "in an hour and a half"."""
    if "stamp" in parts:
        return datetime.fromtimestamp(int(parts["stamp"]), now.tzinfo)
    hours = _count(parts.get("hours")) + 0.5 * ("half_hour" in parts or "and_half" in parts)
    delay = timedelta(hours=hours, minutes=_count(parts.get("minutes")))
    return (now.astimezone(UTC) + delay).astimezone(now.tzinfo) if delay else None


def _day(parts: _Parts, today: date, past: bool) -> date | None:
    named = _date(parts, today, past)
    weekday = int(meanings("weekdays")[parts["weekday"]]) if "weekday" in parts else None
    if named and weekday not in (None, named.weekday()):
        raise ValueError
    if weekday is None and "weekend" in parts and not named:
        sunday = today.weekday() > _SATURDAY and not {"last", "next"} & parts.keys()
        weekday = _WEDNESDAY if "midweek" in parts else today.weekday() if sunday else _SATURDAY
    span = int(meanings("spans").get(parts.get("span", ""), 7))
    ahead = _count(parts.get("ahead") or parts.get("beyond")) + ("next_week" in parts)
    back = _count(parts.get("ago")) + ("last_week" in parts)
    shift = (
        relativedelta(months=-int(back)) if "months" in parts else timedelta(span * (ahead - back))
    )
    if weekday is None:
        if "next_week" in parts or (named and "shift" in parts and "beyond" not in parts):
            raise ValueError
        return (named or today) + shift if named or "shift" in parts else None
    if "shift" in parts and "beyond" not in parts:  # "Sunday two weeks ago" is in that week.
        return today + shift + timedelta(weekday - (today + shift).weekday())
    if named:
        return named + shift
    if "last" in parts or "back" in parts or (past and not {"next", "coming"} & parts.keys()):
        gone = (today.weekday() - weekday) % 7 or 7 * ("last" in parts or "back" in parts)
        return today - timedelta(gone, weeks=max(0, _count(parts.get("back")) - 1))
    return today + timedelta((weekday - today.weekday()) % 7 or 7 * ("next" in parts)) + shift


def _date(parts: _Parts, today: date, past: bool) -> date | None:
    if "relative" in parts:
        return today + timedelta(int(meanings("relative_days")[parts["relative"]]))
    if "nth" in parts:
        day = _digits(parts["nth"])
        step = -(day > today.day) if past else int(day < today.day)
        return (today + relativedelta(months=step)).replace(day=day)
    if "holiday" in parts:
        month, day = map(int, meanings("holidays")[parts["holiday"]].split())
    elif "other" in parts:
        day, month = int(parts["one"]), int(parts["other"])
        if month > 12:
            day, month = month, day
        elif day <= 12 and day != month and parts.get("mark") != ".":
            raise ValueError  # 1/5 is in January or in May.
    elif "month" in parts:
        month = int(meanings("months").get(parts["month"], parts["month"]))
        day = _digits(parts["day"])
    else:
        return None
    if "year" in parts:
        return date(int(parts["year"]) + 2000 * (len(parts["year"]) == 2), month, day)
    this_year, present = (month, day), (today.month, today.day)
    return date(today.year + (-(this_year > present) if past else this_year < present), month, day)


def _minute(parts: _Parts, line: Line, now: datetime | None, last_pm_hour: int) -> int:
    """Minutes since midnight. The small hours that end a day ("until 2") are past 1,440."""
    if "named" in parts:
        return 60 * int(meanings("named_hours")[parts["named"]])
    hour, closing = int(number(parts["hour"])), "until" in parts or "after" in parts
    hour, minute = divmod(hour, 100) if hour > 24 else (hour, 0)  # "At 730"
    minute += 60 * hour + int(_count(parts.get("minute")))
    minute += int(meanings("fractions").get(parts.get("fraction", ""), 0))
    if "half" in parts:
        if hour > 12:
            raise ValueError
        minute += 60 * (hour % 12 - hour) + _NOON * (parts["half"] == "p")
    elif hour <= 12 and not parts["hour"].startswith("0"):
        if closing:
            minute += _NOON * (hour >= 5)
        elif hour < 12 and line.says("after_noon"):
            minute += _NOON
        elif hour < 12 and not line.says("before_noon"):
            gone = now and minute < now.hour * 60 + now.minute <= minute + _NOON
            dines = hour <= _LAST_DINNER_HOUR and _names_a_dinner(line)
            minute += _NOON * bool(hour <= last_pm_hour or gone or dines)
    late = closing or ("period" in parts and line.says("after_noon"))
    return minute + MINUTES_PER_DAY * (minute == 0 or (late and minute <= NIGHT_ENDS + 60))


def _names_a_dinner(line: Line) -> bool:
    return not (english_foods().isdisjoint(line.words) or line.says("morning_food"))


def _count(text: str | None) -> float:
    return number(text) if text else 0


def _digits(text: str) -> int:
    return int("".join(filter(str.isdigit, text)))


def read_weekly(text: str, now: datetime) -> tuple[int, int, str] | None:
    """The weekday and the minute that open a text, and the rest of it as typed."""
    line = tokenise(text)
    timing = read_time(line, 0, now, expected=True, last_pm_hour=7) if line.words else None
    if not (timing and (when := timing.when) and when.day and when.minutes == 1):
        return None
    rest = text[line.spans[timing.end - 1][1] :].lstrip(" ,.")
    return when.day.weekday(), (when.start or 0) % MINUTES_PER_DAY, rest


def read_period(text: str, today: date) -> Period | None:
    """From "last month", "march", "mar 2026", "2026-03", "year" or "2026"; otherwise None."""
    line = tokenise(text)
    if not (found := line.match("calendar_period")) or line.end_of(found) < len(line):
        return None
    if found["this_year"]:
        return Period(today.year - bool(found["last"]))
    if found["this_month"]:
        day = today - relativedelta(months=bool(found["last"]))
        return Period(day.year, day.month)
    month = int(meanings("months").get(found["month"]) or found["number"] or 0)
    year = int(found["year1"] or found["year2"] or today.year - (month > today.month))
    return Period(year, month or None) if year >= FIRST_YEAR else None
