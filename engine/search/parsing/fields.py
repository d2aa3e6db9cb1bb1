"""Turns the typed fields of a search into clauses, and lets them override its text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from engine.core.places import DIETS
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.parsing.parser import parse
from engine.search.parsing.tokens import is_too_long, split_words
from engine.search.query import Clause, Query
from engine.search.results import Order, Search

_OPENINGS = {"where": "in", "open": "open", "within": "within", "diet": ""}
"""The fields that hold words, and the word that the parser needs before each."""
_HERE = ("me", "here", "home", "my home")
_EXPECTED = {
    "where": "a location that I know. Try a town, neighbourhood, postcode or “near me”",
    "open": "a time that I know. Try “now”, “late” or “sunday 10am”",
    "within": "a distance that I know. Try “2 miles” or “5 km”",
    "diet": f"a diet that I know. Try {', '.join(DIETS[:-1])} or {DIETS[-1]}",
    "price": "a price. Give 1 to 4",
    "order": f"an order. Try {', '.join(get_args(Order))}",
    "metro": "one of this catalogue's metro areas",
}
_LONGEST_QUOTE = 40


def parse_fields(search: Search, scope: Scope) -> tuple[Clause, ...]:
    """The clauses of every field that is set, apart from `text`."""
    clauses = []
    for field, expected in _EXPECTED.items():
        value = getattr(search, field)
        if value is None or not (text := " ".join(str(value).split())):
            continue
        unreadable = Clause(q.Unreadable(f"“{text[:_LONGEST_QUOTE]}” is not {expected}."))
        read = (
            _parse_words(field, text, scope)
            if field in _OPENINGS
            else [*_typed(field, search, scope)]
        )
        clauses += [replace(clause, field=field, implied=False) for clause in read or [unreadable]]
    return tuple(clauses)


def with_fields(query: Query) -> Query:
    """The query with its fields among its clauses, in place of the text's on their subjects."""
    if not query.fields:
        return query
    kept = [c for c in query.clauses if not any(_overrides(field, c) for field in query.fields)]
    return Query(query.words, (*kept, *query.fields))


def _typed(field: str, search: Search, scope: Scope) -> Iterator[Clause]:
    if field == "price" and search.price in (1, 2, 3, 4):
        yield Clause(q.Price(1, search.price))
    elif field == "order" and search.order and search.order in get_args(Order):
        yield Clause(q.Sort(search.order))
    elif field == "metro":
        for region in scope.main.gazetteer.metros():
            if region.area.metro == search.metro:
                yield Clause(q.Inside((region,)))


def _parse_words(field: str, text: str, scope: Scope) -> list[Clause]:
    """The clauses of one field, or none unless all that it says is on the field's subject."""
    if is_too_long(text) or not (words := split_words(text)):
        return []
    opening = "near" if field == "where" and " ".join(words) in _HERE else _OPENINGS[field]
    query = parse(f"{opening} {text}", scope)
    if field == "open" and query.is_sentence:
        return []  # The word "open" alone would mean now, whatever filler followed it.
    clauses = [c for c in query.clauses if not isinstance(c.meaning, q.Filler | q.Negation)]
    subjects = {field, "within"} if field == "where" else {field}
    return clauses if all(field_of(clause.meaning) in subjects for clause in clauses) else []


def field_of(meaning: q.Meaning) -> str:
    """The name of the field that can say the same kind of thing."""
    match meaning:
        case q.Inside() | q.Near() | q.NearMe() | q.Downtown() | q.Elsewhere() | q.Waiver("area"):
            return "where"
        case When() | q.AlwaysOpen():
            return "open"
        case q.Within():
            return "within"
        case q.Feature(name) if name in DIETS:
            return "diet"
        case q.Ingredient():
            return "diet"
        case q.Price():
            return "price"
        case q.Sort():
            return "order"
    return ""


def _overrides(field: Clause, clause: Clause) -> bool:
    """Whether a field replaces a clause of the text. Diets add up, and a metro keeps its towns."""
    if field.field != "metro" or not isinstance(field.meaning, q.Inside):
        return field.field == field_of(clause.meaning) != "diet"
    metro = field.meaning.regions[0].area.metro
    match clause.meaning:
        case q.Inside(regions):
            return not any(r.area.metro == metro and r.kind != "metro" for r in regions)
        case q.Near(area):
            return area.metro not in ("", metro)
    return False
