"""Telling the places that are there for a cuisine from those that have it on the side."""

from collections import Counter

import numpy as np

from engine.core.arrays import Bools, mask_of
from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.core.text import fold
from engine.language.lexicon import CATEGORIES
from engine.search.query import Food
from engine.search.vocabulary import Vocabulary, wider_cuisine
from engine.sources.registry import SOURCES

_NO_RIVALS = frozenset(
    name for kind in ("sidelines", "venues", "styles", "manners") for name in CATEGORIES[kind]
)
_MOST_RIVALS = 2
_FEWEST_NAMED, _TIMES_AS_MANY = 3, 3
"""One category overshadows another if, of the places that have both, this many are named for it,
and this many times as many as for the other."""


def has_on_the_side(
    catalogue: Catalogue, vocabulary: Vocabulary, listed: Bools, food: Food
) -> Bools:
    """Those of the places `listed` under a cuisine whose name or categories point elsewhere."""
    wider = wider_cuisine(food)
    kin = _NO_RIVALS.union(food.categories, [wider.label] if wider else ())
    places = {row: catalogue.places[row] for row in np.flatnonzero(listed).tolist()}
    rivals = {row: [c for c in place.cuisines if c not in kin] for row, place in places.items()}
    named = {row: _named_for(vocabulary, places[row]) for row in places if rivals[row]}
    ours = {row for row, kinds in named.items() if not kinds.isdisjoint(food.categories)}
    won = Counter(kind for row in ours for kind in rivals[row])
    lost = Counter(kind for row in named.keys() - ours for kind in named[row] & {*rivals[row]})
    greater = {k for k, n in lost.items() if n >= max(_FEWEST_NAMED, _TIMES_AS_MANY * won[k])}

    def points_elsewhere(row: int) -> bool:
        place, others = places[row], rivals[row]
        if not named[row].isdisjoint(others):
            return True
        if SOURCES[place.source].main_first:
            return place.cuisines[0] in others
        return len(others) > _MOST_RIVALS or not greater.isdisjoint(others)

    rows = np.fromiter(filter(points_elsewhere, named.keys() - ours), dtype=np.intp)
    return mask_of(rows, len(catalogue))


def _named_for(vocabulary: Vocabulary, place: Place) -> set[str]:
    """The categories of the cuisines and dishes in a place's name."""
    words, kinds = fold(place.name).split(), set[str]()
    for at in range(len(words)):
        if (found := vocabulary.longest(words[at:])) and isinstance(food := found[1].meaning, Food):
            kinds.update(food.categories)
    return kinds
