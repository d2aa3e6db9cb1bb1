"""Where everything on a map goes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.core.arrays import Floats
from engine.core.catalogue import Catalogue
from engine.core.geo import distance_km
from engine.maps.backdrop import Backdrop, Nameable, Stroke, TownMaps, backdrop_of
from engine.maps.frame import HEIGHT, WIDTH, Frame, Position, frame_around, in_view
from engine.maps.sheet import PIN_RADIUS, Caption, Lettering, Point, Sheet, Size, beside

Measure: TypeAlias = Callable[[str, Lettering], Size]
"""The width and height of words as they will be drawn."""

SYMBOL_RADIUS: Mapping[Lettering, int] = {"mark": 13, "station": 9, "landmark": 5}
ARROW = 18
"""How far the arrow of a place off the map stands out from its pin."""
_MOST: Mapping[Lettering, int] = {"area": 8, "station": 5, "street": 9, "landmark": 3}
_TRIED = 4
"""For each name that is wanted, how many are tried."""
_NUDGES = np.kron([[0], [0.3], [0.55], [0.8], [1]], [(0, -1), (0, 1), (-1, 0), (1, 0)])
"""Up, down, left and right, ever farther, as shares of a name's leeway."""
_IMPORTANCE = {"river": 3, "motorway": 1.5, "trunk": 1.5, "primary": 1.5, "tertiary": 0.6}
_STEP = 10


class Pin(NamedTuple):
    at: Point
    point: Point
    """Where the place is. That is `at`, unless the pin had to make room or it is off the map."""
    beyond_km: float | None
    """If it is off the map, its distance from the first mark, or else from the middle."""


@dataclass(frozen=True, slots=True)
class MapPlan:
    backdrop: Backdrop
    pins: Sequence[Pin]
    symbols: Sequence[tuple[Lettering, Point]]
    captions: Sequence[Caption]
    bar: tuple[Point, Point]


def plan_map(
    places: Sequence[Position],
    marks: Mapping[str, Position],
    catalogue: Catalogue,
    town_maps: TownMaps,
    units: str,
    measure: Measure,
) -> MapPlan:
    """A pin for each of at least one place. `marks` are named if they are near those."""
    frame = frame_around(places, list(marks.values()))
    backdrop, planner = backdrop_of(frame, catalogue, town_maps), _Planner(frame, measure)
    bar = planner.scale_bar(units)
    marked = [
        Nameable(name, "mark", at)
        for name, at in zip(marks, frame.pixels(list(marks.values())), strict=True)
    ]
    marked = list(filter(planner.mark, marked))
    pins = planner.pins(places, next(iter(marks.values()), (frame.latitude, frame.longitude)))
    for mark in marked:
        planner.name(mark)
    for lettering, most in _MOST.items():
        if lettering == "street":
            named = map(planner.name_along, islice(_streets(backdrop.strokes), _TRIED * most))
        else:
            wanted = (each for each in backdrop.nameable if each.lettering == lettering)
            named = map(planner.name, islice(wanted, _TRIED * most))
        list(islice(filter(None, named), most))
    return MapPlan(backdrop, pins, planner.symbols, planner.captions, bar)


class _Street(NamedTuple):
    name: str
    lettering: Lettering
    points: Floats


