"""The other branches of a place, including those that the catalogue holds as no chain."""

import numpy as np

from engine.core.arrays import Bools
from engine.core.text import fold
from engine.language.frequency import is_everyday
from engine.language.lexicon import GENERIC_WORDS
from engine.matching.names import is_trade_word
from engine.search.index import Scope


def same_business(scope: Scope, row: int) -> Bools:
    """A place, its chain, and those of its kind that carry its name: "Zorro East", "Zorro Two".

    It errs towards too many, which suits leaving them out of a list of other places.
    """
    view, same = scope.asker.view, scope.with_chains([row])
    place = view.place(row)
    if not (brand := _brand(place.name)):
        return same
    for other in np.flatnonzero(scope.column(lambda part: part.names.with_words(brand))).tolist():
        theirs = view.place(other).cuisines
        same[other] |= not (theirs and place.cuisines and set(theirs).isdisjoint(place.cuisines))
    return same


def _brand(name: str) -> list[str]:
    """The fewest opening words of a name that are no common phrase. A trade's words are none."""
    words = fold(name).removeprefix("the ").split()
    own = [word for word in words if not (word in GENERIC_WORDS or is_trade_word(word))]
    if own and len(own[0]) > 3 and own[0] == words[0] and not is_everyday(own[0]):
        return words[:1]
    return words[: max(2, words.index(own[0]) + 1)] if own else []
