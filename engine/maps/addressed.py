"""The streets and areas that places' addresses trace, for a catalogue with no map of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from sys import intern

import numpy as np

from engine.core.addresses import COMPASS_POINTS, STREET_TYPES
from engine.core.arrays import Floats
from engine.core.places import Place
from engine.maps.sheet import fit_line
from engine.search.location.spellings import street_of

_FEWEST = 3
_MOST_STREETS = 120
_SHORT_GAP_KM, _LONGEST_GAP_KM = 0.5, 3.3
_GAP_SHARE = 0.5
"""A street may break off, as at a river, so a long gap must be a small part of its row."""
_FARTHEST_OFF_KM = 0.12
"""A door behind a car park is this far from the middle of its street."""
_UNSEEN_PIXELS = 4
_SLIMNESS = 12
_SHORT_FORMS = {word: short.title() for word, short in STREET_TYPES.items()}
_SHORT_FORMS |= {word: short.upper() for word, short in COMPASS_POINTS.items()}


def short_street(name: str) -> str:
    """A street's name as maps print it: "W 4th Ave" for "West 4th Avenue"."""
    words = name.replace(".", "").split()
    ends = (0, len(words) - 1) if len(words) > 2 else (1,)
    return " ".join(
        _SHORT_FORMS.get(word.lower(), word) if at in ends else word
        for at, word in enumerate(words)
    )


def traced_streets(
    places: Sequence[Place], pixels: Floats, km_per_pixel: float
) -> Iterator[tuple[str, Floats]]:
    """Each busy street's name and two ends, wherever its doors stand in a straight row."""
    for name, rows in _grouped(_street_at(place.address) for place in places)[:_MOST_STREETS]:
        doors = np.array(sorted(set(map(tuple, pixels[rows].tolist()))))
        for ends in _straight_runs(doors, km_per_pixel):
            yield name, ends


def traced_areas(
    places: Sequence[Place], pixels: Floats, wide: bool
) -> Iterator[tuple[str, Floats]]:
    """Each neighbourhood and town, and the middle of its places. The largest come first.

    A town that has no neighbour on the map is named only if the map is `wide`.
    """
    districts = (place.neighbourhoods[0] if place.neighbourhoods else "" for place in places)
    towns = _grouped(place.city for place in places)
    for name, rows in (*_grouped(districts), *(towns if wide or len(towns) > 1 else ())):
        yield name, np.median(pixels[rows], axis=0)


@lru_cache(1 << 15)
def _street_at(address: str) -> str:
    return intern(short_street(street_of(address)))


def _grouped(names: Iterable[str]) -> list[tuple[str, list[int]]]:
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(names):
        rows[name].append(row)
    enough = (each for each in rows.items() if each[0] and len(each[1]) >= _FEWEST)
    return sorted(enough, key=lambda each: -len(each[1]))


def _straight_runs(doors: Floats, km_per_pixel: float, depth: int = 0) -> Iterator[Floats]:
    """A row with a gap is cut there, and one with a bend at the door that is most out of line."""
    if len(doors) < _FEWEST or depth > 8:
        return
    centre, direction, on, off = fit_line(doors)
    if on.max() - on.min() < 3 * _UNSEEN_PIXELS:
        return
    order = np.argsort(on)
    doors, on, off = doors[order], on[order], off[order]
    gap = int(np.diff(on).argmax()) + 1
    bridged = np.clip(_GAP_SHARE * np.ptp(on) * km_per_pixel, _SHORT_GAP_KM, _LONGEST_GAP_KM)
    wobble = max(_FARTHEST_OFF_KM / km_per_pixel, _UNSEEN_PIXELS)
    if on[gap] - on[gap - 1] > max(bridged / km_per_pixel, 10 * _UNSEEN_PIXELS):
        parts = doors[:gap], doors[gap:]
    elif np.abs(off).max() <= min(wobble, np.ptp(on) / _SLIMNESS):
        yield centre + np.outer(on[[0, -1]], direction)
        return
    elif np.sort(np.abs(off))[-2] < np.abs(off).max() / 2:  # One door is misplaced.
        parts = np.delete(doors, np.abs(off).argmax(), axis=0), doors[:0]
    else:
        bend = int(np.abs(off - np.interp(on, on[[0, -1]], off[[0, -1]]))[1:-1].argmax()) + 1
        parts = doors[: bend + 1], doors[bend:]
    for part in parts:
        yield from _straight_runs(part, km_per_pixel, depth + 1)