class _Planner:
    def __init__(self, frame: Frame, measure: Measure) -> None:
        self._frame, self._measure, self._sheet = frame, measure, Sheet()
        self.symbols: list[tuple[Lettering, Point]] = []
        self.captions: list[Caption] = []

    def scale_bar(self, units: str) -> tuple[Point, Point]:
        length, words = self._frame.scale_bar(units)
        width, height = self._measure(words, "scale")
        left, level = 24, HEIGHT - 20
        self.captions.append(
            Caption(words, "scale", (left + 8 + width / 2, level - 4 - height / 2))
        )
        across = max(length, width + 8)
        self._sheet.reserve((left + across / 2, level - height / 2), (across + 8, height + 12))
        return (left, level), (left + length, level)

    def mark(self, spot: Nameable) -> bool:
        """Its symbol comes before the pins, which can step aside, and its name after them."""
        at = self._sheet.first_free([_point(spot.at)], (2 * SYMBOL_RADIUS["mark"],) * 2)
        if at:
            self.symbols.append(("mark", at))
        return at is not None

    def pins(self, places: Sequence[Position], origin: Position) -> list[Pin]:
        """A place off the map has its pin at the edge, in its direction."""
        frame, middle = self._frame, np.array([WIDTH, HEIGHT]) / 2
        pixels = frame.pixels(places)
        reach = (np.abs(pixels - middle) / (middle - PIN_RADIUS - ARROW - 8)).max(axis=1)
        wanted = middle + (pixels - middle) / np.maximum(reach, 1)[:, None]
        pins = []
        for index, at in enumerate(self._sheet.pins(list(map(_point, wanted)))):
            km = None
            if reach[index] > 1:
                km = float(distance_km(*origin, *places[index]))
                self._sheet.reserve(at, (2 * (PIN_RADIUS + ARROW),) * 2)
            pins.append(Pin(at, _point(pixels[index]), km))
        return pins

    def name(self, spot: Nameable) -> bool:
        """Put a name on its spot, or beside its symbol, if there is room."""
        name, lettering, point = spot.name, spot.lettering, _point(spot.at)
        if self._has(name) or not (size := self._measure(name, lettering))[0]:
            return False
        if lettering == "area":
            nudged = map(_point, spot.at + spot.leeway * _NUDGES)
            at = self._sheet.first_free(nudged, size, gap=12)
        elif lettering == "mark":
            spots = (at for away in (18, 40, 70) for at in beside(point, size, away))
            at = self._sheet.first_free(spots, size)
        else:
            radius = SYMBOL_RADIUS[lettering]
            symbol = (2 * radius, 2 * radius)
            sides = beside(point, size, radius + 3) if self._sheet.is_free(point, symbol) else []
            if at := self._sheet.first_free(sides, size):
                self._sheet.reserve(point, symbol)
                self.symbols.append((lettering, point))
        if at:
            self.captions.append(Caption(name, lettering, at))
        return at is not None

    def name_along(self, street: _Street) -> bool:
        size = self._measure(street.name, street.lettering)
        found = self._sheet.along(street.points, size) if size[0] else None
        if found:
            self.captions.append(Caption(street.name, street.lettering, *found))
        return found is not None

    def _has(self, name: str) -> bool:
        return any(caption.text == name for caption in self.captions)


def _streets(strokes: Sequence[Stroke]) -> Iterator[_Street]:
    """Each named road or river as evenly spaced points on the map, the most prominent first."""
    named = [stroke for stroke in strokes if stroke.name and stroke.kind != "coastline"]
    if not named:
        return
    starts = np.concatenate([stroke.pixels[:-1] for stroke in named])
    moves = np.concatenate([stroke.pixels[1:] for stroke in named]) - starts
    whose = np.repeat(np.arange(len(named)), [len(stroke.pixels) - 1 for stroke in named])
    lengths = np.hypot(*moves.T).clip(1e-6, 4 * WIDTH)
    walked = np.cumsum(lengths)
    marks = np.arange(0, walked[-1], _STEP)
    step = np.searchsorted(walked, marks)
    points = starts[step] + moves[step] * (1 - (walked[step] - marks) / lengths[step])[:, None]
    seen = in_view(points)
    points, whose = points[seen], whose[step][seen]

    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, index in enumerate(whose.tolist()):
        rows[named[index].name].append(row)
    kinds = {stroke.name: stroke.kind for stroke in named}
    for name in sorted(rows, key=lambda n: -math.sqrt(len(rows[n])) * _IMPORTANCE.get(kinds[n], 1)):
        water = kinds[name] in ("river", "canal")
        yield _Street(name, "water" if water else "street", points[rows[name]])


def _point(at: Floats) -> Point:
    return float(at[0]), float(at[1])
