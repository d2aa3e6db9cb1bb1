"""What lies under a map's pins: water, roads, other places, and whatever could be named."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.core.town_map import Box, LineKind, MapLine, Spot, SpotKind, TownMap
from engine.maps.addressed import short_street, traced_areas, traced_streets
from engine.maps.frame import HEIGHT, WIDTH, Frame, in_view
from engine.maps.sea import sea_mask
from engine.maps.sheet import Lettering

TownMaps: TypeAlias = Callable[[Box, Collection[LineKind]], TownMap]
"""Gives the spots in a box, and its lines of these kinds."""

FINENESS = 2
"""The backdrop is drawn this many times as large and then shrunk, which smooths its edges."""

_LINES_UP_TO_KM: dict[LineKind, float] = {
    "canal": 30,
    "river": 150,
    "tertiary": 14,
    "secondary": 30,
    "primary": 70,
    "trunk": 300,
    "motorway": 300,
}
"""The widest map that shows each, in the order in which they are drawn."""
_SPOTS_UP_TO_KM: dict[SpotKind, tuple[Lettering, float]] = {
    "town": ("area", np.inf),
    "district": ("area", 40),
    "village": ("area", 60),
    "neighbourhood": ("area", 12),
    "station": ("station", 16),
    "airport": ("landmark", 60),
    "university": ("landmark", 8),
    "stadium": ("landmark", 8),
    "sight": ("landmark", 4),
    "square": ("landmark", 3),
    "museum": ("landmark", 3),
    "park": ("landmark", 4),
}
_TOWNS_FROM_KM = 12
_TRACED_UP_TO_KM = 60
_SAME_TOWN_KM = 50
_FARTHEST_NAME_KM = 4
_MOST_PLACES = 8000
_MOST_LINES = 5000
_MOST_PLACES_AT_SEA = 0.1
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u052f\u1e00-\u1fff]")
_WORLD = Box(-90, -180, 90, 180)


class Stroke(NamedTuple):
    kind: LineKind
    pixels: Floats
    name: str


class Nameable(NamedTuple):
    name: str
    lettering: Lettering
    at: Floats
    leeway: float = 50
    """How many pixels an area's name may stray to find room."""


@dataclass(frozen=True, slots=True)
class Backdrop:
    sea: Bools | None
    """FINENESS times as large as the map."""
    strokes: Sequence[Stroke]
    line_weight: float
    """Lines are bolder on a map of a small area."""
    dots: Floats
    """The catalogue's other places."""
    nameable: Sequence[Nameable]
    """The most useful first."""
    sketched: bool
    """Its streets are only traced from addresses."""


def backdrop_of(frame: Frame, catalogue: Catalogue, town_maps: TownMaps) -> Backdrop:
    everywhere = frame.pixels(np.column_stack([catalogue.latitude, catalogue.longitude]))
    rows = np.flatnonzero(in_view(everywhere, margin=WIDTH / 5))
    rows = rows[:: len(rows) // _MOST_PLACES + 1]
    seen = rows[in_view(everywhere[rows])]
    kinds = [kind for kind, km in _LINES_UP_TO_KM.items() if frame.km <= km]
    parts = [town_maps(box, kinds) for box in frame.boxes]
    town = TownMap(
        [spot for part in parts for spot in part.spots],
        [line for part in parts for line in part.lines],
    )

    strokes = _strokes(frame, _thinned(town.lines))
    if not town.lines and frame.km <= _TRACED_UP_TO_KM:
        places = [catalogue.places[row] for row in rows.tolist()]
        traced = traced_streets(places, everywhere[rows], frame.km_per_pixel)
        strokes = [Stroke("secondary", ends, name) for name, ends in traced]
    nameable = _spots(frame, town)
    if not any(each.lettering == "area" for each in nameable):
        places = [catalogue.places[row] for row in seen.tolist()]
        areas = traced_areas(places, everywhere[seen], frame.km >= _TOWNS_FROM_KM)
        leeway = min(120, _FARTHEST_NAME_KM / frame.km_per_pixel)
        nameable += [Nameable(name, "area", at, leeway) for name, at in areas]

    sea = None
    if coast := _strokes(frame, town_maps(_WORLD, ["coastline"]).lines):
        in_town = everywhere[in_view(everywhere, _SAME_TOWN_KM / frame.km_per_pixel)]
        sea = _sea(coast, np.median(in_town, axis=0), everywhere[seen])
    dots = 2 * np.unique((everywhere[seen[~catalogue.closed[seen]]] / 2).round(), axis=0)
    sketched = bool(strokes) and not town.lines
    weight = float(np.clip((4 / frame.km) ** 0.4, 1 if sketched else 0.65, 1.6))
    return Backdrop(sea, [*coast, *strokes], weight, dots, nameable, sketched)


def legible_name(named: Spot | Place) -> str:
    """Its name or, if that is in a script which our font lacks, another that it is known by."""
    names = (named.name, *named.other_names)
    return next((name for name in names if not _OTHER_SCRIPT.search(name)), named.name)


def _thinned(lines: Sequence[MapLine]) -> list[MapLine]:
    """The lines in the order of drawing, less the smaller kinds of road if there are too many."""
    by_kind: dict[LineKind, list[MapLine]] = {kind: [] for kind in _LINES_UP_TO_KM}
    for line in lines:
        by_kind[line.kind].append(line)
    for kind in ("tertiary", "secondary", "primary"):
        if sum(map(len, by_kind.values())) > _MOST_LINES:
            by_kind[kind] = []
    return [line for of_a_kind in by_kind.values() for line in of_a_kind]


def _strokes(frame: Frame, lines: Sequence[MapLine]) -> list[Stroke]:
    if not lines:
        return []
    pixels = frame.pixels(np.concatenate([line.points for line in lines]))
    starts = accumulate((len(line.points) for line in lines), initial=0)
    each = (pixels[start:end] for start, end in pairwise(starts))
    names = {name: short_street(name) for name in {line.name for line in lines}}
    return [Stroke(line.kind, at, names[line.name]) for line, at in zip(lines, each, strict=True)]


def _spots(frame: Frame, town: TownMap) -> list[Nameable]:
    """A town's name says nothing on a map of one part of it."""
    ranks = list(_SPOTS_UP_TO_KM)
    spots = [
        spot
        for spot in town.spots
        if spot.kind in ranks
        and frame.km <= _SPOTS_UP_TO_KM[spot.kind][1]
        and (spot.kind != "town" or frame.km >= _TOWNS_FROM_KM)
    ]
    spots.sort(key=lambda spot: (min(ranks.index(spot.kind), 5), -spot.fame))
    pixels = frame.pixels([(spot.latitude, spot.longitude) for spot in spots])
    return [
        Nameable(legible_name(spot), _SPOTS_UP_TO_KM[spot.kind][0], at)
        for spot, at in zip(spots, pixels, strict=True)
    ]


def _sea(coast: Sequence[Stroke], middle: Floats, places: Floats) -> Bools | None:
    """None if it would drown the places, as a coastline that is drawn backwards does."""
    lines = [FINENESS * stroke.pixels for stroke in coast]
    sea = sea_mask(lines, FINENESS * middle, FINENESS * WIDTH, FINENESS * HEIGHT)
    x, y = (FINENESS * places.clip(0, (WIDTH - 1, HEIGHT - 1))).astype(np.int64).T
    return None if sea[y, x].sum() > max(2, _MOST_PLACES_AT_SEA * len(places)) else sea
