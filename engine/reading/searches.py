"""Reads a search and its options into a query, and a location or a cuisine on its own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import msgspec

from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.text import fold
from engine.core.town_map import AREA_KINDS
from engine.language.lexicon import meanings, table, word_set
from engine.language.translation import mark, tr
from engine.reading.entities import read_entities
from engine.reading.names.in_search import with_name
from engine.reading.phrases import Phrases, unread_time
from engine.reading.tokens import LONGEST_LINE, MOST_WORDS, STARS, Line, tokenise
from engine.reading.wishes import Wishes, unpack
from engine.search import query as q
from engine.search.index import FEATURE_CATEGORIES, Index, Scope
from engine.search.location.search_area import SearchArea
from engine.search.names.lookup import ID, look_up
from engine.search.query import Clause, Order, Query, field_of

_NOT_UNDERSTOOD = {
    # Translators: The examples must be words that the bot reads.
    "where": mark(
        "“{text}” is not a location that I know. "
        "Try a town, neighbourhood, landmark, postcode or “near me”."
    ),
    # Translators: The examples must be words that the bot reads.
    "open": mark("“{text}” is not a time that I know. Try “now”, “late” or “sunday 10am”."),
    "within": mark("“{text}” is not a distance that I know. Try “2 miles” or “5 km”."),
    "diet": mark(
        "“{text}” is not a diet that I know. Try vegetarian, vegan, gluten free, halal or kosher."
    ),
    "price": mark("“{text}” is not a price. Give 1 to 4."),
    # Translators: The five keywords stay English.
    "order": mark("“{text}” is not an order. Try best, prediction, average, distance, price."),
    "metro": mark("“{text}” is not one of this catalogue's metro areas."),
}
_LONGEST_QUOTE = 40
_MOST_AREAS = 25
_NOT_READ = (q.Word, q.Filler, q.Elsewhere, q.Unrated)
_LOCATIONS = (q.Inside, q.Near, q.Downtown)


class Search(msgspec.Struct, frozen=True, omit_defaults=True):
    """A search as a command takes it and a button carries it. It holds no rows.

    An option that is set takes the place of whatever `text` says on the same subject.
    """

    text: str = ""
    """A cuisine, dish or name, with any filters, in the member's own words."""
    where: str = ""
    """A town, neighbourhood, postcode or "near me"."""
    price: int | None = None
    """The highest price, 1 to 4."""
    open: str = ""
    """A time, such as "now", "late" or "sunday 10am"."""
    within: str = ""
    """A distance, such as "2 miles"."""
    diet: str = ""
    order: Order | None = None
    metro: str = ""
    """One of the catalogue's metro areas."""
    without: tuple[str, ...] = ()
    """The ids of places to leave out, with their chains."""
    wishes: Wishes = msgspec.field(default=(), name="q")
    """What the conversation has come to, already read."""


def read_search(scope: Scope, search: Search, line: Line | None = None) -> Query:
    """`line` is the search's text, if that has been tokenised already."""
    scope = replace(scope, asked_metro=search.metro)
    line = tokenise(search.text.strip()) if line is None else line
    query = read_query(Phrases(scope, line)) if line.typed else Query()
    if query.refused:
        return query
    query = with_name(scope, unpack(scope, search.wishes, query))
    refused = (Clause(q.Listed(place_id), negated=True) for place_id in search.without)
    return replace(query.plus([*_options(scope, search), *refused]), metro=search.metro)


def read_table_search(scope: Scope, search: Search) -> tuple[Query, str]:
    """A table's query, and the meal that it names. A time that cannot be told is asked about."""
    line = tokenise(search.text.strip())
    query = read_search(scope, search, line)
    unread = [said.note for _, said in query.each(q.Unreadable) if said.time]
    named = query.name.clauses if query.name else ()
    left = (c for c in query.clauses if isinstance(c.meaning, _NOT_READ) and c not in named)
    loose = {at for clause in left if not clause.negated for at in range(clause.start, clause.end)}
    spans = (span for span in line.find("vague_time") if loose.issuperset(range(*span)))
    if notes := unread or [unread_time(line, *span).note for span in spans]:
        raise ForkcastError(notes[0])
    return query, next(filter(None, map(meanings("meals").get, line.words)), "")


def read_query(phrases: Phrases) -> Query:
    """The clauses of a line. An id, or a name that has no words, is a place."""
    line, scope = phrases.line, phrases.scope
    if line.is_too_long:
        limit = tr(
            "A search can be {characters} characters and {words} words.",
            characters=LONGEST_LINE,
            words=MOST_WORDS,
        )
        return Query(refused=(tr("Too long"), limit))
    if any(word != STARS for word in line.words) and not line.words[0].startswith(ID):
        return read_entities(phrases)
    if (found := look_up(scope, line.typed)).exact:
        return Query(clauses=(Clause(q.Listed(scope.asker.view.place(found.rows[0]).id)),))
    if line.typed.lower().startswith(ID):
        return Query(refused=(tr("No such place"), tr("No place has that id.")))
    hint = tr("Try a cuisine, a dish or a name, such as tacos or 🍕.")
    return Query(refused=(tr("Nothing to search for"), hint))


def _options(scope: Scope, search: Search) -> Iterator[Clause]:
    for option, complaint in _NOT_UNDERSTOOD.items():
        value = getattr(search, option)
        if value is None or not (text := " ".join(str(value).split())):
            continue
        unreadable = q.Unreadable(tr(complaint, text=text[:_LONGEST_QUOTE]), option == "open")
        for clause in _option(scope, search, option, text) or [Clause(unreadable)]:
            yield replace(clause, start=0, end=0, field=option, implied=False)


