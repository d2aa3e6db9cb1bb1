"""Parts of town, and how much going to one says about going to another."""

import heapq
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.geo import distance_km
from engine.core.matrices import sum_by

MAX_ZONES = 200
"""The most zones among a region's places with a position, and again among those without."""
PLACES_A_ZONE = 8
REACH_KM = 4.0
DISTANCE_WEIGHT = 2.0
"""How many reviewers who went to both zones the estimate from their distance is worth."""


def find_regions(catalogue: Catalogue) -> list[Ints]:
    """The rows of each metro area. Those with no position at all are pooled into one."""
    located = np.isin(catalogue.metro, catalogue.metro[np.isfinite(catalogue.latitude)])
    return _groups(np.arange(len(catalogue)), np.where(located, catalogue.metro, -2))


def find_zones(catalogue: Catalogue, regions: Sequence[Ints]) -> Ints:
    """(places,): each place's zone. A region's zones are numbered in one run."""
    zones: list[Ints] = []
    for rows in regions:
        located = np.isfinite(catalogue.latitude[rows] + catalogue.longitude[rows])
        zones += _by_position(catalogue, rows[located]) + _by_city(catalogue, rows[~located])
    zone = np.zeros(len(catalogue), dtype=np.int32)
    for number, rows in enumerate(zones):
        zone[rows] = number
    return zone


def zone_centres(catalogue: Catalogue, zone: Ints) -> tuple[Floats, Floats]:
    """Each zone's latitude and longitude; NaN for a zone of places with no position."""
    sizes = np.bincount(zone)
    return sum_by(zone, catalogue.latitude, 0) / sizes, sum_by(zone, catalogue.longitude, 0) / sizes


def link_zones(
    catalogue: Catalogue, regions: Sequence[Ints], zone: Ints, visits: sparse.csr_array
) -> sparse.csr_array:
    """(zones, zones): how many times likelier than anyone the row's visitors are at the column.

    Distance gives the expected value, and the reviewers who went to both zones correct it.
    """
    weight = 1 / np.maximum(visits.sum(axis=1), 1)
    inside = sparse.csr_array((np.ones(len(zone), np.float32), (np.arange(len(zone)), zone)))
    zone_visits = sparse.csr_array(visits @ inside)
    together = sparse.csr_array(zone_visits.T @ sparse.csr_array(zone_visits * weight[:, None]))
    with_itself = zone_visits.T @ weight
    reviews = sum_by(zone, visits.sum(axis=0) + 1, 0)
    latitude, longitude = zone_centres(catalogue, zone)

    blocks = []
    for rows in regions:
        own = slice(zone[rows].min(), zone[rows].max() + 1)
        share = reviews[own] / reviews[own].sum()
        apart = distance_km(
            latitude[own, None], longitude[own, None], latitude[own], longitude[own]
        )
        near = np.where(
            np.isnan(apart), 0.2 + np.eye(len(share)), 1 / (1 + (apart / REACH_KM) ** 2)
        )
        near /= (near @ share)[:, None]
        seen = np.maximum(together[own, own].toarray() - np.diag(with_itself[own]), 0)
        expected = near * np.outer(seen.sum(axis=1), seen.sum(axis=0)) / max(seen.sum(), 1e-9)
        lift = near * (seen + DISTANCE_WEIGHT) / (expected + DISTANCE_WEIGHT)
        blocks.append(sparse.coo_array(lift / (lift @ share)[:, None], dtype=np.float32))
    return sparse.csr_array(sparse.block_diag(blocks, format="csr"))


def _by_position(catalogue: Catalogue, rows: Ints) -> list[Ints]:
    """Keep halving the zone with the most places times width, across its longer side."""
    if not len(rows):
        return []
    latitude, longitude = catalogue.latitude[rows], catalogue.longitude[rows]
    points = np.stack([latitude, longitude * np.cos(np.radians(latitude.mean()))])

    def entry(part: Ints) -> tuple[float, int, Ints]:
        return -len(part) * float(np.sqrt(points[:, part].var(axis=1).sum())), int(part[0]), part

    heap = [entry(np.arange(len(rows)))]
    while len(heap) < min(MAX_ZONES, len(rows) / PLACES_A_ZONE) and heap[0][0] < -1e-6:
        part = heapq.heappop(heap)[2]
        along = points[points[:, part].var(axis=1).argmax(), part]
        for half in (part[along <= along.mean()], part[along > along.mean()]):
            heapq.heappush(heap, entry(half))
    return [rows[part] for _, _, part in heap]


def _by_city(catalogue: Catalogue, rows: Ints) -> list[Ints]:
    """A zone for each of the largest cities, and one for the rest."""
    names = [catalogue.places[row].city for row in rows.tolist()]
    _, city, sizes = np.unique(names, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    return _groups(rows, np.minimum(rank, MAX_ZONES - 1)[city])


def _groups(rows: Ints, keys: Ints) -> list[Ints]:
    order = np.argsort(keys, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1) if len(rows) else []
