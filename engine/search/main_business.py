"""Telling the places that are there for a cuisine from those that have it on the side."""

from collections.abc import Collection
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints, mask_of
from engine.core.catalogue import Catalogue
from engine.core.places import BROAD_CATEGORIES
from engine.core.text import fold
from engine.language.lexicon import CATEGORIES
from engine.search.query import Food
from engine.search.vocabulary import Vocabulary, wider_cuisine
from engine.sources.registry import SOURCES

_NO_RIVALS = BROAD_CATEGORIES.union(
    name for kind in ("sidelines", "venues", "styles", "manners") for name in CATEGORIES[kind]
)
_MOST_RIVALS = 2
_FEWEST_NAMED, _TIMES_AS_MANY = 3, 3
"""One category overshadows another if, of the places that have both, this many are named for it,
and this many times as many as for the other."""


class Sidelines:
    """Which of a catalogue's places have a cuisine on the side."""

    def __init__(self, catalogue: Catalogue, vocabulary: Vocabulary) -> None:
        self._catalogue, self._vocabulary = catalogue, vocabulary

    def of(self, food: Food) -> Bools:
        """The places listed under a cuisine whose name or categories point elsewhere."""
        catalogue, wider = self._catalogue, wider_cuisine(food)
        own = self._columns(food.categories)
        rival = 1 - self._columns(_NO_RIVALS.union(food.categories, [wider.label] if wider else ()))
        rows = np.flatnonzero(np.asarray(catalogue.membership @ own))
        listed, named = catalogue.membership[rows], self._named[rows]
        ours = named @ own > 0
        named = named.multiply(listed).tocsr()
        won, lost = listed.T @ ours.astype(np.float32), named.T @ (~ours).astype(np.float32)
        greater = rival * (lost >= np.maximum(_FEWEST_NAMED, _TIMES_AS_MANY * won))
        first = self._first[rows]
        by_categories = np.where(
            first >= 0, rival[first] > 0, (listed @ rival > _MOST_RIVALS) | (listed @ greater > 0)
        )
        return mask_of(rows[~ours & ((named @ rival > 0) | by_categories)], len(catalogue))

    def _columns(self, names: Collection[str]) -> Floats:
        return np.array([name in names for name in self._catalogue.categories], dtype=np.float32)

    @cached_property
    def _first(self) -> Ints:
        """The column of each place's first cuisine; -1 if its source has them in no order."""
        column = self._catalogue.category_of
        firsts = (
            p.cuisines if SOURCES[p.source].main_first else () for p in self._catalogue.places
        )
        return np.array([column[names[0]] if names else -1 for names in firsts], dtype=np.int32)

    @cached_property
    def _named(self) -> "sparse.csr_array[Any]":
        """(places, categories): 1 where a name has the cuisine, or one of its dishes."""
        catalogue, of_name = self._catalogue, cache(self._in_name)
        columns = [of_name(place.name) for place in catalogue.places]
        flat = np.fromiter(chain.from_iterable(columns), dtype=np.int32)
        starts = np.cumsum([0, *map(len, columns)])
        ones = np.ones(len(flat), dtype=np.float32)
        return sparse.csr_array((ones, flat, starts), shape=catalogue.membership.shape)

    def _in_name(self, name: str) -> set[int]:
        words, column, kinds = fold(name).split(), self._catalogue.category_of, set[str]()
        for at in range(len(words)):
            found = self._vocabulary.longest(words[at:])
            if found and isinstance(food := found[1].meaning, Food):
                kinds.update(food.categories)
        return {column[kind] for kind in kinds if kind in column}
