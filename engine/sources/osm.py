"""OpenStreetMap's places, spots and lines, from GeoJSON or from Overpass's own JSON."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec

from engine.core.places import DIETS, Hours, Place
from engine.core.text import is_unspaced, romanised
from engine.core.town_map import TownMap
from engine.sources.attributes import in_order
from engine.sources.cells.contacts import MAX_OTHER_NAMES, first_phone, first_website, other_names
from engine.sources.cells.lists import split_list
from engine.sources.cells.map_features import line_kind, line_of, spot_of
from engine.sources.cells.map_hours import map_hours
from engine.sources.cells.values import centre, is_missing, one_line, parse_flag
from engine.sources.cuisines import category_for, translate_categories
from engine.sources.files import Stream
from engine.sources.json_records import read_document, read_records, whole_text
from engine.sources.languages.cells import hours_in_english
from engine.sources.records import DataFile, FileKind, PlaceFile, ReadOptions, ReadReport, cut_short
from engine.sources.registry import OSM

_YES = frozenset({"only", "designated", "required", "recommended", "wlan", "wifi", "leashed"})
_TERRACE = re.compile(
    "terrace|patio|garden|sidewalk|pavement|street|pedestrian|parklet|veranda|balcony|roof|beach"
    "|yard|deck|porch|separate|seasonal|summer|limited|covered"
)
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
_DECISIVE = _FEATURE_TAGS.keys() - {"kids_area", "highchair", "bar", "drink_beer", "drink_wine"}
"""The tags whose "no" rules their feature out."""
_NOT_IN_USE = re.split(
    " ",
    "disused abandoned was closed former old vacant demolished removed razed destroyed dismantled "
    "ruins ruined historic proposed planned construction",
)
"""The words with which mappers mark a place as gone, or as not yet there."""
_GONE_TAG = re.compile(
    "(?:{0})_(?:amenity|shop|craft)|(?:amenity|shop)_(?:{0})".format("|".join(_NOT_IN_USE))
)
_GONE_IF_YES = frozenset(_NOT_IN_USE) - {"historic", "old"} | {"permanently_closed"}
_CLOSED_NAME = re.compile(
    r"[(\[-] *((permanently|now) )?(closed|fermé|geschlossen|cerrado)( \w+)?[)\]]?$", re.IGNORECASE
)
_NEVER_OPEN = re.compile(
    r'(mo-su |24/7 )?(closed|off)( *"(?![^"]*(tempor|until|renov|season))[^"]*")?'
    r'|"?(permanently closed|closed permanently)"?',
    re.IGNORECASE,
)
_OTHER_NAMES = ("name_en", "short_name", "alt_name", "loc_name", "int_name", "official_name")
_TRANSLATED = re.compile(r"(alt_|short_)?name_[a-z]{2}([-_][a-z]+)?")
_CHOME = re.compile(r"[\d一二三四五六七八九十]+丁目$")
_ELEMENT_TYPES = {"n": "node", "w": "way", "r": "relation"}
_OTHER_TAG = re.compile(r'"([^"]+)"=>"((?:[^"\\]|\\.)*)"')
_COLLECTION = re.compile(r'"(features|elements)"\s*:\s*\[\s*[{\]]')
_ITEM = re.compile(r'"(properties|tags)"\s*:\s*\{')
_OSM_MARK = re.compile(
    r'"(osm3s|osm_id|osm_way_id|other_tags|(addr|diet|disused):\w+)"\s*:'
    r'|"(@?id|full_id)"\s*:\s*"((node|way|relation)/|[nwr](?=\d{5}))\d+"'
    r'|"type"\s*:\s*"(node|way)",\s*"id"'
    r'|"(generator|copyright|attribution)"\s*:\s*"[^"]{0,200}(overpass|openstreetmap|josm)',
    re.IGNORECASE,
)
_LIKE_A_TAG = re.compile(r'"(amenity|shop)"\s*:\s*"[a-z_]+"|"addr_housenumber"')
_NOT_TAGS = frozenset(
    {"address", "city", "town", "category", "categories", "hours", "title"}
    | {"rating", "score", "reviews", "review_count", "price", "price_range", "price_level"}
)
"""Fields that people's own lists have, and the map does not."""


