"""Which part of the world a map shows, and at what scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self, TypeAlias

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.core.geo import EARTH_RADIUS_KM, KM_PER_MILE
from engine.core.town_map import Box

Position: TypeAlias = tuple[float, float]
"""A latitude and a longitude."""

WIDTH, HEIGHT = 800, 720
_MARGIN = 100
_NARROWEST_KM = 1.6
_KM_PER_DEGREE = math.radians(EARTH_RADIUS_KM)
_OUTLYING = 5
"""A place is left off the edge if the rest can then be shown this many times as large."""
_NEVER_OUTLYING_KM = 8
_ROOM_FOR_A_MARK = 2.5
_LONGEST_BAR = 200
_FEET_PER_MILE = 5280


@dataclass(frozen=True, slots=True)
class Frame:
    """North is up. The projection is equirectangular, true to scale at the centre."""

    latitude: float
    longitude: float
    km_per_pixel: float

    @classmethod
    def holding(cls, positions: Sequence[Position]) -> Self:
        up, across = np.array(positions).T
        across = across[0] + _east_of(across, across[0])
        latitude, longitude = (float(each.min() + each.max()) / 2 for each in (up, across))
        wide = np.ptp(across) * _km_across(latitude) / (WIDTH - 2 * _MARGIN)
        tall = np.ptp(up) * _KM_PER_DEGREE / (HEIGHT - 2 * _MARGIN)
        return cls(latitude, longitude, float(max(wide, tall, _NARROWEST_KM / WIDTH)))

    @property
    def km(self) -> float:
        """From side to side."""
        return WIDTH * self.km_per_pixel

    @property
    def boxes(self) -> list[Box]:
        """What it shows: one box, or one on each side of the date line."""
        up = HEIGHT / 2 * self.km_per_pixel / _KM_PER_DEGREE
        across = self.km / 2 / _km_across(self.latitude)
        return [
            Box(self.latitude - up, middle - across, self.latitude + up, middle + across)
            for middle in (self.longitude - 360, self.longitude, self.longitude + 360)
            if abs(middle) - across < 180
        ]

    def pixels(self, positions: Floats | Sequence[Position]) -> Floats:
        """(n, 2): from the left, and from the top."""
        up, across = np.asarray(positions, dtype=np.float64).reshape(-1, 2).T
        east = _east_of(across, self.longitude) * _km_across(self.latitude)
        south = (self.latitude - up) * _KM_PER_DEGREE
        return np.column_stack([east, south]) / self.km_per_pixel + (WIDTH / 2, HEIGHT / 2)

    def scale_bar(self, units: str) -> tuple[float, str]:
        """The length in pixels of a round distance, and that distance in words."""
        km, parts, part = (KM_PER_MILE, _FEET_PER_MILE, "ft") if units == "mi" else (1, 1000, "m")
        most = _LONGEST_BAR * self.km_per_pixel / km
        if most < (0.5 if units == "mi" else 1):
            most, km, units = most * parts, km / parts, part
        power = 10.0 ** math.floor(math.log10(most))
        amount = max(step * power for step in (0.5, 1, 2, 5) if step * power <= most)
        return amount * km / self.km_per_pixel, f"{amount:,g} {units}"


def frame_around(places: Sequence[Position], marks: Sequence[Position] = ()) -> Frame:
    """A frame. It leaves out a far one or two but the first, and takes in marks nearby."""
    held, frame = list(places), Frame.holding(places)
    for left_out in range(1, min(len(places) // 2, 3)):
        others = combinations(places[1:], len(places) - 1 - left_out)
        tightest = min(((places[0], *kept) for kept in others), key=_km_to_hold)
        if frame.km > max(_OUTLYING * _km_to_hold(tightest), _NEVER_OUTLYING_KM):
            held, frame = list(tightest), Frame.holding(tightest)
    for mark in marks:
        if _km_to_hold([*held, mark]) <= _ROOM_FOR_A_MARK * frame.km:
            held.append(mark)
    return Frame.holding(held)


def in_view(pixels: Floats, margin: float = 0) -> Bools:
    """Which points lie on the map, or within `margin` of it."""
    within = np.abs(pixels - (WIDTH / 2, HEIGHT / 2)) <= (WIDTH / 2 + margin, HEIGHT / 2 + margin)
    return np.asarray(within[:, 0] & within[:, 1])


def _km_to_hold(positions: Sequence[Position]) -> float:
    return Frame.holding(positions).km


def _km_across(latitude: float) -> float:
    return _KM_PER_DEGREE * max(math.cos(math.radians(latitude)), 0.01)


def _east_of(longitudes: Floats, longitude: float) -> Floats:
    """Degrees the short way round, which may cross the date line."""
    return np.asarray((longitudes - longitude + 180) % 360 - 180)
