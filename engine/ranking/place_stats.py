"""What the ranking knows of places: how well known each is, where it is, and who goes there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Ratings, rating_matrix
from engine.core.geo import distance_km
from engine.core.matrices import entry_rows, sum_by
from engine.models.base import Tables, columns_of
from engine.models.scales import Scales
from engine.ranking.ease import fit_ease
from engine.ranking.embeddings import DIMENSIONS, Embeddings, fit_vectors
from engine.ranking.zones import find_regions, find_zones, link_zones, zone_centres

EMBEDDING_COLUMNS = tuple(f"scene_{number + 1}" for number in range(DIMENSIONS))
ERA_COLUMNS = tuple(f"era_{number + 1}" for number in range(3))


@dataclass(frozen=True)
class PlaceStats:
    """Statistics of places. Arrays of `places + 1` rows end with one for every added place."""

    catalogue: Catalogue
    popularity: Floats
    """(places + 1,): log(1 + reviews)."""
    embeddings: Embeddings
    era: Floats
    """(places + 1, 3): when the place was visited, as waves over the span of the ratings."""
    ease: sparse.csr_array
    """(places + 1, places + 1): how much a visit to the row's place says for the column's."""
    zone: Ints
    """(places,): each place's part of town."""
    region: Ints
    """(zones,): each zone's metro area."""
    zone_links: sparse.csr_array
    """(zones, zones), as `link_zones` returns it."""

    @classmethod
    def fit(cls, catalogue: Catalogue, ratings: Ratings, unseen: Floats, seed: int) -> Self:
        """Fit on `ratings`, as `Ratings.latest` returns them. `unseen` counts reviews not held."""
        shape = int(ratings.reviewer.max(initial=0)) + 1, len(catalogue)
        visits = rating_matrix(ratings, np.ones(len(ratings)), shape)
        regions = find_regions(catalogue)
        zone = find_zones(catalogue, regions)
        region, size = np.zeros(zone.max() + 1, dtype=np.int32), len(catalogue) + 1
        for number, rows in enumerate(regions):
            region[zone[rows]] = number
        embeddings = Embeddings(
            fit_vectors(visits, regions, size, seed), np.append(region[zone], np.int32(-1))
        )
        ease = fit_ease(visits, regions, size)
        reviews = (visits.sum(axis=0) + unseen) * Scales.of(catalogue).review_worth
        popularity = np.log1p(reviews)
        # Someone cared enough to add an added place, so it is taken to be better known than most.
        popularity = np.append(popularity, np.quantile(popularity, 0.75)).astype(np.float32)
        links = link_zones(catalogue, regions, zone, visits)
        return cls(
            catalogue, popularity, embeddings, _eras(ratings, size), ease, zone, region, links
        )

    @classmethod
    def from_tables(cls, tables: Tables, catalogue: Catalogue) -> Self:
        profiles = tables["place_profiles"]
        region = np.asarray(tables["zones"]["region"], dtype=np.int32)
        zone = np.asarray(tables["place_zones"]["zone"], dtype=np.int32)
        vectors, era = (
            np.array([profiles[name] for name in names], dtype=np.float32).T
            for names in (EMBEDDING_COLUMNS, ERA_COLUMNS)
        )
        return cls(
            catalogue,
            np.asarray(profiles["fame"], dtype=np.float32),
            Embeddings(vectors, np.append(region[zone], np.int32(-1))),
            np.ascontiguousarray(era),
            _from_pairs(tables, "place_similarities", len(vectors)),
            zone,
            region,
            _from_pairs(tables, "zone_similarities", len(region)),
        )

    def tables(self) -> Tables:
        profiles = np.column_stack([self.popularity, self.era, self.embeddings.vectors()])
        return {
            "place_profiles": columns_of(
                profiles, ("fame", *ERA_COLUMNS, *EMBEDDING_COLUMNS), "place"
            ),
            "place_similarities": _as_pairs(self.ease, "place"),
            "place_zones": {"place": np.arange(len(self.zone), dtype=np.int32), "zone": self.zone},
            "zones": {"zone": np.arange(len(self.region)), "region": self.region},
            "zone_similarities": _as_pairs(self.zone_links, "zone"),
        }

    def listed(self, rows: Ints) -> Ints:
        """`rows`, with every added place mapped to the last row of the arrays here."""
        return np.minimum(rows, len(self.zone))

    def zone_at(self, latitude: float | None, longitude: float | None, metro: str) -> int:
        """The nearest zone or, without a position, the metro area's busiest."""
        if latitude is not None and longitude is not None:
            apart = distance_km(*self._centres, latitude, longitude)
            if np.isfinite(apart).any():
                return int(np.nanargmin(apart))
        metros = self.catalogue.metros
        local = self.catalogue.metro == (metros.index(metro) if metro in metros else -1)
        return int(self.zone[np.argmax(self.popularity[:-1] + 100 * local)])

    @cached_property
    def obscurity(self) -> Floats:
        """(places + 1,): 1 at about 50 reviews, and inversely as their number."""
        return np.asarray(60 / (np.exp(self.popularity) + 10))

    @cached_property
    def is_restaurant(self) -> Bools:
        """(places + 1,): false for what is only a bar, a café or a shop."""
        return np.array([*("Restaurants" in p.categories for p in self.catalogue.places), True])

    @cached_property
    def region_share(self) -> Floats:
        """(regions,): the share of all reviews."""
        reviews = sum_by(self.region[self.zone], np.exp(self.popularity[:-1]), 0)
        return np.asarray(reviews / reviews.sum())

    @cached_property
    def cuisine_share(self) -> Floats:
        """(categories,): the share of all reviews that are of a place in each category."""
        reviews = np.exp(self.popularity[:-1])
        return np.asarray(self.catalogue.membership.T @ reviews / reviews.sum())

    @cached_property
    def _centres(self) -> tuple[Floats, Floats]:
        return zone_centres(self.catalogue, self.zone)


def _eras(ratings: Ratings, size: int) -> Floats:
    """The mean of cos(k pi t) over each place's dated ratings, where t runs evenly from 0 to 1."""
    dated = ratings.day > 0
    day, place = ratings.day[dated], ratings.place[dated]
    per_day = np.bincount(day)
    when = ((np.cumsum(per_day) - per_day / 2) / max(len(day), 1)).astype(np.float32)
    waves = (np.cos(np.pi * (k + 1) * when)[day] for k in range(len(ERA_COLUMNS)))
    sums = [sum_by(place, wave - wave.sum() / max(len(wave), 1), size) for wave in waves]
    return np.asarray(
        np.transpose(sums / (np.bincount(place, minlength=size) + 3)), np.float32, "C"
    )


def _as_pairs(matrix: sparse.csr_array, key: str) -> dict[str, Ints | Floats]:
    others = matrix.indices.astype(np.int32)
    return {key: entry_rows(matrix), "other": others, "similarity": matrix.data}


def _from_pairs(tables: Tables, name: str, size: int) -> sparse.csr_array:
    rows, others, values = tables[name].values()
    starts = np.searchsorted(rows, np.arange(size + 1, dtype=rows.dtype)).astype(np.int32)
    arrays = np.asarray(values, np.float32), np.asarray(others, np.int32), starts
    return sparse.csr_array(arrays, shape=(size, size))
