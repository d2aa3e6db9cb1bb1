"""OpenStreetMap places, from GeoJSON or from Overpass's own JSON."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec

from engine.core.errors import ForkcastError
from engine.core.places import DIETS, Place
from engine.core.text import fold
from engine.sources.attributes import in_order
from engine.sources.business import one_line, position, split_list
from engine.sources.cuisines import translate_categories
from engine.sources.files import Stream
from engine.sources.hours import map_hours
from engine.sources.json_records import read_document
from engine.sources.records import DataFile, FileKind, PlaceFile, ReadOptions, ReadReport, cut_short
from engine.sources.registry import OSM

MAX_MAP_MB = 200

_YES = frozenset({"yes", "only", "designated", "required", "recommended", "wlan", "leashed"})
_FEATURE_TAGS = {
    **{f"diet_{diet.replace(' ', '_')}": diet for diet in DIETS},
    "outdoor_seating": "outdoor seating",
    "kids_area": "good for kids",
    "highchair": "good for kids",
    "delivery": "delivery",
    "takeaway": "takeout",
    "drive_through": "drive-through",
    "reservation": "reservations",
    "wheelchair": "wheelchair access",
    "internet_access": "wifi",
    "dog": "dogs allowed",
    "bar": "alcohol",
    "drink_beer": "alcohol",
    "drink_wine": "alcohol",
    "live_music": "live music",
}
_GONE = ("disused", "abandoned", "was")
_ELEMENT_TYPES = {"n": "node", "w": "way", "r": "relation"}
_OTHER_TAG = re.compile(r'"([^"]+)"=>"((?:[^"\\]|\\.)*)"')


class _Map(msgspec.Struct):
    features: list[msgspec.Raw] = []
    elements: list[msgspec.Raw] = []
    timestamp: str | None = None
    osm3s: dict[str, Any] = {}
    remark: str = ""


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    if stream.json_fields.isdisjoint({"features", "elements"}):
        return None
    report = ReadReport(stream.name, unit="feature")
    return DataFile(FileKind.PLACES, OSM, report, places=lambda: _read_map(stream, report))


def _read_map(stream: Stream, report: ReadReport) -> PlaceFile:
    text = stream.text().read((MAX_MAP_MB << 20) + 1)
    if len(text) > MAX_MAP_MB << 20:
        raise ForkcastError(
            f"{stream.name} is over the limit of {MAX_MAP_MB} MB for a map. "
            "Export a smaller area, or only its places to eat and drink."
        )
    export = read_document(stream.name, text, _Map)
    if "error" in export.remark:  # Overpass answers a timeout with what it had found so far.
        raise cut_short(stream.name, export.remark)
    places, nameless = [], 0
    nodes = _bare_nodes(export.elements)
    for number, raw in enumerate(export.features or export.elements, 1):
        try:
            item = msgspec.json.decode(raw, type=dict[str, Any])
            tags = _tags(item)
            if tags.get("name") or tags.get("brand"):
                places.append(_place(item, tags, nodes))
            elif "amenity" in tags or "shop" in tags:
                nameless += 1
            report.good += 1
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            report.skip(number, str(error) if type(error) is ValueError else "not a map feature")
    report.check()
    places = translate_categories(places, is_list=False)
    stamp = str(export.timestamp or export.osm3s.get("timestamp_osm_base"))
    with suppress(ValueError):
        return PlaceFile(places, nameless, date.fromisoformat(stamp[:10]))
    return PlaceFile(places, nameless)


class _Node(msgspec.Struct):
    id: int
    lat: float
    lon: float


def _bare_nodes(elements: list[msgspec.Raw]) -> dict[int, list[float]]:
    """Without `out center`, Overpass gives a building as the ids of its corners."""
    nodes = {}
    for raw in elements:
        with suppress(ValueError, RecursionError):
            node = msgspec.json.decode(raw, type=_Node)
            nodes[node.id] = [node.lon, node.lat]
    return nodes


def _tags(item: dict[str, Any]) -> dict[str, str]:
    """Tags that have a value, with "_" for ":" as GIS tools write them."""
    found = dict(item.get("properties") or item.get("tags") or {})
    if isinstance(found.get("tags"), dict):
        found |= found.pop("tags")
    found |= dict(_OTHER_TAG.findall(str(found.get("other_tags") or "")))
    tags = {key.lower().replace(":", "_"): str(tag).strip() for key, tag in found.items() if tag}
    return {key: tag for key, tag in tags.items() if tag}


def _place(item: dict[str, Any], tags: dict[str, str], nodes: dict[int, list[float]]) -> Place:
    def tag(*keys: str) -> str:
        return next((one_line(tags[key]) for key in keys if key in tags), "")

    latitude, longitude = _centre(item, nodes)
    name = tag("name", "brand")
    former = tag(*(f"{prefix}_amenity" for prefix in _GONE))
    kind = tag("amenity", "shop", "fclass")
    features = {feature for key, feature in _FEATURE_TAGS.items() if tags.get(key) in _YES}
    if tags.get("outdoor_seating", "no") != "no":  # Its values also name the kind of terrace.
        features.add("outdoor seating")
    only = [diet for diet in DIETS if tags.get(f"diet_{diet.replace(' ', '_')}") == "only"]
    street = (tag("addr_housenumber", "contact_housenumber"), tag("addr_street", "contact_street"))
    return Place(
        id=_element_id(item, tags) or f"{fold(name).replace(' ', '-')}@{latitude},{longitude}",
        name=name,
        source=OSM.name,
        address=" ".join(street).strip() if street[1] else tag("addr_full", "addr_place"),
        city=tag("addr_city", "contact_city", "addr_town", "addr_village"),
        state=tag("addr_state", "addr_province"),
        postal_code=tag("addr_postcode", "contact_postcode"),
        neighbourhoods=split_list(tag("addr_suburb", "addr_neighbourhood", "addr_district")),
        latitude=latitude,
        longitude=longitude,
        categories=split_list([*split_list(tags.get("cuisine")), *only, kind or former]),
        features=in_order(features),
        hours=map_hours(tags.get("opening_hours", "")),
        closed=bool(former and not kind) or any(tags.get(key) == "yes" for key in _GONE),
        chain=tag("brand"),
    )


def _element_id(item: dict[str, Any], tags: dict[str, str]) -> str:
    """Such as "node/42", however the tool wrote it: numbers repeat between nodes and ways."""
    if "tags" in item and "id" in item:
        return f"{item.get('type', 'node')}/{item['id']}"
    if "osm_way_id" in tags:
        return f"way/{tags['osm_way_id']}"
    found = next((tags[key] for key in ("@id", "full_id", "osm_id", "id") if key in tags), "")
    found = found or str(item.get("id") or "")
    kind = tags.get("osm_type") or tags.get("@type") or tags.get("type") or ""
    if short := re.fullmatch(r"([nwr]?)(\d+)", found):
        return f"{_ELEMENT_TYPES.get(short[1] or kind[:1].lower(), 'osm')}/{short[2]}"
    return one_line(found)


def _centre(
    item: dict[str, Any], nodes: dict[int, list[float]]
) -> tuple[float | None, float | None]:
    """The middle of the box around whatever geometry the item has."""
    corners = [nodes[node] for node in item.get("nodes", ()) if node in nodes]
    shapes = [item, item.get("center"), item.get("geometry"), item.get("bounds"), corners]
    points = next(filter(None, map(_points, shapes)), None)
    if not points:
        return None, None
    across, up = zip(*points, strict=True)
    try:
        return position(
            round((min(up) + max(up)) / 2, 7), round((min(across) + max(across)) / 2, 7)
        )
    except ValueError:
        raise ValueError("its position is not in degrees; export in WGS 84 (EPSG:4326)") from None


def _points(shape: Any) -> list[tuple[float, float]]:
    """Every (longitude, latitude) in a GeoJSON or Overpass geometry."""
    if isinstance(shape, dict):
        if "lat" in shape:
            return [(float(shape["lon"]), float(shape["lat"]))]
        if "minlat" in shape:
            return [(shape["minlon"], shape["minlat"]), (shape["maxlon"], shape["maxlat"])]
        return _points(shape.get("coordinates") or shape.get("geometries"))
    if not isinstance(shape, list) or not shape:
        return []
    if isinstance(shape[0], int | float | str):
        return [(float(shape[0]), float(shape[1]))]
    return [point for part in shape for point in _points(part)]
