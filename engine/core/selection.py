"""Which places an import takes from its files."""

from dataclasses import dataclass

DEFAULT_RADIUS_KM = 40.0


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
