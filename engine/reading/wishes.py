"""A query as plain values that hold no rows, so that a button or a conversation can keep it."""

import re
from collections.abc import Iterable
from dataclasses import astuple, replace
from typing import Any, TypeAlias

import msgspec

from engine.core.geo import Area
from engine.language.lexicon import meanings
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.vocabulary import meaning_of

Wishes: TypeAlias = tuple[tuple[Any, ...], ...]
"""For each clause: a letter for its kind and its marks, its text, and its values."""

_KINDS: dict[str, type] = {
    "f": q.Food,
    "g": q.Ingredient,
    "m": q.Mood,
    "w": q.Word,
    "_": q.Filler,
    "l": q.Like,
    "o": q.Listed,
    "h": q.Feature,
    "p": q.Price,
    "a": q.MinAverage,
    "c": q.Chains,
    "u": q.Unrated,
    "t": When,
    "T": q.AlwaysOpen,
    "i": q.Inside,
    "d": q.Downtown,
    "n": q.Near,
    "N": q.NearMe,
    "e": q.Elsewhere,
    "r": q.Within,
    "s": q.Sort,
    "x": q.Waiver,
}
"""Buttons in old messages carry these letters, so never give one another meaning."""
_LETTERS = {kind: letter for letter, kind in _KINDS.items()}
_MARKS = {"-": "negated", "!": "allergy", "|": "either", "?": "implied"}
_WORDED, _FOLLOWS = "'", "+"
"""Its words may be part of a name or a dish, and they follow those of the clause before."""
_SPELT_OUT = re.compile(
    r"open\b ?(?:(?P<near>today|tomorrow)|(?P<weekday>[A-Z]\w+)(?P<date> \d+ \w+)?)? ?"
    r"(?P<hour>at|until|after(?= )|before|.*)"
)
"""Old buttons and tables hold a time's English, such as "open Friday at 7 pm"."""
_SELF_NAMING = (
    q.Unreadable,
    q.Price,
    When,
    q.Feature,
    q.Sort,
    q.Chains,
    q.Waiver,
    q.Listed,
    q.Like,
    q.Near,
)


def meaningful(query: Query) -> list[Clause]:
    """The clauses that say something. Filler beside an unknown word may be part of a name."""
    edges = {edge for c, _ in query.each(q.Word) if not c.negated for edge in (c.start, c.end)}
    name = query.name
    named = name.clauses if name and name.standing in ("only", "likely") else ()
    clauses = []
    for clause in query.without(query.overridden()).clauses:
        if name and clause in named and name.standing == "only":
            words = Clause(q.Word(), clause.start, clause.end, text=" ".join(name.words))
            clauses += [words] * (clause is named[0])
        elif clause in named or isinstance(clause.meaning, q.Word | q.Food | q.Mood):
            clauses.append(clause)
        elif isinstance(clause.meaning, q.Filler):
            clauses += [clause] * bool(edges & {clause.start, clause.end} or is_a_meal(clause))
        else:
            clauses.append(replace(clause, end=clause.start))
    return [c for c in clauses if type(c.meaning) in _LETTERS and c.field != "metro"]


def is_a_meal(clause: Clause) -> bool:
    """Whether a clause only says which meal, and so when they will go."""
    return isinstance(clause.meaning, q.Filler) and clause.text in meanings("meals")


def pack(clauses: Iterable[Clause]) -> Wishes:
    wishes, end = [], -1
    for clause in clauses:
        values, worded = _values(clause.meaning), clause.start < clause.end
        marks = "".join(mark for mark, name in _MARKS.items() if getattr(clause, name))
        marks += (_FOLLOWS if clause.start == end else _WORDED) * worded
        needless = isinstance(clause.meaning, _SELF_NAMING) and not worded
        text = "" if needless or clause.text == _usual_text(values) else clause.text
        wishes.append((_LETTERS[type(clause.meaning)] + marks, text, *values))
        end = clause.end if worded else -1
    return tuple(wishes)


def unpack(scope: Scope, wishes: Wishes, before: Query) -> Query:
    """A query with these wishes after its own. A region that is gone is said to be elsewhere."""
    words, clauses = list(before.words), list(before.clauses)
    for code, text, *values in wishes:
        text = text or _usual_text(values)
        worded = text.split() if _WORDED in code or _FOLLOWS in code else []
        words += [","] * bool(words and _WORDED in code)
        clause = Clause(_meaning(scope, _KINDS[code[0]], values), text=text)
        clause.start, clause.end = len(words), len(words) + len(worded)
        if isinstance(clause.meaning, q.Like) and not worded:
            row = scope.asker.view.row_of(clause.meaning.place_id)
            clause.text = "" if row is None else scope.asker.view.place(row).name
        for mark, name in _MARKS.items():
            setattr(clause, name, mark in code)
        words += worded
        clauses.append(clause)
    return replace(before, words=tuple(words), clauses=tuple(clauses))


def _usual_text(values: Iterable[object]) -> str:
    return next((value.lower() for value in values if isinstance(value, str)), "")


def _values(meaning: q.Meaning) -> tuple[object, ...]:
    match meaning:
        case q.Food(label, is_dish=True):
            return label, True
        case q.Food(label) | q.Ingredient(label) | q.Mood(label):
            regimen = meaning != meaning_of(type(meaning), label)
            return (label, True) if regimen else (label,)
        case q.Inside((region, *others), near, side):
            only, kind = "" if others else region.area.metro, region.kind * (region.kind != "town")
            values = [region.key, only, kind, near, side, region.point]
            return tuple(values[: max(at for at, value in enumerate(values, 1) if value)])
    return tuple(msgspec.to_builtins(astuple(meaning)))


def _meaning(scope: Scope, kind: Any, values: list[Any]) -> Any:
    if kind in (q.Food, q.Ingredient, q.Mood):
        return meaning_of(kind, *values)
    if kind is q.Inside:
        key, metro, level, near, side, point = (*values, "", "", "", "", "")[:6]
        found = (part.gazetteer.regions(level or "town", key, point) for part in scope.parts)
        regions = tuple(r for r in next(filter(None, found), ()) if metro in ("", r.area.metro))
        return q.Inside(regions, bool(near), side) if regions else q.Elsewhere(key.title())
    if kind is q.Near:
        return q.Near(Area(*values[0]), values[1])
    if kind is When and (old := _SPELT_OUT.match(values[0])):
        day_as = old["near"] or ("date" if old["date"] else "weekday" if old["weekday"] else "")
        values = [old["hour"], *values[1:], day_as]
    return msgspec.convert(dict(zip(kind.__match_args__, values, strict=True)), kind)
