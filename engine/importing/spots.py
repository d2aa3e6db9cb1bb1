"""The spots and lines of an import, and the neighbourhood that each place lies in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import msgspec
import numpy as np

from engine.core.arrays import Floats
from engine.core.geo import distance_km, in_space
from engine.core.places import Place
from engine.core.text import fold
from engine.core.town_map import AREA_KINDS, Spot, TownMap
from engine.importing.towns import city_key, positions
from engine.language.lexicon import word_set
from engine.sources.cells.contacts import other_names

_FARTHEST_KM = 25.0
"""A spot or line further than this from every place is left out."""
_SAME_SPOT_KM = 0.6
_SAME_AREA_KM = 2.0
_REACH_KM = {"district": 4.0, "neighbourhood": 3.3, "village": 3.3}
"""How far from its point an area may extend. The map gives no borders."""
_DISTRICT_SHARE = 0.2
"""Within this share of its reach, a place is in a district whatever else it is in."""
_CANDIDATES = 8


def tidy_map(maps: Sequence[TownMap], places: Sequence[Place]) -> TownMap:
    """One map of the files' maps, with each thing once, and only what lies around the places."""
    spots = _merged([spot for each in maps for spot in each.spots])
    distinct = {line.points.tobytes(): line for each in maps for line in each.lines}
    lines, around = list(distinct.values()), positions(places)
    around = around[~np.isnan(around[:, 0])]
    if not (spots or lines) or not len(around):
        return TownMap()
    shapes = [*_points(spots)[:, None], *(line.points for line in lines)]
    km = _nearest(around, np.concatenate(shapes), 1)[0][:, 0]
    starts = np.cumsum([0, *map(len, shapes[:-1])])
    close = (np.minimum.reduceat(km, starts) <= _FARTHEST_KM).tolist()
    return TownMap(list(compress(spots, close)), list(compress(lines, close[len(spots) :])))


def with_neighbourhoods(places: Sequence[Place], spots: Sequence[Spot]) -> list[Place]:
    """Give each place the neighbourhood of its own town that is nearest for its size.

    One that its source gave stays first. A small one is followed by the district around it.
    """
    result, areas = list(places), [spot for spot in spots if spot.kind in AREA_KINDS]
    located = [row for row, place in enumerate(places) if place.latitude is not None]
    if not (areas and located):
        return result
    where, centres = positions(places)[located], _points(areas)
    towns = [
        {places[located[at]].city for at in near}
        for near in _nearest(where, centres, 5)[1].tolist()
    ]
    km, candidates = _nearest(centres, where, _CANDIDATES)
    shares = km / np.array([_REACH_KM[area.kind] for area in areas])[candidates]
    for row, share, near in zip(located, shares.tolist(), candidates.tolist(), strict=True):
        place = places[row]
        fits = [(s, at) for s, at in zip(share, near, strict=True) if place.city in towns[at]]
        fits.sort()
        around = [at for s, at in fits if areas[at].kind == "district" and s <= _DISTRICT_SHARE]
        found = [areas[at].name for at in (*(at for s, at in fits[:1] if s <= 1), *around[:1])]
        known = set(map(city_key, (place.city, *place.neighbourhoods)))
        if new := [name for name in dict.fromkeys(found) if city_key(name) not in known]:
            names = (*place.neighbourhoods, *new)
            result[row] = msgspec.structs.replace(place, neighbourhoods=names)
    return result


def _merged(spots: Sequence[Spot]) -> list[Spot]:
    """One spot for the elements of one name and kind that lie together, as a station's do."""
    namesakes: defaultdict[tuple[str, str], list[list[Spot]]] = defaultdict(list)
    for spot in sorted(spots, key=lambda spot: (-spot.fame, spot.name, spot.latitude)):
        words = fold(spot.name).split()
        if spot.kind == "station":
            words = [word for word in words if word not in word_set("station")]
        is_area = spot.kind in AREA_KINDS
        groups = namesakes["area" if is_area else spot.kind, " ".join(words)]
        for group in groups:
            km = distance_km(group[0].latitude, group[0].longitude, spot.latitude, spot.longitude)
            if km <= (_SAME_AREA_KM if is_area else _SAME_SPOT_KM):
                group.append(spot)
                break
        else:
            groups.append([spot])
    return [_as_one(group) for groups in namesakes.values() for group in groups]


def _as_one(group: Sequence[Spot]) -> Spot:
    latitude, longitude = _points(group).mean(axis=0).round(7).tolist()
    names = other_names(
        group[0].name, (n for spot in group for n in (spot.name, *spot.other_names))
    )
    return replace(group[0], latitude=latitude, longitude=longitude, other_names=names)


def _points(spots: Sequence[Spot]) -> Floats:
    return np.array([(spot.latitude, spot.longitude) for spot in spots]).reshape(-1, 2)


def _nearest(among: Floats, to: Floats, most: int) -> tuple[Floats, np.ndarray]:
    """For each of `to`, the kilometres to the nearest few of `among`, and which they are."""
    from scipy.spatial import KDTree

    ranks = list(range(1, min(most, len(among)) + 1))
    km, nearest = KDTree(in_space(among)).query(in_space(to), ranks)
    return np.asarray(km), np.asarray(nearest)
