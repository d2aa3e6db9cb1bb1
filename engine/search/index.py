"""The index of a catalogue, and the scope that joins it to the index of added places."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints, mask_of
from engine.core.catalogue import Catalogue
from engine.core.geo import Area, distance_km
from engine.core.places import BROAD_CATEGORIES, DIETS, FEATURES
from engine.language.lexicon import CATEGORIES, EMPTY_WORDS, table
from engine.reviews.index import ReviewIndex
from engine.search.hours import Timetable
from engine.search.location.gazetteer import Gazetteer, Region
from engine.search.main_business import Sidelines
from engine.search.names.name_index import NameIndex, NameMatch
from engine.search.names.script_foods import ScriptFoods
from engine.search.postings import Postings
from engine.search.results import Asker
from engine.search.vocabulary import Vocabulary, stem

_NEWCOMER = 10
"""A member is new until they have rated this many places."""
_POPULARITY_WEIGHT = 0.06
_LETTER_WEIGHT = 0.06
FEATURE_CATEGORIES = {
    "vegetarian": ("Vegetarian", "Vegan"),
    "vegan": ("Vegan",),
    "gluten free": ("Gluten-Free",),
    "halal": ("Halal",),
    "kosher": ("Kosher",),
    "live music": ("Music Venues", "Jazz & Blues"),
}
_DIET_CATEGORIES = frozenset(name for diet in DIETS for name in FEATURE_CATEGORIES[diet])
_NO_ROWS = np.empty(0, dtype=np.intp)
_Array = TypeVar("_Array", bound=NDArray[Any])


class Index:
    """The search structures of one catalogue. Its masks are shared and must not be changed."""

    def __init__(self, catalogue: Catalogue, vocabulary: Vocabulary) -> None:
        places = catalogue.places
        self.catalogue = catalogue
        self.vocabulary = vocabulary
        self.names = NameIndex(catalogue)
        self.gazetteer = Gazetteer(catalogue)
        self.timetable = Timetable(places)
        self.has_averages = not np.isnan(catalogue.average).all()
        by_category = catalogue.membership.tocsc()
        foods = ScriptFoods(catalogue)
        features = Postings.of_lists([place.features for place in places])
        specific = np.array([name not in BROAD_CATEGORIES for name in catalogue.categories], bool)
        self.unlabelled: Bools = catalogue.membership @ specific == 0
        """Places with no cuisine."""
        sidelines = {*CATEGORIES["sidelines"], *CATEGORIES["venues"], *_DIET_CATEGORIES}
        serves = specific & np.array([name not in sidelines for name in catalogue.categories], bool)
        self.services: Bools = _in_categories(catalogue, by_category, CATEGORIES["services"]) | (
            _in_categories(catalogue, by_category, CATEGORIES["sidelines"])
            & (catalogue.membership @ serves == 0)
        )
        """Party planners, personal chefs and other businesses that are no place to eat."""
        self.lacking = Postings.of_lists([place.lacks for place in places])
        """For each feature, the places known not to have it."""
        treats = _in_categories(catalogue, by_category, CATEGORIES["treats"])
        meals = serves & np.array(
            [n not in CATEGORIES["treats"] for n in catalogue.categories], bool
        )
        self.treats: Bools = treats & (
            (catalogue.membership @ meals == 0)
            | _called(self.names, tuple(table("words")["treat_names"]))
        )
        """Places for coffee or something sweet, and not for a meal."""
        # No cache refers to the index, so it is freed without waiting for the garbage collector.
        self.in_metro = lru_cache(16)(partial(_in_metro, catalogue))
        self.called = lru_cache(128)(partial(_named_after, self.names, foods))
        self.in_categories = lru_cache(128)(partial(_listed, catalogue, by_category, foods))
        self.on_the_side = lru_cache(64)(Sidelines(catalogue, vocabulary).of)
        self.with_feature = lru_cache(len(FEATURES))(
            partial(_with_feature, features, self.in_categories)
        )

    @cached_property
    def km_from_downtown(self) -> Floats:
        """For each place, from the most crowded part of its metro area; NaN if that is unknown."""
        places, km = self.catalogue, np.full(len(self.catalogue), np.nan)
        for metro in self.gazetteer.metros():
            if (centre := self.gazetteer.downtown(metro)) and centre.latitude is not None:
                here = places.latitude[metro.rows], places.longitude[metro.rows]
                km[metro.rows] = distance_km(*here, centre.latitude, centre.longitude or 0.0)
        return km

    def in_region(self, region: Region) -> Bools:
        mask = np.zeros(len(self.catalogue), dtype=np.bool_)
        for rows in self.gazetteer.rows_in(region):
            mask[rows] = True
        return mask


def _in_metro(catalogue: Catalogue, metro: str) -> Bools:
    """The places of a metro area, and those whose metro area is unknown."""
    inside: Bools = catalogue.metro < 0
    if metro in catalogue.metros:
        inside |= catalogue.metro == catalogue.metros.index(metro)
    return inside


def _named_after(names: NameIndex, foods: ScriptFoods, phrases: tuple[str, ...]) -> Bools:
    places = _called(names, phrases)
    for phrase in phrases:
        places[foods.unsaid[stem([phrase])]] = False
    for phrase in phrases:
        places[foods.said[stem([phrase])]] = True
    return places


def _listed(
    catalogue: Catalogue,
    by_category: "sparse.csc_array[Any]",
    foods: ScriptFoods,
    names: tuple[str, ...],
) -> Bools:
    places = _in_categories(catalogue, by_category, names)
    for name in names:
        places[foods.categories[name]] = True
    return places


def _called(names: NameIndex, phrases: tuple[str, ...]) -> Bools:
    """Places with one of these phrases in their name, in the singular or the plural."""
    stems = [phrase.removesuffix("s") for phrase in phrases]
    return names.with_any([f"{stem}{end}".split() for stem in stems for end in ("", "s")])


def _in_categories(
    catalogue: Catalogue, by_category: "sparse.csc_array[Any]", names: tuple[str, ...]
) -> Bools:
    mask = np.zeros(len(catalogue), dtype=np.bool_)
    starts, rows = by_category.indptr, by_category.indices
    for name in names:
        if (column := catalogue.category_of.get(name)) is not None:
            mask[rows[starts[column] : starts[column + 1]]] = True
    return mask


def _with_feature(
    features: Postings, in_categories: Callable[[tuple[str, ...]], Bools], name: str
) -> Bools:
    mask = in_categories(FEATURE_CATEGORIES.get(name, ())).copy()
    for feature in (name, "vegan") if name == "vegetarian" else (name,):
        mask[features[feature]] = True
    return mask


@dataclass(frozen=True, slots=True)
class Scope:
    """The places that one asker searches. Rows are those of `asker.view`."""

    asker: Asker
    parts: tuple[Index, ...]
    text: ReviewIndex
    asked_metro: str = ""
    """The metro area that the search itself picks."""
    loosen: bool = True
    """Whether a wish that cannot be met may be set aside."""
    edited: Index | None = None
    """The index of `asker.view.edited`."""
    leaves_town: bool = True
    """Whether "near" may reach out of town, when nothing nearer passes."""
    _mentions: dict[str, tuple[Ints, Ints]] = field(default_factory=dict)

    @property
    def main(self) -> Index:
        return self.parts[0]

    @property
    def metro(self) -> str:
        """The search's metro area, else the asker's, else their server's, if the data has it."""
        areas = filter(None, (self.asker.home, self.asker.area))
        metros = (self.asked_metro, *(area.metro for area in areas))
        return next((metro for metro in metros if metro in self.main.catalogue.metros), "")

    @property
    def expects_a_meal(self) -> bool:
        """Whether the asker is new here, and has shown no interest in coffee or sweets."""
        rated = self.asker.rated
        return len(rated) < _NEWCOMER and not self.details(lambda part: part.treats)[rated].any()

    def column(self, of: Callable[[Index], _Array]) -> _Array:
        """One value for each row."""
        if len(self.parts) == 1:
            return of(self.main)
        return np.concatenate([of(part) for part in self.parts])  # type: ignore[return-value]

    def details(self, of: Callable[[Index], _Array]) -> _Array:
        """Like `column`, for what members can fill in: cuisines, diets and prices."""
        values = self.column(of)
        if self.edited is not None:
            values = values.copy()
            values[self.asker.view.edited_rows] = of(self.edited)
        return values

    def mask(self, rows: Ints | Iterable[int] = _NO_ROWS) -> Bools:
        chosen = rows if isinstance(rows, np.ndarray) else np.fromiter(rows, dtype=np.intp)
        return mask_of(chosen, len(self.asker.view))

    def mentions(self, phrase: str) -> tuple[Ints, Ints]:
        """The rows that mention a phrase, and how often. Filler like "of the" is not counted."""
        if EMPTY_WORDS.issuperset(phrase.split()):
            return np.empty(0, dtype=np.int32), np.empty(0, dtype=np.int32)
        if phrase not in self._mentions:
            self._mentions[phrase] = self.text.mentions(phrase)
        return self._mentions[phrase]

    def in_categories(self, names: tuple[str, ...]) -> Bools:
        return self.details(lambda part: part.in_categories(names))

    def with_feature(self, name: str) -> Bools:
        return self.details(lambda part: part.with_feature(name))

    def with_chains(self, rows: Sequence[int]) -> Bools:
        """These places and the other branches of their chains."""
        mask, chain = self.mask(rows), self.main.catalogue.chain
        for code in {int(chain[row]) for row in rows if row < len(chain)} - {-1}:
            mask[: len(chain)] |= chain == code
        return mask

    def closed(self) -> Bools:
        closed = self.column(lambda part: part.catalogue.closed)
        return closed | self.mask(self.asker.view.closed) if self.asker.view.closed else closed

    def distances(self, rows: Ints, centre: Area) -> Floats:
        view = self.asker.view
        latitude, longitude = view.column("latitude", rows), view.column("longitude", rows)
        return distance_km(latitude, longitude, centre.latitude or 0.0, centre.longitude or 0.0)

    def matches(self, words: Sequence[str], fuzzy: bool = True) -> list[NameMatch]:
        """The names that folded words could mean, the likeliest first."""
        matches = self.main.names.match(words, fuzzy)
        for added in self.parts[1:]:
            matches += [
                match._replace(rows=match.rows + len(self.main.catalogue))
                for match in added.names.match(words, fuzzy)
            ]
        typed = " ".join(words)
        return sorted(matches, key=lambda match: _rank(typed, match))


def _rank(typed: str, match: NameMatch) -> tuple[bool, float, str]:
    fit = match.fit
    cost = fit.cost - _POPULARITY_WEIGHT * match.popularity * (not fit.exact)
    if fit.whole:
        # Of "The Melting Pot" and "Melting Pot", the one with the letters that were typed.
        cost += _LETTER_WEIGHT * abs(len(typed) - len(match.name))
    return not fit.exact, cost, match.name
