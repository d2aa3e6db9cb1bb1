"""Finding room on a map, so that no pin or label covers another."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, TypeAlias

import numpy as np

from engine.core.arrays import Floats
from engine.maps.frame import HEIGHT, WIDTH

Point: TypeAlias = tuple[float, float]
Size: TypeAlias = tuple[float, float]
_Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Lettering: TypeAlias = Literal["area", "street", "water", "station", "landmark", "mark", "scale"]

PIN_RADIUS = 23
_EDGE = 6
_GAP = 4
_STRAIGHT_PIXELS = 5
_TRIES_ALONG = 9


@dataclass(frozen=True, slots=True)
class Caption:
    """Words on the map, by their centre."""

    text: str
    lettering: Lettering
    at: Point
    degrees: float = 0
    """Anticlockwise."""


class Sheet:
    """The map's surface. What is put on it first keeps its room."""

    def __init__(self) -> None:
        self._taken: list[_Box] = []

    def reserve(self, at: Point, size: Size) -> None:
        self._taken.append(_box(at, size))

    def is_free(self, at: Point, size: Size, gap: float = _GAP) -> bool:
        return self._has_room(_box(at, size), gap)

    def _claim(self, at: Point, size: Size, degrees: float = 0, gap: float = _GAP) -> bool:
        boxes = _slanted(at, size, degrees) if degrees else [_box(at, size)]
        if free := all(self._has_room(box, gap) for box in boxes):
            self._taken += boxes
        return free

    def _has_room(self, box: _Box, gap: float) -> bool:
        left, top, right, bottom = box
        return min(left, top, WIDTH - right, HEIGHT - bottom) >= _EDGE and not any(
            left - gap < r and right + gap > x and top - gap < b and bottom + gap > y
            for x, y, r, b in self._taken
        )

    def pins(self, points: Sequence[Point]) -> list[Point]:
        """Where each pin goes: on its point if that is free, or else as near as there is room."""
        size = (2 * PIN_RADIUS, 2 * PIN_RADIUS)
        crowded = [sum(math.dist(p, q) < 2 * PIN_RADIUS for q in points) > 1 for p in points]
        placed: dict[int, Point] = {}
        for index, point in enumerate(points):
            if not crowded[index] and self._claim(point, size, gap=0):
                placed[index] = point
        # Pins that would cover each other all step aside, so that their points stay in sight.
        for index, point in enumerate(points):
            if index not in placed:
                self.reserve(point, (8, 8))
        for index, point in enumerate(points):
            if index not in placed:
                near = [q for q in points if math.dist(point, q) < 3 * PIN_RADIUS]
                x, y = np.subtract(point, np.mean(near, axis=0))
                spots = _around(point, math.atan2(y, x) if x or y else -3 * math.pi / 4)
                placed[index] = next(at for at in spots if self._claim(at, size, gap=1))
        return [placed[index] for index in range(len(points))]

    def first_free(self, spots: Iterable[Point], size: Size, gap: float = _GAP) -> Point | None:
        return next((at for at in spots if self._claim(at, size, gap=gap)), None)

    def along(self, points: Floats, size: Size) -> tuple[Point, float] | None:
        """The centre and slant of words on a straight stretch of the line through these points."""
        middle_first = np.argsort(np.hypot(*(points - np.median(points, axis=0)).T))
        for anchor in points[middle_first[:: len(points) // _TRIES_ALONG + 1]]:
            centre, direction, on, off = fit_line(
                points[np.hypot(*(points - anchor).T) < 0.6 * size[0]]
            )
            if np.ptp(on) >= 0.65 * size[0] and off.std() <= _STRAIGHT_PIXELS:
                # Words read left to right, or upwards if the line is nearly upright.
                degrees = (80 - math.degrees(math.atan2(direction[1], direction[0]))) % 180 - 80
                if self._claim(at := (float(centre[0]), float(centre[1])), size, degrees, gap=8):
                    return at, degrees
        return None


def fit_line(points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The centre and direction of the best straight line, and each point's way along and off it."""
    centre = points.mean(axis=0)
    x, y = (points - centre).T
    angle = math.atan2(2 * x @ y, x @ x - y @ y) / 2
    cos, sin = math.cos(angle), math.sin(angle)
    return centre, np.array([cos, sin]), x * cos + y * sin, y * cos - x * sin


def beside(point: Point, size: Size, clearance: float) -> list[Point]:
    """Centres for words that are next to a symbol, the best first."""
    (x, y), across, down = point, size[0] / 2 + clearance, size[1] / 2 + clearance
    return [(x + across, y), (x - across, y), (x, y + down), (x, y - down)]


def _around(point: Point, angle: float) -> Iterator[Point]:
    """Ever wider rings, each from the direction `angle` round to its opposite."""
    for radius in count(PIN_RADIUS + 16, 10):
        for turn in sorted(range(-11, 13), key=abs):
            towards = angle + turn * math.pi / 12
            yield point[0] + radius * math.cos(towards), point[1] + radius * math.sin(towards)


def _box(at: Point, size: Size) -> _Box:
    return at[0] - size[0] / 2, at[1] - size[1] / 2, at[0] + size[0] / 2, at[1] + size[1] / 2


def _slanted(at: Point, size: Size, degrees: float) -> list[_Box]:
    """Upright boxes that together cover a slanted one."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    pieces = math.ceil(size[0] / size[1])
    long, tall = size[0] / pieces, size[1]
    each = (long * abs(cos) + tall * abs(sin), long * abs(sin) + tall * abs(cos))
    offsets = ((piece - (pieces - 1) / 2) * long for piece in range(pieces))
    return [_box((at[0] + by * cos, at[1] - by * sin), each) for by in offsets]
