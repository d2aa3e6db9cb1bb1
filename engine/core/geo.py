"""Positions and distances."""

import re
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.language.translation import number

EARTH_RADIUS_KM = 6371.0
KM_PER_MILE = 1.609344
_FEET_PER_MILE = 5280


@dataclass(frozen=True, slots=True)
class Area:
    """Where someone wants to eat. It holds no row numbers, so it outlives an import."""

    label: str
    metro: str
    latitude: float | None = None
    longitude: float | None = None


def distance_km(
    latitude: Floats | float,
    longitude: Floats | float,
    to_latitude: Floats | float,
    to_longitude: Floats | float,
) -> Floats:
    """Great-circle distance, broadcast over arrays; NaN where a position is NaN."""
    here, there = np.radians(latitude), np.radians(to_latitude)
    across = np.sin(np.radians(to_longitude - longitude) / 2) ** 2
    chord = np.sin((there - here) / 2) ** 2 + np.cos(here) * np.cos(there) * across
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1))))


def in_space(spots: Floats) -> Floats:
    """(n, 2) positions as (n, 3) in km, where short straight lines match paths on the ground."""
    up, across = np.radians(spots).T
    unit = np.column_stack([np.cos(up) * np.cos(across), np.cos(up) * np.sin(across), np.sin(up)])
    return np.asarray(EARTH_RADIUS_KM * unit)


def parse_coordinates(text: str) -> tuple[float, float] | None:
    """The two numbers of "44.48, -73.21"."""
    found = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*[, ]\s*(-?\d+(?:\.\d+)?)\s*", text)
    return (float(found[1]), float(found[2])) if found else None


def parse_units(word: str) -> str | None:
    """The units that a word names, as "km" or "mi"."""
    if re.fullmatch(r"kms?|kilomet(er|re)s?|metric", word, re.IGNORECASE):
        return "km"
    return "mi" if re.fullmatch(r"mi|miles?|imperial", word, re.IGNORECASE) else None


def format_distance(km: float, units: str) -> str:
    """A distance for people, in "km" or "mi". A short one is in metres or feet."""
    amount = km / KM_PER_MILE if units == "mi" else km
    short, unit = (amount * _FEET_PER_MILE, "ft") if units == "mi" else (amount * 1000, "m")
    if short < 995:
        return f"{number(max(10, round(short, -1)), '.0f')} {unit}"
    return f"{number(amount, '.1f' if amount < 9.95 else ',.0f')} {units}"


_KM_PER_UNIT = {
    "km|kms|k|kilomet(?:er|re)s?": 1.0,
    "mi|miles?": KM_PER_MILE,
    "m|met(?:er|re)s?": 0.001,
    "blocks?": 0.15,
}
_AMOUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "five": 5, "ten": 10, "half a": 0.5}
AMOUNT = rf"\d{{1,5}}(?:[.,]\d+)?|\.\d+|{'|'.join(_AMOUNTS)}"
UNIT = "|".join(_KM_PER_UNIT)
_DISTANCE = re.compile(rf"(?:within )?({AMOUNT}) ?({UNIT})?")


def parse_distance(text: str, units: str = "km") -> float | None:
    """Kilometres, from "2 miles", "500m" or a bare number of `units`."""
    found = _DISTANCE.fullmatch(" ".join(text.lower().split()))
    if not found:
        return None
    amount = re.sub(r",(?=\d{3}$)", "", found[1]).replace(",", ".")
    unit = found[2] or units
    scale = next(km for names, km in _KM_PER_UNIT.items() if re.fullmatch(names, unit))
    return float(_AMOUNTS.get(amount, amount)) * scale or None
