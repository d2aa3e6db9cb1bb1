"""The spots and lines that OpenStreetMap's tags describe."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.core.town_map import LineKind, MapLine, Spot, SpotKind
from engine.sources.cells.contacts import other_names
from engine.sources.cells.values import one_line, points

SPOT_TAGS: Mapping[str, Mapping[str, SpotKind]] = {
    "place": {
        "city": "town",
        "town": "town",
        "village": "village",
        "borough": "district",
        "suburb": "district",
        "quarter": "neighbourhood",
        "neighbourhood": "neighbourhood",
        "square": "square",
    },
    "railway": {"station": "station", "halt": "station"},
    "aeroway": {"aerodrome": "airport"},
    "shop": {"mall": "mall"},
    "amenity": {
        "university": "university",
        "college": "college",
        "hospital": "hospital",
        "theatre": "theatre",
        "cinema": "cinema",
        "marketplace": "market",
        "conference_centre": "conference centre",
        "bus_station": "bus station",
        "townhall": "town hall",
    },
    "leisure": {"stadium": "stadium", "park": "park"},
    "tourism": {"attraction": "sight", "museum": "museum", "hotel": "hotel", "zoo": "zoo"},
}
LINE_TAGS: Mapping[str, tuple[LineKind, ...]] = {
    "highway": ("motorway", "trunk", "primary", "secondary", "tertiary"),
    "natural": ("coastline",),
    "waterway": ("river", "canal"),
}
_NAMES = re.split(
    " ",
    "name_en short_name alt_name loc_name int_name official_name uic_name reg_name name_alt "
    "iata old_name",
)
_TRANSLATED = re.compile("name_[a-z]{2}")
_READ_FIRST = ("name_de", "name_es", "name_fr", "name_it", "name_pt")
_ARTICLE_FAME = 10
_MOST_NAMES = 9


def spot_of(
    tags: Mapping[str, str], latitude: float | None, longitude: float | None
) -> Spot | None:
    """The spot that a feature is, if any. Its tags have "_" for ":"."""
    kinds = (kinds[tags[key]] for key, kinds in SPOT_TAGS.items() if tags.get(key) in kinds)
    kind, name = next(kinds, None), one_line(tags.get("name"))
    if not (kind and name) or latitude is None or longitude is None:
        return None
    if tags.get("attraction") == "animal":  # Each pen of a zoo is mapped as a sight.
        return None
    languages = list(filter(_TRANSLATED.fullmatch, tags))
    keys = [key for key in (*_NAMES, *_READ_FIRST, *languages) if key in tags]
    names = other_names(name, (other for key in keys for other in tags[key].split(";")))
    has_article = "wikidata" in tags or "wikipedia" in tags or "iata" in tags
    fame = _ARTICLE_FAME * has_article + min(len({*keys} - {"old_name"}), _MOST_NAMES)
    return Spot(name, kind, latitude, longitude, names, fame)


def line_kind(tags: Mapping[str, str]) -> LineKind | None:
    return next((k for key, kinds in LINE_TAGS.items() for k in kinds if tags.get(key) == k), None)


def line_of(kind: LineKind, geometry: Any, tags: Mapping[str, str]) -> MapLine | None:
    """A way's line, if the export has its course and it is no river under the town."""
    if "waterway" in tags and tags.get("tunnel", "no") != "no":
        return None
    course = np.array(points(geometry), dtype=np.float64).reshape(-1, 2)[:, ::-1]
    if not (np.abs(course) <= (90, 180)).all():
        raise ValueError("its position is not in degrees; export in WGS 84 (EPSG:4326)")
    return MapLine(kind, course, one_line(tags.get("name"))) if len(course) > 1 else None
