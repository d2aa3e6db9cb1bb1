"""The food or name that a query asks for, with a tier for how well each place matches it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeAlias

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.geo import format_distance
from engine.language.translation import ENGLISH, language, term, tr
from engine.search import query as q
from engine.search.index import Scope
from engine.search.location.gazetteer import area_name
from engine.search.query import Clause

Evidence: TypeAlias = Callable[[int], str]
"""For a place's row, a line on why it matches, or nothing."""

OUT = 100
"""The tier of a place that does not match."""
IN_THE_NAME = np.float32(0.3)
"""The predicted stars that a word of the search is worth in a place's name."""
OFTEN = 3
_SHARE_OF_MOST = 0.05


@dataclass(slots=True)
class Subject:
    label: str
    tier: Ints
    named: Bools | None = None
    """The places asked for by name."""
    relevance: Floats | None = None
    """For each place, how many predicted stars its fit to the words is worth."""
    evidence: list[Evidence] = field(default_factory=list)
    """The ways to say why a place matches. The first that says anything is shown."""
    categories: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    answered: list[Clause] = field(default_factory=list)
    """Filters that the data lacks, and refused words, which were looked for in reviews."""
    only_refuses: bool = False
    """The relevance is only that of refused words, as in "not crowded"."""

    def weigh(self, stars: Floats) -> None:
        self.relevance = stars if self.relevance is None else self.relevance + stars

    def keep(self, places: Bools) -> None:
        self.tier = np.maximum(self.tier, tiers(places))

    def has_any(self, places: Bools) -> bool:
        return bool((places & (self.tier < OUT)).any())

    def give_up(self, wish: str, reason: str, named: bool = True) -> None:
        """Set a wish aside, for a reason that has `named` it or not."""
        self.set_aside.append(wish)
        self.notes.append(set_aside_note(reason, "" if named else wish))


def set_aside_note(reason: str, wish: str = "") -> str:
    """The reason, and that a wish is set aside. Give no `wish` if the reason names it."""
    if ". " in reason or "? " in reason:  # A second sentence cannot be continued.
        # Translators: {reason} is two sentences, on a wish that could not be read.
        return tr("{reason} I left it out.", reason=reason)
    reason = reason.removesuffix(".")
    if not wish:
        # Translators: {reason} is a sentence without its full stop.
        return tr("{reason}, so that is set aside.", reason=reason)
    # Translators: {reason} is a sentence without its full stop.
    return tr("{reason}, so “{wish}” is set aside.", reason=reason, wish=wish)


def refused(label: str) -> str:
    # Translators: In a heading: a cuisine, dish, feature or name that is left out.
    return tr("not {wish}", wish=label)


def quoted(words: str) -> str:
    return tr("“{words}”", words=words)


def as_asked(clause: Clause) -> str:
    """A wish in the asker's words. Those are kept in English, so other languages get its name."""
    if language() != ENGLISH:
        match clause.meaning:
            case q.Mood(label):
                return term(label)
            case q.Within(km, units):
                return tr("within {distance}", distance=format_distance(km, units))
            case q.Inside(regions):
                return area_name(regions[0].area)
    return clause.text


def first_of(ways: Sequence[Evidence]) -> Evidence | None:
    """The first of these that says anything about a place."""
    return (lambda row: next(filter(None, (way(row) for way in ways)), "")) if ways else None


def tiers(*masks: Bools) -> Ints:
    """For each place, the position of the first mask that holds it, or else OUT."""
    # Arithmetic, because assigning through a mask is ten times slower.
    each = (OUT - mask.view(np.int8) * np.int8(OUT - at) for at, mask in enumerate(masks))
    tier: Ints = reduce(np.minimum, each)
    return tier


def count_mentions(scope: Scope, phrases: Sequence[str]) -> Ints:
    """For each place, how many tips and reviews have the commonest of these phrases."""
    counts = np.zeros(len(scope.asker.view), dtype=np.int32)
    for phrase in phrases:
        rows, times = scope.mentions(phrase)
        counts[rows] = np.maximum(counts[rows], times)
    return counts


def mentioning(scope: Scope, phrases: Sequence[str]) -> Bools:
    """The places whose tips or reviews have any of these phrases."""
    places = scope.mask()
    for phrase in phrases:
        places[scope.mentions(phrase)[0]] = True
    return places


def often(mentions: Ints) -> Bools:
    """Which places mention a dish often, compared with the place that mentions it most."""
    return mentions >= max(OFTEN, int(_SHARE_OF_MOST * mentions.max(initial=0)))
