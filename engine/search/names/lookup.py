"""Looks up the place that a name means, and decides whether that is beyond doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.addresses import COMPASS, STREET_TYPES
from engine.core.text import differ_in_tone, fold, romanised
from engine.search.index import Scope
from engine.search.location.spellings import address_words, loose_word
from engine.search.name_fit import respellings
from engine.search.names.branches import (
    branches,
    is_one,
    is_short_form,
    near_namesakes,
    nearest_first,
)
from engine.search.names.name_grade import equally_meant, grade_of, is_plain_slip
from engine.search.names.name_index import NameMatch
from engine.search.results import Grade

ID = "id:"
"""What stands before a place's id, wherever a name can."""
MOST_NAMED = 8
"""Words that fit more names than this are a theme, like "garden", and ask for no one place."""
SHORTEST_POSTCODE = 4
_MOST_NAMES = 12
_MARGIN = 1.5
"""A name that costs this much more than the best is not worth listing."""
_LOCATED = 0.3
"""The cost of reading some words as a street or town."""
_PREPOSITIONS = frozenset({"in", "on", "at", "near", "by", "the"})
_VAGUE = COMPASS | frozenset(STREET_TYPES)


@dataclass(frozen=True, slots=True)
class Lookup:
    rows: tuple[int, ...] = ()
    certain: bool = False
    cost: float = np.inf
    exact: bool = False
    """The words are a whole name and nothing more."""
    grade: Grade = "loose"
    tied: int = 0
    whole: bool = False
    """They are a whole name, perhaps through slips."""

    @property
    def likely(self) -> bool:
        """Whether the match is good enough to be the centre of a search."""
        return self.cost <= _MARGIN


def look_up(scope: Scope, text: str) -> Lookup:
    if text[:3].lower() == ID:
        row = scope.asker.view.row_of(text[3:].removesuffix(" all branches"))
        return Lookup() if row is None else Lookup((row,), True, 0, True, "exact", 1)
    folded = fold(text).removesuffix(" all branches")
    best = _look_up(scope, folded.split())
    for spelling in () if best.exact else respellings(text, folded):
        best = min(best, _look_up(scope, spelling.split()), key=lambda lookup: lookup.cost)
    return best if text.isascii() else _by_tone(scope, text, best)


def _look_up(scope: Scope, words: Sequence[str]) -> Lookup:
    if not words:
        return Lookup()
    matches = scope.matches(words)
    best = _by_name(scope, words, matches) if matches else Lookup()
    if not best.exact:
        for name, where in _splits(scope, words):
            located = _by_address(scope, name, where)
            best = min(best, located, key=lambda lookup: lookup.cost)
    return best


def _by_tone(scope: Scope, text: str, found: Lookup) -> Lookup:
    """Names with other Vietnamese marks than were typed come last, and are never certain."""
    meant = found.rows[: found.tied]
    alike = [row for row in meant if not differ_in_tone(text, scope.asker.view.place(row).name)]
    if len(alike) == len(meant):
        return found
    rows = tuple(dict.fromkeys([*alike, *found.rows]))
    certain = found.exact and len(alike) == 1
    return replace(found, rows=rows, certain=certain, tied=len(alike) or found.tied)


def worth_listing(matches: Sequence[NameMatch]) -> list[NameMatch]:
    best = matches[0].fit
    return [
        match
        for match in matches
        if match.fit.cost <= best.cost + _MARGIN
        or (match.fit.slips <= best.slips and not match.fit.added and best.cost < _MARGIN)
    ]


def _by_name(scope: Scope, words: Sequence[str], matches: Sequence[NameMatch]) -> Lookup:
    best = matches[0]
    family = nearest_first(scope, branches(scope, matches), best)
    listed = worth_listing(matches)[:_MOST_NAMES]
    others = [row for match in listed for row in match.rows.tolist()]
    certain = is_one(scope, family) and (best.fit.exact or is_plain_slip(scope, words, matches))
    if certain:
        family, certain = _with_namesakes(scope, family, words, matches)
    meant = family[:1] if certain else equally_meant(scope, family, listed)
    rows = tuple(dict.fromkeys([*meant, *family, *others]))
    grade = grade_of(scope, words, best.fit)
    return Lookup(rows, certain, best.fit.cost, best.fit.exact, grade, len(meant), best.fit.whole)


