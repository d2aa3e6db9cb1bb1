"""The clauses that only a table is told: joining, leaving, voting, vetoing, and a new time."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from engine.language.lexicon import meanings, pattern, table
from engine.reading.needs import Needs
from engine.reading.references import Shown, pointers
from engine.reading.searches import Search
from engine.reading.times import read_time
from engine.reading.tokens import Line, number
from engine.reading.wishes import meaningful
from engine.search.hours import When
from engine.search.query import Clause, Query, field_of

ONLY_ASKS = ("who", "late", "keep")
"""The forms that change nothing."""
_USUAL_SHIFT = 30
_MINUTES = {"half": 30, "hours": 60, "minutes": 1, "days": 24 * 60}
_RAISED_HANDS = frozenset("🙋✋")
_MAY_ASK = ("vote", "options", "decide", "ask_time", *ONLY_ASKS)
"""With a question mark, any other form only wonders."""


@dataclass(frozen=True, slots=True)
class TableSeen:
    """A channel's table, as it stands for the member who speaks."""

    token: str
    state: Literal["open", "decided", "over"]
    at: datetime
    """The meal's time, on the places' own clock."""
    shown: Shown
    search: Search
    """Its wishes, without its time and its needs."""
    needs: Needs = ()
    seated: bool = False
    addressed: bool = False
    """They reply to its message, or were invited to it."""
    in_view: bool = True
    """It is open, and they have had no list of their own since."""


@dataclass(frozen=True, slots=True)
class Move:
    """A new time for a table. What it leaves unsaid stays as it was."""

    when: When | None = None
    meal: str = ""
    minutes: int = 0
    """How much later."""
    either_half: bool = False
    """The hour had no am or pm."""


@dataclass(frozen=True, slots=True)
class TableTalk:
    """What a message asks of a table."""

    joins: bool = False
    act: str = ""
    """One of the table's forms, or "others"."""
    rows: tuple[int, ...] = ()
    move: Move | None = None
    search: Search | None = None
    """The table's new wishes."""
    needs: Needs | None = None
    """Its new allergies and diets."""
    diets: Needs = ()
    """The speaker's own, which the table could keep to."""
    late_needs: Needs = ()
    """Allergies that were told after the place was chosen."""
    closed: bool = True
    """The words can mean nothing else, so they need no tap."""
    suggests: bool = False
    """The search is the speaker's own, and is only offered to the table."""
    aside: bool = False
    """The message also asks something for the speaker alone."""
    unread: str = ""
    """Words that asked nothing of the table."""

    @property
    def changes(self) -> bool:
        return (self.move, self.search, self.needs) != (None, None, None)


def read_forms(plain: Line, seen: TableSeen | None, now: datetime) -> tuple[TableTalk, list[int]]:
    """What the clauses that fit a form ask for, and the positions of the other words."""
    line, listed = _marked(plain, seen.shown if seen and seen.in_view else Shown())
    live = seen if seen and seen.state != "over" else None
    talk = TableTalk(joins=bool(live and plain.pictures) and {*plain.pictures} <= _RAISED_HANDS)
    rest: list[int] = []
    at = 0
    while at < len(line):
        start = line.past("table_link", at)
        kinds = ("table_forms", "short_table_forms") if live and not at else ("table_forms",)
        forms = (_form(line, first, kind) for kind in kinds for first in (start, at))
        act, end = next((form for form in forms if form[0]), ("", at))
        moved = live and _move(plain, start, live.at, now, expected=talk.act == "ask_time")
        if moved and (moved[1] > end or (moved[1] == end and act == "favour")):
            talk, end = replace(talk, move=moved[0]), moved[1]
        elif act == "join":
            talk = replace(talk, joins=True)
        elif act and talk.act in ("", act, "late", "maybe"):
            rows = (row for word in range(at, end) for row in listed.get(word, ()))
            wonders = act not in _MAY_ASK and line.only(range(at, end)).questioned
            talk = replace(
                talk, act=act, rows=(*talk.rows, *rows), closed=talk.closed and not wonders
            )
        elif start > at and (start == len(line) or (start in line.pauses and not rest)):
            end = start
        elif not (talk.act in ("veto", "leave") and (end := _reason(line, start))):
            turns = (first for first, _ in line.find("table_turn") if first > start)
            end = min(line.next_pause(start), next(turns, len(line)))
            rest += range(at if rest else start, end)
        at = end
    if talk.move and line.says("any_but"):
        return TableTalk(joins=talk.joins, act="ask_time"), []
    # "Can't make it, can we do Friday?" and "Sounds good, I'm in."
    if (talk.move and talk.act in ("leave", "ask_time")) or (
        talk.act == "maybe" and (talk.joins or talk.move or rest)
    ):
        talk = replace(talk, act="", closed=True)
    return replace(talk, rows=tuple(dict.fromkeys(talk.rows))), rest