class _Map(msgspec.Struct):
    features: list[msgspec.Raw] = []
    elements: list[msgspec.Raw] = []
    timestamp: str | None = None
    osm3s: dict[str, Any] = {}
    remark: str = ""


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    """Other GeoJSON is a table. Some tools export tags alone, with no id or credit."""
    fields, opening = stream.json_fields, stream.opening
    has_tags = _LIKE_A_TAG.search(opening) and _NOT_TAGS.isdisjoint(map(str.lower, fields))
    is_map = fields and (_COLLECTION.search(opening) or _ITEM.search(opening))
    if not is_map or not (has_tags or _OSM_MARK.search(opening)):
        return None
    report = ReadReport(stream.name, unit="feature")
    return DataFile(FileKind.PLACES, OSM, report, places=lambda: _read_map(stream, report))


def _read_map(stream: Stream, report: ReadReport) -> PlaceFile:
    if _COLLECTION.search(stream.opening):
        export = read_document(stream.name, whole_text(stream), _Map)
    else:  # A bare list, or one a line.
        batches = read_records(stream, msgspec.Raw, ReadReport(stream.name))
        export = _Map(elements=[raw for batch in batches for raw in batch])
    # Overpass answers a timeout with what it had found so far.
    if "runtime error" in export.remark:
        raise cut_short(stream.name, export.remark)
    places, spots, lines, nameless = [], [], [], 0
    nodes = _bare_nodes(export.elements)
    for number, raw in enumerate(export.features or export.elements, 1):
        try:
            item = msgspec.json.decode(raw, type=dict[str, Any])
            tags = _tags(item)
            if kind := line_kind(tags):
                lines.append(line_of(kind, item.get("geometry"), tags))
            elif name := _name(tags):
                place = _place(name, item, tags, nodes, _hours(tags, number, report))
                spot = None if place.closed else spot_of(tags, place.latitude, place.longitude)
                spots.append(spot)
                places += [place] if place.categories or not spot else []
                report.unused += sorted((tags.keys() & _NOT_TAGS).difference(report.unused))
            elif "amenity" in tags or "shop" in tags:
                nameless += 1
            report.good += 1
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            report.skip(number, str(error) if type(error) is ValueError else "not a map feature")
    report.check()
    places = translate_categories(places, is_list=False)
    stamp = str(export.timestamp or export.osm3s.get("timestamp_osm_base"))
    exported = None
    with suppress(ValueError):
        exported = date.fromisoformat(stamp[:10]) if places else None
    town_map = TownMap(list(filter(None, spots)), list(filter(None, lines)))
    return PlaceFile(places, nameless, exported, town_map=town_map)


class _Node(msgspec.Struct):
    id: int
    lat: float
    lon: float


def _bare_nodes(elements: list[msgspec.Raw]) -> dict[int, list[float]]:
    """The position of each node. Without `out center`, a building is the ids of its corners."""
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
    if tags.get("cuisine") and is_missing(tags["cuisine"]):
        tags["cuisine"] = "eatery"  # A placeholder still shows that the place serves food.
    return {key: tag for key, tag in tags.items() if tag and (key == "name" or not is_missing(tag))}


def _name(tags: dict[str, str]) -> str:
    keys = ("name", "brand", "name_en", "disused_name", "was_name")
    return next((one_line(tags[key]) for key in keys if key in tags), "")


def _hours(tags: dict[str, str], number: int, report: ReadReport) -> Hours:
    try:
        return map_hours(text := tags.get("opening_hours", ""))
    except ValueError as error:
        with suppress(ValueError):
            return map_hours(hours_in_english(text))
        report.skip_cell("opening_hours", number, str(error))
        return ()


def _has(key: str, value: str) -> bool:
    """Whether a feature's tag says yes. It may instead give the hours, or the kind of terrace."""
    value = value.lower()
    if parse_flag(value) or not _YES.isdisjoint(value.split(";")):
        return True
    if key == "outdoor_seating" and _TERRACE.search(value):
        return True
    with suppress(ValueError):
        return bool(map_hours(value.title()))
    return False


