"""The place record, and the vocabulary that every source is mapped onto."""

from typing import TypeAlias

import msgspec

MINUTES_PER_DAY = 24 * 60
MINUTES_PER_WEEK = 7 * MINUTES_PER_DAY

Hours: TypeAlias = tuple[tuple[int, int], ...]
"""Sorted (opens, closes) spans in minutes since Monday 00:00, in the place's own time.

A span belongs to the day on which it opens and may run past midnight, so Sunday's may close after
MINUTES_PER_WEEK. Empty means that the hours are unknown.
"""

DIETS = ("vegetarian", "vegan", "gluten free", "halal", "kosher")

FEATURES = (
    *DIETS,
    "outdoor seating",
    "good for kids",
    "good for groups",
    "delivery",
    "takeout",
    "drive-through",
    "reservations",
    "wheelchair access",
    "wifi",
    "parking",
    "dogs allowed",
    "alcohol",
    "happy hour",
    "live music",
    "tv",
    "quiet",
    "romantic",
    "upscale",
    "casual",
)

BROAD_CATEGORIES = frozenset({"Restaurants", "Food", "Nightlife"})
"""Categories too wide to say anything about a place or a taste."""


class Place(msgspec.Struct, frozen=True, gc=False):
    """One branch of one business. Empty text and None mean unknown.

    A struct and not a dataclass because a large catalogue builds 150,000 of them at start-up, and
    the garbage collector must not walk them while the bot serves.
    """

    id: str
    name: str
    source: str = "table"
    """A key of `engine.sources.registry.SOURCES`."""
    address: str = ""
    """The street address on one line, without city, state or postal code."""
    city: str = ""
    state: str = ""
    postal_code: str = ""
    neighbourhoods: tuple[str, ...] = ()
    metro: str = ""
    """The metro area, named after its largest city."""
    latitude: float | None = None
    longitude: float | None = None
    categories: tuple[str, ...] = ()
    """In Yelp's spelling, whatever the source."""
    average: float | None = None
    """The source's published average."""
    review_count: int = 0
    """The source's published count."""
    price: int | None = None
    """1 to 4, shown as $ to $$$$."""
    features: tuple[str, ...] = ()
    """Those of FEATURES that the place is known to have."""
    hours: Hours = ()
    timezone: str = ""
    """An IANA name."""
    closed: bool = False
    """Closed for good."""
    chain: str = ""
    """A key shared by the branches of one chain; empty for a place that stands alone."""
    phone: str = ""
    website: str = ""
    other_names: tuple[str, ...] = ()
    """What else it is called: a short, former or English name."""
    related: tuple[str, ...] = ()
    """The ids of places that its source lists as similar."""
    lacks: tuple[str, ...] = ()
    """Those of FEATURES that the place is known not to have."""

    @property
    def cuisines(self) -> tuple[str, ...]:
        """The categories that tell this place from others."""
        return tuple(name for name in self.categories if name not in BROAD_CATEGORIES)
