"""What an import is told: which places to take, and how to read tables."""

from dataclasses import dataclass, field

DEFAULT_RADIUS_KM = 40.0
TOWN_RADIUS_KM = 15.0
MAX_TOWN_RADIUS_KM = 100.0


@dataclass(frozen=True, slots=True)
class Selection:
    """A place must pass every part that is given, and match any one value of that part."""

    states: tuple[str, ...] = ()
    cities: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    """Empty takes places to eat and drink, and "all" takes every business."""
    near: str | None = None
    """A city, "City, ST" or "latitude, longitude"."""
    radius_km: float | None = None
    """Around `near`; DEFAULT_RADIUS_KM if not given."""


@dataclass(frozen=True, slots=True)
class Town:
    """A town whose places an import downloads."""

    name: str
    label: str
    """Its name with its state or country: "Burlington, VT"."""
    latitude: float
    longitude: float
    us_state: str = ""
    """In full; empty outside the United States."""
    radius_km: float = TOWN_RADIUS_KM
    google_local: bool = False
    """Its state's file of Google Local is imported too."""
    typed: str = ""
    """What the operator called it."""


@dataclass(frozen=True, slots=True)
class TableOptions:
    """What the operator says about tables where headings and values are not enough."""

    columns: dict[str, str] = field(default_factory=dict)
    """The heading of each field that they named. An empty one leaves the field unread."""
    scale: str = ""
    """Such as "0-2", for scores whose values leave their scale in doubt."""