def _marked(plain: Line, shown: Shown) -> tuple[Line, dict[int, tuple[int, ...]]]:
    """The line with "+1", "-1" and NAME as words, and the rows for which each NAME stands."""
    words = list(plain.words)
    listed: dict[int, tuple[int, ...]] = {}
    for pointer in pointers(plain, shown):
        if pointer.rows:
            listed |= dict.fromkeys(range(pointer.first, pointer.last), pointer.rows)
    for at, word in enumerate(words):
        if (
            word.isdigit()
            and (sign := plain.gap(at)[-1:]) in ("+", "-")
            and (not at or plain.gap(at) != sign)
        ):
            words[at] = sign + word
            listed.pop(at, None)
        elif at in listed and (words[0], at) not in (("me", 1), ("plus", 1)):
            words[at] = "NAME"
    return plain.respelt(words), listed


def _ends_clause(line: Line, at: int) -> bool:
    return at == len(line) or at in line.pauses or bool(line.match("after_table_form", at))


def _form(line: Line, at: int, forms: str) -> tuple[str, int]:
    """The form that is the longest clause from this word on, and its end."""
    for end in range(len(line), at, -1):
        if _ends_clause(line, end) and not (forms != "table_forms" and _runs_on(line, end)):
            span = line.offsets[at], line.offsets[end] - 1
            for act in table(forms):
                whole = end <= line.next_pause(at) or act in ("veto", "choose")
                if whole and pattern(forms, act).fullmatch(line.text, *span):
                    return act, end
    return "", at


def _runs_on(line: Line, end: int) -> bool:
    """Whether a short form only opens a longer clause, as in "when is it open"."""
    stops = end == len(line) or end in line.pauses
    return not (stops or line.match("table_stop", end))


def _reason(line: Line, at: int) -> int:
    ends = (end for end in range(len(line), at, -1) if _ends_clause(line, end))
    fits = pattern("table_reason").fullmatch
    return next((e for e in ends if fits(line.text, line.offsets[at], line.offsets[e] - 1)), 0)


def move_to(when: When, line: Line, now: datetime) -> Move:
    dated = replace(when, day=when.day or now.date()) if line.says("today") else when
    return Move(dated, either_half=when.minutes == 1 and not line.says("exact_hour"))


def _move(
    line: Line, at: int, meal_at: datetime, now: datetime, expected: bool
) -> tuple[Move, int] | None:
    """A clause that is only a new time, such as "can we do 8" or "half an hour later"."""
    lead, now = line.match("before_move", at), now.astimezone(meal_at.tzinfo)
    first = line.end_of(lead) if lead else at
    meal = meanings("meals").get(line.words[first], "") if first < len(line) else ""
    timing = read_time(line, first + bool(meal), now, expected=not meal)
    if shift := _shift(line, first, lead.groupdict() if lead else {}):
        move, end = shift
    elif timing and timing.when and not line.match("deadline", first):
        move, end = replace(move_to(timing.when, line, now), meal=meal), timing.end
        hour = (timing.when.start or 0) // 60 % 12
        numbered = end == first + 1 and timing.bare and line.words[first].isalnum() and 0 < hour < 6
        near = (hour - meal_at.hour + 2) % 12 <= 4
        if numbered and not (
            expected or (lead and not lead["ordering"] and (near or not lead["loosely"]))
        ):
            return None  # "Let's do 2" is of a place on the list.
    elif meal:
        move, end = Move(meal=meal), first + 1
    else:
        return None
    led, end = lead or line.match("after_move", end), line.past("after_move", end)
    exact = move.minutes or (
        move.when and (move.when.day or (move.when.start and move.when.minutes == 1))
    )
    return (move, end) if _ends_clause(line, end) and (led or exact) else None


def _shift(line: Line, at: int, lead: dict[str, str | None]) -> tuple[Move, int] | None:
    """Such as "a bit earlier", or "an hour" after "push it back"."""
    found = line.match("table_shift", at)
    parts = lead | (found.groupdict() if found else {})
    said = {part: words for part, words in parts.items() if words}
    end = line.past("after_move", line.end_of(found) if found else at)
    if not (said.keys() & {"later", "earlier", "back", "forward"} and _ends_clause(line, end)):
        return None
    minutes = sum(each * number(said[unit]) for unit, each in _MINUTES.items() if unit in said)
    sign = -1 if said.keys() & {"earlier", "forward"} else 1
    return Move(minutes=sign * int(minutes or _USUAL_SHIFT)), end


def table_wishes(query: Query) -> list[Clause]:
    """The wishes of a table's query. Its time and its needs are kept apart from them."""
    return [c for c in meaningful(query) if not (c.is_need or field_of(c.meaning) == "open")]