def _by_address(scope: Scope, name: Sequence[str], where: Sequence[str]) -> Lookup:
    """The places of a name that are at these words of an address."""
    matches = scope.matches(name)
    if not matches:
        return Lookup()
    matches = worth_listing(matches)[:_MOST_NAMES]
    family, fit = branches(scope, matches), matches[0].fit
    there = [row for match in matches for row in match.rows.tolist() if _is_at(scope, row, where)]
    whole = fit.exact or is_plain_slip(scope, name, matches)
    known = whole or is_short_form(name, matches, family)
    if not there:
        rows = nearest_first(scope, family, matches[0]) if known else []
        if not rows:
            return Lookup()
        tied = len(equally_meant(scope, rows, matches[:1]))
        return Lookup(tuple(rows), cost=fit.cost + 2 * _MARGIN, tied=tied)
    rows = nearest_first(scope, set(there).intersection(family) if known else ())
    # One word after the name of one place may be the rest of another name: "Golden" on Gate Rd.
    addressed = len(family) > 1 or len(where) > 1 or bool(scope.main.gazetteer.exactly(where))
    certain = bool(rows) and addressed and is_one(scope, rows)
    if certain:
        rows, certain = _with_namesakes(scope, rows, name, matches, where)
    cost = (min(fit.cost, _LOCATED) if rows else fit.cost + _MARGIN) + _LOCATED
    meant = rows[:1] if certain else equally_meant(scope, rows or there, matches[:1])
    listed = tuple(dict.fromkeys([*meant, *rows, *there]))
    return Lookup(listed, certain, cost, grade=grade_of(scope, name, fit), tied=len(meant))


def _with_namesakes(
    scope: Scope,
    rows: list[int],
    typed: Sequence[str],
    matches: Sequence[NameMatch],
    where: Sequence[str] = (),
) -> tuple[list[int], bool]:
    """The rows with the first one's near namesakes around it, and whether it has none."""
    if not set(typed) <= set(name := matches[0].name.split()):
        matches = scope.matches(name, fuzzy=False)  # A slip or a lost space hides longer names.
    if len(matches) == 1:
        return rows, True
    likelier, others = (
        [row for row in group if row not in rows and _is_at(scope, row, where)]
        for group in near_namesakes(scope, rows[0], matches)
    )
    return [*likelier, rows[0], *others, *rows[1:]], not (likelier or others)


def _splits(scope: Scope, words: Sequence[str]) -> Iterator[tuple[Sequence[str], list[str]]]:
    """Ways to read the words as a name with part of an address after it, or a town before it."""
    if words[-1].isdigit() and len(words[-1]) < SHORTEST_POSTCODE:
        return  # A house number comes before its street. This is a score or part of the name.
    for cut in range(len(words) - 1, 0, -1):
        where = address_words([word for word in words[cut:] if word not in _PREPOSITIONS])
        known = [word for word in where if any(p.gazetteer.has_word(word) for p in scope.parts)]
        if not all(word in known or word.isdigit() for word in where):
            break
        named = any(
            word not in _VAGUE and (len(word) >= SHORTEST_POSTCODE or not word.isdigit())
            for word in known
        )
        if named and words[cut - 1] not in _PREPOSITIONS:
            yield words[:cut], where
    for cut in range(1, min(len(words), 4)):
        if scope.main.gazetteer.exactly(words[:cut]):
            yield words[cut:], address_words(words[:cut])


def _is_at(scope: Scope, row: int, where: Sequence[str]) -> bool:
    place = scope.asker.view.place(row)
    parts = (place.address, place.city, place.state, place.postal_code, *place.neighbourhoods)
    towns = scope.main.gazetteer.names_of(place.city)
    text = " ".join((*parts, place.postal_code.replace(" ", ""), *towns))
    if set(where).issubset(address_words(fold(text).split())):
        return True
    spellings = f"{fold(text)} {romanised(text)}".split()
    return {*map(loose_word, where)}.issubset(map(loose_word, address_words(spellings)))