def _kind(tags: dict[str, str]) -> tuple[str, bool]:
    """What the place is, or was, and whether it is gone."""
    kinds = [tags[key] for key in ("amenity", "shop", "fclass") if key in tags]
    vacant = any(kind in _NOT_IN_USE for kind in kinds)
    now = next((kind for kind in kinds if kind not in _NOT_IN_USE), "")
    marks = {key: value for key, value in tags.items() if _GONE_TAG.fullmatch(key)}
    former = next((value for value in marks.values() if value not in ("yes", "no")), "")
    # A restaurant that became a bank is gone, but a pub that became a restaurant is not.
    if former and not category_for(now) and (not now or category_for(former)):
        return former, True
    return now, (
        vacant
        or any(value == "yes" and ("amenity" in key or not now) for key, value in marks.items())
        or any(tags.get(key) == "yes" for key in _GONE_IF_YES)
        or tags.get("operational_status", "").lower() in ("closed", "non_operational")
        or bool(_NEVER_OPEN.fullmatch(tags.get("opening_hours", "")))
        or bool(_CLOSED_NAME.search(tags.get("name", "")[:300]))
        or "1" < tags.get("end_date", "").lstrip("~") < date.today().isoformat()
    )


def _place(
    name: str,
    item: dict[str, Any],
    tags: dict[str, str],
    nodes: dict[int, list[float]],
    hours: Hours,
) -> Place:
    def tag(*keys: str) -> str:
        return next((one_line(tags[key]) for key in keys if key in tags), "")

    corners = [nodes[node] for node in item.get("nodes", ()) if node in nodes]
    latitude, longitude = centre(
        item, item.get("center"), item.get("geometry"), item.get("bounds"), corners
    )
    kind, closed = _kind(tags)
    features = {word for key, word in _FEATURE_TAGS.items() if key in tags and _has(key, tags[key])}
    if not kind and "cuisine" in tags and not category_for(tags["cuisine"].partition(";")[0]):
        kind = "restaurant"  # Exports of restaurants alone often leave the kind out.
    only = [diet for diet in DIETS if tags.get(f"diet_{diet.replace(' ', '_')}") == "only"]
    street = (tag("addr_housenumber", "contact_housenumber"), tag("addr_street", "contact_street"))
    address = " ".join(street).strip() if street[1] else tag("addr_full", "addr_place")
    district = tag("addr_suburb", "addr_neighbourhood", "addr_district", "addr_quarter")
    area = tag("addr_quarter") + tag("addr_neighbourhood")
    if not street[1] and is_unspaced(area):  # Japan numbers blocks, and not streets.
        address = area + "-".join(filter(None, (tag("addr_block_number"), street[0])))
        district = tag("addr_quarter") or _CHOME.sub("", area) or area
    return Place(
        id=_element_id(item, tags) or f"{romanised(name).replace(' ', '-')}@{latitude},{longitude}",
        name=name,
        source=OSM.name,
        address=address,
        city=tag("addr_city", "contact_city", "addr_town", "addr_village"),
        state=tag("addr_state", "addr_province"),
        postal_code=tag("addr_postcode", "contact_postcode"),
        neighbourhoods=split_list(district),
        latitude=latitude,
        longitude=longitude,
        categories=split_list([*split_list(tags.get("cuisine")), *only, kind]),
        features=in_order(features),
        lacks=in_order(
            {_FEATURE_TAGS[key] for key in _DECISIVE if tags.get(key) == "no"} - features
        ),
        hours=hours,
        closed=closed,
        chain=tag("brand"),
        phone=first_phone(map(tags.get, ("phone", "contact_phone", "mobile", "contact_mobile"))),
        website=first_website(map(tags.get, ("website", "contact_website", "url"))),
        other_names=other_names(name, _other_names(tags)),
    )


def _other_names(tags: dict[str, str]) -> list[str]:
    """A place's other names, apart from `old_name`, which is mostly an earlier business's."""
    keys = [key for key in _OTHER_NAMES if key in tags] + list(filter(_TRANSLATED.fullmatch, tags))
    return [name for key in keys for name in tags[key].split(";", MAX_OTHER_NAMES)]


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