def _option(scope: Scope, search: Search, option: str, text: str) -> list[Clause]:
    """The clauses of one option, or none unless all that it says is on its subject."""
    if option == "price":
        return [Clause(q.Price(1, search.price or 0))] * (search.price in (1, 2, 3, 4))
    if option == "order":
        return [Clause(q.Sort(order)) for order in get_args(Order) if order == search.order]
    if option == "metro":
        metros = scope.main.gazetteer.metros()
        return [Clause(q.Inside((one,))) for one in metros if one.area.metro == search.metro]
    here = option == "where" and text.lower() in word_set("here")
    query = _read_after(scope, "here" if here else option, text)
    if option == "open" and query.is_sentence:
        return []  # The word "open" alone would mean now, whatever filler followed it.
    clauses = [c for c in query.clauses if not isinstance(c.meaning, q.Filler | q.Negation)]
    subjects = {option, "within"} if option == "where" else {option}
    return clauses if all(field_of(clause.meaning) in subjects for clause in clauses) else []


def _read_after(scope: Scope, option: str, text: str) -> Query:
    """The clauses of an option's text, after the word that would open it in a line."""
    opening = table("option_openings")[option]
    line = tokenise(" ".join([*opening, text]))
    unusable = line.is_too_long or len(line) == len(opening)
    return Query() if unusable else read_entities(Phrases(scope, line))


def locate(scope: Scope, text: str) -> Area | None:
    """A town, neighbourhood, postcode, street, place, metro area or pair of coordinates."""
    query = _read_after(scope, "here", text)
    if all(isinstance(clause.meaning, (*_LOCATIONS, q.Filler)) for clause in query.clauses):
        return _area_of(scope, query)
    _, comma, rest = text.partition(",")  # For an address on an unknown street, its town will do.
    return locate(scope, rest) if comma and text[:1].isdigit() else None


def area_names(scope: Scope, text: str) -> list[str]:
    """Names that complete an area still being typed, each of which reads back as that area."""
    gazetteer, typed = scope.main.gazetteer, fold(text[:LONGEST_LINE])
    metros = [scope.metro] if scope.metro else [r.area.metro for r in gazetteer.metros()]
    regions = [region for metro in metros for region in gazetteer.parts(metro, _MOST_AREAS, typed)]
    names = dict.fromkeys(region.area.label for region in regions)
    spots = gazetteer.spots.completing(typed) if typed else []
    for spot in (spot for spot in spots if spot.kind != "town"):
        if len(names) >= _MOST_AREAS:
            break
        if (area := gazetteer.spots.area(spot)) and area.metro in metros:
            plain = spot.kind in AREA_KINDS or spot.kind in fold(spot.name)
            names[spot.name if plain else f"{spot.name} ({spot.kind})"] = None
    return list(names)[:_MOST_AREAS]


def read_district(scope: Scope, text: str) -> Clause | None:
    """The one location that all of a text is, when no word such as "in" says that it is one."""
    clauses = _read_after(scope, "where", text).clauses
    located = len(clauses) == 1 and isinstance(clauses[0].meaning, _LOCATIONS)
    return replace(clauses[0], start=0, end=0) if located and not clauses[0].guessed else None


def is_an_area(scope: Scope, text: str) -> bool:
    """Whether a text is a location by itself, and not through a place that has a word of it."""
    line = tokenise(text)
    clauses = read_query(Phrases(scope, line)).clauses
    located = [isinstance(c.meaning, _LOCATIONS) for c in clauses if c.meaning != q.Filler()]
    return bool(located) and all(located) and locate(scope, text) is not None


def is_all_wishes(scope: Scope, line: Line) -> bool:
    """Whether every word means something in a search, and none says what kind of place it is."""
    clauses = read_query(Phrases(scope, line)).clauses
    return (len(clauses) == 1 and clauses[0].meaning != q.Word()) or not any(
        isinstance(c.meaning, q.Word | q.Food) and not c.negated for c in clauses
    )


def _area_of(scope: Scope, query: Query) -> Area | None:
    """The middle of the location that a query names."""
    scope = replace(scope, asker=replace(scope.asker, private=False))
    clauses = tuple(c for c in query.clauses if isinstance(c.meaning, _LOCATIONS))
    around = {c: replace(inside, near=True) for c, inside in query.each(q.Inside)}
    radius = SearchArea(scope, Query(query.words, clauses).changed(around)).radius
    if radius is None:
        return next((inside.regions[0].area for inside in around.values()), None)
    area, catalogue = radius.centre, scope.main.catalogue
    if area.metro or not catalogue.metros:
        return area
    metro = catalogue.nearest_metro(area.latitude or 0.0, area.longitude or 0.0)
    return None if metro is None else replace(area, metro=metro)


def read_category(index: Index, text: str) -> str | None:
    """The category that a cuisine word, a dish or an emoji stands for."""
    vocabulary, line = index.vocabulary, tokenise(text)
    if line.is_too_long or not (words := line.words):
        return None
    length, term = vocabulary.longest(words) or (0, None)
    rest = [vocabulary.longest([word]) for word in words[length:]]
    if not all(other and isinstance(other[1].meaning, q.Filler) for other in rest):
        _, term = vocabulary.misspelt(words) or ("", None)
    return category_of(index, term.meaning) if term else None


def category_of(index: Index, meaning: q.Meaning) -> str | None:
    match meaning:
        case q.Food(categories=names):
            return next((name for name in names if name in index.catalogue.category_of), names[0])
        case q.Feature(name):
            return next(iter(FEATURE_CATEGORIES.get(name, ())), None)
    return None
