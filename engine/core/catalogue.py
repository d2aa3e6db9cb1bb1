"""The places in memory, as records and as columns. A place's position here is its *row*."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.geo import distance_km
from engine.core.matrices import Stacked
from engine.core.places import Place
from engine.core.server_crowd import NO_CROWD, ServerCrowd
from engine.core.town_map import Spot

FARTHEST_METRO_KM = 150


class Catalogue:
    """An unchanging list of places, with one array for each thing that is filtered or scored."""

    def __init__(
        self,
        places: Sequence[Place],
        spots: Sequence[Spot] = (),
        towns: Mapping[str, str] | None = None,
    ) -> None:
        self.places, self.spots = places, spots
        self.towns = towns or {}
        """The town that each folded spelling means. A town's English spelling comes first."""
        self.row_of = {place.id: row for row, place in enumerate(places)}
        # Unknown numbers are NaN, except price, which is 0.
        self.latitude: Floats = np.array([p.latitude for p in places], dtype=np.float64)
        self.longitude: Floats = np.array([p.longitude for p in places], dtype=np.float64)
        self.average: Floats = np.array([p.average for p in places], dtype=np.float64)
        self.review_count: Ints = np.array([p.review_count for p in places], dtype=np.int32)
        self.price: Ints = np.array([p.price or 0 for p in places], dtype=np.int8)
        self.closed: Bools = np.array([p.closed for p in places], dtype=np.bool_)
        # Each code indexes the list of names beside it; -1 is none.
        self.chains, self.chain = _encode(p.chain for p in places)
        self.metros, self.metro = _encode(p.metro for p in places)
        self.categories, columns = _encode(name for p in places for name in p.categories)
        self.category_of = {name: column for column, name in enumerate(self.categories)}
        starts = np.cumsum([0, *(len(p.categories) for p in places)], dtype=np.int32)
        self.membership = sparse.csr_array(
            (np.ones(len(columns), dtype=np.float32), columns, starts),
            shape=(len(places), len(self.categories)),
        )
        """(places, categories): 1 where the place has the category."""

    def __len__(self) -> int:
        return len(self.places)

    def nearest_metro(self, latitude: float, longitude: float) -> str | None:
        """The metro area of the nearest place; None if every place is far away."""
        km = distance_km(self.latitude, self.longitude, latitude, longitude)
        near = (km <= FARTHEST_METRO_KM).any()
        return self.places[int(np.nanargmin(km))].metro if near else None


def _encode(values: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct non-empty values in order of appearance, and each value's index among them."""
    codes: dict[str, int] = {}
    column = [codes.setdefault(value, len(codes)) if value else -1 for value in values]
    return list(codes), np.array(column, dtype=np.int32)


NONE_ADDED = Catalogue(())


@dataclass(frozen=True, slots=True)
class View:
    """The catalogue as one server, or one member in a direct message, sees it.

    The places that they added are a small second catalogue, whose row `k` is row
    `len(catalogue) + k` here. Whatever search or a model derives from it is keyed weakly on that
    object, and so is freed with the last view that holds it.
    """

    catalogue: Catalogue
    added: Catalogue = NONE_ADDED
    closed: frozenset[int] = field(default_factory=frozenset)
    """Rows that they reported closed."""
    crowd: ServerCrowd = NO_CROWD
    """The ratings that the server's members share."""
    edited: Catalogue = NONE_ADDED
    """Places of the catalogue whose cuisine or price they filled in, as they now are."""

    def __len__(self) -> int:
        return len(self.catalogue) + len(self.added)

    @property
    def edited_rows(self) -> list[int]:
        """The row that each edited place stands in for."""
        return [self.catalogue.row_of[place.id] for place in self.edited.places]

    def place(self, row: int) -> Place:
        places = self.catalogue.places
        if row >= len(places):
            return self.added.places[row - len(places)]
        edited = self.edited.row_of.get(places[row].id)
        return places[row] if edited is None else self.edited.places[edited]

    def row_of(self, place_id: str) -> int | None:
        if (added := self.added.row_of.get(place_id)) is not None:
            return len(self.catalogue) + added
        return self.catalogue.row_of.get(place_id)

    def is_closed(self, row: int) -> bool:
        return row in self.closed or self.place(row).closed

    def column(self, name: str, rows: Ints) -> Floats:
        """A numeric column of both catalogues. Added places have no chain code or metro code."""
        added = getattr(self.added, name)
        if name in ("chain", "metro"):
            added = np.full_like(added, -1)
        own = getattr(self.catalogue, name)
        if name == "price" and self.edited:
            own = own.copy()
            own[self.edited_rows] = self.edited.price
        values: Floats = Stacked(own, added).take(rows)
        return values
