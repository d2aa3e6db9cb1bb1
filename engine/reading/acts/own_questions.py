"""Questions about the member's own visits and ratings."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from engine.language.lexicon import pattern, table
from engine.reading.names.in_argument import read_name
from engine.reading.phrases import Phrases
from engine.reading.references import Shown, pointed_at
from engine.reading.searches import read_query
from engine.reading.times import read_period, read_time
from engine.reading.tokens import Line, number, tokenise
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.results import Named

_OF_A_PLACE = ("last", "count", "stars", "notes", "been")
_SATURDAY = 5
_NAMING = (q.Food, q.Inside, q.Downtown, q.Price, q.Feature, q.Mood)


@dataclass(frozen=True, slots=True)
class OwnQuestion:
    kind: str
    """A key of `[own_questions]`."""
    place: Named | None = None
    only: str = ""
    """Or else what it is about, as `!diary` and `!ratings` take it: a search, or some days."""
    count: int = 0
    """How many of their best or worst it asks for."""


def read_own_question(scope: Scope, line: Line, plain: Line, shown: Shown) -> OwnQuestion | None:
    """None unless all the words after its opening are a place, a search or some past days."""
    for kind in table("own_questions"):
        for start in dict.fromkeys([0, plain.past("own_opening", 0)]):
            found = pattern("own_questions", kind).match(plain.text, plain.offsets[start])
            if found is None:
                continue
            first, count = plain.end_of(found), found.groupdict().get("count")
            if kind in ("best", "worst") and (counted := plain.match("own_count", first)):
                first, count = first + 1, counted[0]
            question = OwnQuestion(kind, count=int(number(count)) if count else 0)
            if read := _about(scope, line, plain, shown, question, first):
                return read
    return None


def _about(
    scope: Scope, line: Line, plain: Line, shown: Shown, question: OwnQuestion, first: int
) -> OwnQuestion | None:
    kind, rest = question.kind, range(first, len(line))
    ending = pattern("own_ending")
    end = next((at for at in rest if ending.match(plain.text, plain.offsets[at])), len(line))
    if kind in ("day", "count", "been") and read_days(line.as_typed(first, end), scope.asker.now):
        return replace(question, only=line.as_typed(first, end))
    if first == end or plain.match("no_subject", first, end):
        listed = kind == "been" and plain.says("any_of_the_list")
        about = listed or (kind in _OF_A_PLACE and first == end and shown.subject is not None)
        if about and not plain.says("of_all_places"):
            return replace(question, place=shown.it())
        return None if kind in ("stars", "been") else question
    if kind in _OF_A_PLACE and plain.past("any_of_the_list", first) == end and shown.page:
        return replace(question, place=replace(shown, subject=None).it())
    if kind in _OF_A_PLACE and plain.past("pronoun", first) == end:
        return replace(question, place=shown.it())
    if kind in _OF_A_PLACE and (named := pointed_at(plain, shown, first, end)):
        return replace(question, place=named)
    text = line.as_typed(first, end)
    meanings = [clause.meaning for clause in read_query(Phrases(scope, tokenise(text))).clauses]
    searches = any(isinstance(meaning, _NAMING) for meaning in meanings)
    searches &= not any(isinstance(meaning, q.Word | When) for meaning in meanings)
    named = read_name(scope, text) if kind in _OF_A_PLACE else None
    if searches and not (named and named.grade == "exact" and end - first > 1):
        told = kind == "hidden" or plain.says("telling_a_favourite")
        return None if told else replace(question, only=text)
    if named is None or (named.grade == "loose" and plain.match("function", first)):
        return None
    return replace(question, place=named)


def read_days(text: str, now: datetime) -> tuple[date, date] | None:
    """The first and last of the past days that are all of a text: "friday", "last week", "2026"."""
    line, today = tokenise(text), now.date()
    if period := read_period(text, today):
        last = period.first_day.replace(month=period.month or 12, day=28) + timedelta(4)
        return period.first_day, last - timedelta(last.day)
    if span := line.match("own_span"):
        if span["weekend"]:
            saturday = today - timedelta((today.weekday() - _SATURDAY) % 7)
            saturday -= timedelta(weeks=span["which"] == "last" and today.weekday() >= _SATURDAY)
            return saturday, saturday + timedelta(1)
        monday = today - timedelta(today.weekday(), weeks=span["which"] == "last")
        return (
            (today - timedelta(7), today)
            if span["which"] == "past"
            else (monday, monday + timedelta(6))
        )
    timing = read_time(line, 0, now, past=True) or read_time(line, 0, now, expected=True, past=True)
    if timing is None or timing.end < len(line) or timing.when is None:
        return None
    day = timing.when.day or (today if line.says("today") or line.says("day_word") else None)
    return (day, day) if day and day <= today else None
