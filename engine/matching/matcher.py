"""Matching a name, address and position to places, for merging, linking and members' files."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from engine.core.arrays import Floats, Ints
from engine.core.geo import distance_km
from engine.core.places import Place
from engine.core.text import differ_in_tone, fold, is_latin, romanised
from engine.matching.names import (
    Street,
    is_trade_word,
    name_key,
    names_agree,
    parse_street,
    streets_agree,
)

SAME_DOOR_KM = 0.03
SAME_SPOT_KM = 0.15
"""How far apart two sources put one building."""
SAME_STREET_KM = 2.0
"""How far a position found from an address can be off."""
SAME_TOWN_KM = 50.0
MAX_CANDIDATES = 10
_KM_PER_DEGREE = 111.0


@dataclass(frozen=True, slots=True)
class Match:
    rows: tuple[int, ...]
    """The likeliest first; empty if no place comes close."""
    certain: bool
    """The first row is that place beyond reasonable doubt."""
    located: bool = False
    """An address or a position bears it out, and not the name alone."""


class _Candidate(NamedTuple):
    """Sorts likeliest first."""

    elsewhere: bool
    unconfirmed: bool
    inexact: bool
    other_street: bool
    closed: bool
    km: float
    row: int


class PlaceMatcher:
    """Finds places by name, address and position. Each index is built when first needed."""

    def __init__(self, places: Sequence[Place]) -> None:
        self._places = places
        self._street = lru_cache(maxsize=1 << 15)(parse_street)

    def match(
        self,
        name: str,
        address: str = "",
        latitude: float | None = None,
        longitude: float | None = None,
        guess: bool = True,
    ) -> Match:
        """A name alone is certain only if one place has it and nothing given contradicts it.

        With `guess`, a name that matches nothing gets the places that it resembles, as doubtful.
        """
        spot = None if latitude is None or longitude is None else (latitude, longitude)
        street = parse_street(address)
        exact = self._named(name)
        found = self._candidates(exact, False, address, street, spot)
        if not found or (found[0].unconfirmed and (street or spot)):
            alike = [row for row in self._around(street, spot) if row not in exact]
            alike = [row for row in alike if names_agree(name, self._places[row].name)]
            found = sorted(found + self._candidates(alike, True, address, street, spot))
        if guess and not found and not exact:
            guesses = self._candidates(
                self._resembling(name), True, address, street, spot, sort=False
            )
            return Match(tuple(guess.row for guess in guesses), certain=False)
        rows = tuple(candidate.row for candidate in found[:MAX_CANDIDATES])
        certain = bool(found) and _is_clear_winner(found)
        return Match(rows, certain, located=certain and not found[0].unconfirmed)

    def at_same_site(self, place: Place) -> list[int]:
        """Every row with the address or position of `place`, whatever its name."""
        latitude, longitude = place.latitude, place.longitude
        spot = None if latitude is None or longitude is None else (latitude, longitude)
        street = self._street(place.address)
        found = self._candidates(self._around(street, spot), True, place.address, street, spot)
        return [candidate.row for candidate in found if not candidate.unconfirmed]

    def _named(self, name: str) -> list[int]:
        """The rows of a name, or else those of the names that it spells in Latin letters."""
        key = name_key(name)
        rows = self._by_name.get(key) or self._by_sound.get(key, [])
        if name.isascii():
            return rows
        return [row for row in rows if not differ_in_tone(name, self._places[row].name)]

    def _candidates(
        self,
        rows: list[int],
        inexact: bool,
        address: str,
        street: Street | None,
        spot: tuple[float, float] | None,
        sort: bool = True,
    ) -> list[_Candidate]:
        """The evidence for each row, without those that are in another town altogether."""
        distances = self._distances(rows, spot) if spot and rows else np.full(len(rows), np.nan)
        near = np.flatnonzero(~(distances > SAME_TOWN_KM))
        given = f" {romanised(address)} "
        found = []
        for index, km in zip(near.tolist(), distances[near].tolist(), strict=True):
            place = self._places[rows[index]]
            theirs = self._street(place.address) if street and not km > SAME_STREET_KM else None
            same_street = bool(street and theirs and streets_agree(street, theirs))
            other_street = theirs is not None and not same_street
            # Every comparison with an unknown distance, which is NaN, is false.
            other_door = bool(street and theirs and street.number != theirs.number)
            if same_street or km <= (SAME_DOOR_KM if other_door else SAME_SPOT_KM):
                confirmed, elsewhere = True, False
            else:
                confirmed = False
                elsewhere = other_street or km > SAME_SPOT_KM or _in_other_city(place, given)
            found.append(
                _Candidate(
                    elsewhere,
                    not confirmed,
                    inexact,
                    not same_street,
                    place.closed,
                    0.0 if math.isnan(km) else km,
                    rows[index],
                )
            )
        return sorted(found) if sort else found

    def _distances(self, rows: list[int] | Ints, spot: tuple[float, float]) -> Floats:
        latitudes, longitudes = self._positions
        return distance_km(spot[0], spot[1], latitudes[rows], longitudes[rows])

    def _around(self, street: Street | None, spot: tuple[float, float] | None) -> list[int]:
        """Rows at the same spot or the same address, whatever their names."""
        rows = set()
        if spot:
            order, latitudes = self._by_latitude
            reach = SAME_SPOT_KM / _KM_PER_DEGREE
            first, last = np.searchsorted(latitudes, (spot[0] - reach, spot[0] + reach))
            band = order[first:last]
            rows.update(band[self._distances(band, spot) <= SAME_SPOT_KM].tolist())
        if street:
            for row in self._by_number.get(street.number, ()):
                theirs = self._street(self._places[row].address)
                if theirs and streets_agree(street, theirs):
                    rows.add(row)
        return sorted(rows)

    def _resembling(self, name: str) -> list[int]:
        """Rows to offer when nothing matches: they share a rare word, and most of the name."""
        folded = fold(name)
        words = [word for word in folded.split() if not is_trade_word(word)] or folded.split()
        shared = sorted(filter(None, (self._by_word.get(word[:4]) for word in words)), key=len)
        names = {row: self._folded[row] for rows in shared[:2] for row in rows}
        close = process.extract(folded, names, scorer=fuzz.WRatio, score_cutoff=87, limit=30)
        return [
            row
            for other, _, row in close
            if names_agree(folded, other) or fuzz.token_sort_ratio(folded, other) >= 85
        ][:MAX_CANDIDATES]

    @cached_property
    def _folded(self) -> list[str]:
        return [fold(place.name) for place in self._places]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, place in enumerate(self._places):
            rows[name_key(place.name)].append(row)
        return rows

    @cached_property
    def _by_sound(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, place in enumerate(self._places):
            if not is_latin(place.name):
                rows[name_key(romanised(place.name))].append(row)
        return rows

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        """The rows by the first four letters of each word, which most slips leave alone."""
        rows = defaultdict(list)
        for row, name in enumerate(self._folded):
            for start in {word[:4] for word in name.split()}:
                rows[start].append(row)
        return rows

    @cached_property
    def _by_number(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, place in enumerate(self._places):
            for word in set(place.address.lower().replace(",", " ").split()):
                if word[0].isdigit():
                    rows[word].append(row)
        return rows

    @cached_property
    def _positions(self) -> tuple[Floats, Floats]:
        return (
            np.array([place.latitude for place in self._places], dtype=np.float64),
            np.array([place.longitude for place in self._places], dtype=np.float64),
        )

    @cached_property
    def _by_latitude(self) -> tuple[Ints, Floats]:
        order = np.argsort(self._positions[0])
        return order, self._positions[0][order]


def _in_other_city(place: Place, given: str) -> bool:
    """Whether a folded address has words but names neither the place's city nor its street."""
    if given.isspace():
        return False
    known = [romanised(part) for part in (place.city, place.address.partition(",")[0]) if part]
    return bool(known) and not any(f" {part} " in given or given in f" {part} " for part in known)


def _is_clear_winner(found: list[_Candidate]) -> bool:
    best = found[0]
    if best.elsewhere or (best.unconfirmed and best.inexact):
        return False
    if len(found) == 1:
        return True
    second = found[1]
    if best.unconfirmed:
        return second.elsewhere
    if second.unconfirmed or (best.inexact, best.other_street) < (
        second.inexact,
        second.other_street,
    ):
        return True
    # Two branches can share a street corner or an airport. Only a much nearer one stands out.
    return (second.closed and not best.closed and best.km <= second.km + SAME_DOOR_KM) or (
        second.km > 3 * best.km + 0.005
    )
