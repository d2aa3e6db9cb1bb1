"""Everything that is searched: the catalogue's index, followed by that of the added places."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Bools, Floats, Ints, mask_of
from engine.core.caching import remembering
from engine.core.catalogue import Catalogue
from engine.core.geo import Area, distance_km
from engine.core.places import BROAD_CATEGORIES, FEATURES
from engine.search.gazetteer import Gazetteer, Region
from engine.search.hours import Timetable
from engine.search.lexicon import EMPTY_WORDS
from engine.search.names import NameIndex, NameMatch
from engine.search.postings import Postings
from engine.search.results import Asker
from engine.search.vocabulary import Vocabulary

_FAME_WEIGHT = 0.06
_LETTER_WEIGHT = 0.06
FEATURE_CATEGORIES = {
    "vegetarian": ("Vegetarian", "Vegan"),
    "vegan": ("Vegan",),
    "gluten free": ("Gluten-Free",),
    "halal": ("Halal",),
    "kosher": ("Kosher",),
    "live music": ("Music Venues", "Jazz & Blues"),
}
_Array = TypeVar("_Array", bound=NDArray[Any])


class Text(Protocol):
    """The tips and reviews, as engine.store.catalogue.CatalogueReader searches them."""

    @property
    def has_text(self) -> bool: ...

    def mentions(self, phrase: str) -> tuple[Ints, Ints]: ...


class Index:
    """One catalogue, arranged for search. The masks that it returns are shared: do not change."""

    def __init__(self, catalogue: Catalogue, main: bool = True) -> None:
        """Every server may have an index of added places, so only the `main` one is large."""
        places = catalogue.places
        self.catalogue = catalogue
        self.names = NameIndex(catalogue)
        self.gazetteer = Gazetteer(catalogue)
        self.timetable = Timetable(places)
        self.vocabulary = Vocabulary(catalogue.categories, with_lexicon=main)
        self._by_category = catalogue.membership.tocsc()
        self._features = Postings(
            [name for place in places for name in place.features],
            np.repeat(np.arange(len(places)), [len(place.features) for place in places]),
        )
        broad = [catalogue.category_of.get(name, -1) for name in BROAD_CATEGORIES]
        telling = ~np.isin(np.arange(len(catalogue.categories)), broad)
        self.unlabelled: Bools = catalogue.membership @ telling == 0
        """Places with no cuisine."""
        self.in_metro = remembering(self._in_metro, 16)
        self.called = remembering(self._called, 64)
        self.in_categories = remembering(self._in_categories, 64)
        self.with_feature = remembering(self._with_feature, len(FEATURES))

    def in_region(self, region: Region) -> Bools:
        mask = np.zeros(len(self.catalogue), dtype=np.bool_)
        for rows in self.gazetteer.rows_in(region):
            mask[rows] = True
        return mask

    def _in_metro(self, metro: str) -> Bools:
        """A place whose metro area is unknown is kept in all of them."""
        inside: Bools = self.catalogue.metro < 0
        if metro in self.catalogue.metros:
            inside |= self.catalogue.metro == self.catalogue.metros.index(metro)
        return inside

    def _called(self, phrases: tuple[str, ...]) -> Bools:
        """Places with one of these phrases in their name, in the singular or the plural."""
        stems = [phrase.removesuffix("s") for phrase in phrases]
        return self.names.with_any([f"{stem}{end}".split() for stem in stems for end in ("", "s")])

    def _in_categories(self, names: tuple[str, ...]) -> Bools:
        mask = np.zeros(len(self.catalogue), dtype=np.bool_)
        starts, rows = self._by_category.indptr, self._by_category.indices
        for name in names:
            if (column := self.catalogue.category_of.get(name)) is not None:
                mask[rows[starts[column] : starts[column + 1]]] = True
        return mask

    def _with_feature(self, name: str) -> Bools:
        mask = mask_of(self._features[name], len(self.catalogue))
        if name == "vegetarian":
            mask[self._features["vegan"]] = True
        return mask | self._in_categories(FEATURE_CATEGORIES.get(name, ()))


@dataclass(frozen=True, slots=True)
class Scope:
    """The places that one asker searches. Rows are those of `asker.view`."""

    asker: Asker
    parts: tuple[Index, ...]
    text: Text

    @property
    def main(self) -> Index:
        return self.parts[0]

    @property
    def metro(self) -> str:
        """The asker's own metro area, or else their server's, if the catalogue still has it."""
        areas = filter(None, (self.asker.home, self.asker.area))
        return next((area.metro for area in areas if area.metro in self.main.catalogue.metros), "")

    def column(self, of: Callable[[Index], _Array]) -> _Array:
        """One value for each row."""
        if len(self.parts) == 1:
            return of(self.main)
        return np.concatenate([of(part) for part in self.parts])  # type: ignore[return-value]

    def mask(self, rows: Ints | Iterable[int] = ()) -> Bools:
        chosen = rows if isinstance(rows, np.ndarray) else np.fromiter(rows, dtype=np.intp)
        return mask_of(chosen, len(self.asker.view))

    def mentions(self, phrase: str) -> tuple[Ints, Ints]:
        """Rows and counts. Words like "of the" are in every review: slow to count, and no dish."""
        if EMPTY_WORDS.issuperset(phrase.split()):
            return np.empty(0, dtype=np.int32), np.empty(0, dtype=np.int32)
        return self.text.mentions(phrase)

    def in_categories(self, names: tuple[str, ...]) -> Bools:
        return self.column(lambda part: part.in_categories(names))

    def closed(self) -> Bools:
        closed = self.column(lambda part: part.catalogue.closed)
        return closed | self.mask(self.asker.view.closed) if self.asker.view.closed else closed

    def distances(self, rows: Ints, centre: Area) -> Floats:
        latitude = self.column(lambda part: part.catalogue.latitude)[rows]
        longitude = self.column(lambda part: part.catalogue.longitude)[rows]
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
    cost = fit.cost - _FAME_WEIGHT * match.fame * (not fit.exact)
    if fit.whole:
        # Of "The Melting Pot" and "Melting Pot", the one with the letters that were typed.
        cost += _LETTER_WEIGHT * abs(len(typed) - len(match.name))
    return not fit.exact, cost, match.name
