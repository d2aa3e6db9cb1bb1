"""The places whose names or categories say a food in another script."""

from collections.abc import Callable, Iterable

import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.search.postings import Postings
from engine.search.vocabulary import stem
from engine.sources.cells.script_foods import false_foods, foods_named, in_english
from engine.sources.cuisines import category_for


class ScriptFoods:
    def __init__(self, catalogue: Catalogue) -> None:
        foreign = {name for name in catalogue.categories if not name.isascii()}
        places = {
            row: place
            for row, place in enumerate(catalogue.places)
            if not place.name.isascii() or (foreign and not foreign.isdisjoint(place.categories))
        }

        def rows(keys: Callable[[Place], Iterable[str]]) -> Postings:
            found = [(key, row) for row, place in places.items() for key in keys(place)]
            return Postings([key for key, _ in found], np.array([r for _, r in found], np.int32))

        self.said = rows(lambda place: (stem([food]) for food in foods_named(place.name)))
        """By the stem of its English word, the places that are named after a food."""
        self.unsaid = rows(lambda place: false_foods(place.name))
        """Those with a word that only folds to a food's."""
        self.categories = rows(_categories)


def _categories(place: Place) -> Iterable[str]:
    own = (in_english(name) for name in place.categories if not name.isascii())
    return filter(None, map(category_for, (*foods_named(place.name), *own)))
