"""What a catalogue knows of a town apart from its places: named spots, roads and water."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from engine.core.arrays import Floats

SpotKind: TypeAlias = Literal[
    "town",
    "village",
    "district",
    "neighbourhood",
    "station",
    "airport",
    "university",
    "stadium",
    "square",
    "mall",
    "town hall",
    "conference centre",
    "zoo",
    "museum",
    "sight",
    "market",
    "hospital",
    "college",
    "park",
    "bus station",
    "theatre",
    "cinema",
    "hotel",
]
"""Of two spots with one name, the kind that comes first here is meant."""
AREA_KINDS = ("district", "neighbourhood", "village")
"""The spots that a place can lie in. A district is a large neighbourhood."""

LineKind: TypeAlias = Literal[
    "motorway", "trunk", "primary", "secondary", "tertiary", "coastline", "river", "canal"
]


@dataclass(frozen=True, slots=True)
class Spot:
    """A named point that people find their way by: a neighbourhood, a station, a sight."""

    name: str
    kind: SpotKind
    latitude: float
    longitude: float
    other_names: tuple[str, ...] = ()
    fame: int = 0
    """How well known it is, from 0. It compares spots of one map only."""


@dataclass(frozen=True, slots=True, eq=False)
class MapLine:
    """A stretch of road or water. A coastline has the land on its left."""

    kind: LineKind
    points: Floats
    """(n, 2): latitude and longitude."""
    name: str = ""


class Box(NamedTuple):
    """A part of the map, by its edges in degrees."""

    south: float
    west: float
    north: float
    east: float

    def holds(self, spot: Spot) -> bool:
        return self.south <= spot.latitude <= self.north and (
            self.west <= spot.longitude <= self.east
        )


@dataclass(frozen=True, slots=True)
class TownMap:
    spots: Sequence[Spot] = ()
    lines: Sequence[MapLine] = ()
