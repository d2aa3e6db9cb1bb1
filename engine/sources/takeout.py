"""Google Takeout's Reviews.json and Saved Places.json, in their older and newer shapes."""

from contextlib import suppress
from typing import Any

from engine.core.addresses import split_address
from engine.core.errors import ForkcastError
from engine.language.translation import tr
from engine.sources.business import Business, to_place
from engine.sources.cells.scales import Scale, to_stars
from engine.sources.cells.values import one_line, parse_degrees, position
from engine.sources.cuisines import with_implied_features
from engine.sources.files import Stream
from engine.sources.json_records import read_document, whole_text
from engine.sources.records import DataFile, FileKind, PlaceFile, ReadOptions, ReadReport
from engine.sources.registry import TAKEOUT
from engine.sources.tables.place_rows import made_up_id

RATING_FIELDS = frozenset({"five_star_rating_published", "Star Rating"})
_OWN_FIELDS = RATING_FIELDS | {"google_maps_url", "Google Maps URL", "Business Name"}


def is_takeout(stream: Stream) -> bool:
    fields = stream.json_fields
    return "features" in fields and not _OWN_FIELDS.isdisjoint(fields)


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    # Someone's own GeoJSON may have a link to Google Maps too, but has its names elsewhere.
    if not is_takeout(stream) or stream.json_fields.isdisjoint({"location", "Location", "Title"}):
        return None
    report = ReadReport(stream.name, unit="feature")
    return DataFile(FileKind.PLACES, TAKEOUT, report, places=lambda: _read_places(stream, report))


def read_features(name: str, text: str) -> list[Any]:
    document = read_document(name, text, object)
    features = document.get("features") if isinstance(document, dict) else None
    if not isinstance(features, list):
        raise ForkcastError(
            tr(
                "{file} holds no reviews or saved places. From Google Takeout, send Reviews.json "
                'or Saved Places.json, which are under "Maps (your places)". Save other lists as '
                "CSV.",
                file=name,
            )
        )
    return features


def feature_cells(feature: Any) -> dict[str, str]:
    """A review or saved place, as the cells of a table."""
    about = _part(feature, "properties")
    place = _part(about, "location") or _part(about, "Location")
    spot = _part(place, "Geo Coordinates") or place
    match _part(feature, "geometry").get("coordinates"):
        case [longitude, latitude, *_] if longitude or latitude:
            pass
        case _:
            latitude, longitude = spot.get("Latitude"), spot.get("Longitude")
    cells = {
        "name": place.get("name") or place.get("Business Name") or about.get("Title"),
        "stars": about.get("five_star_rating_published") or about.get("Star Rating"),
        "date": about.get("date") or about.get("Published"),
        "address": place.get("address") or place.get("Address"),
        "latitude": latitude,
        "longitude": longitude,
    }
    return {key: "" if cell is None else one_line(str(cell)) for key, cell in cells.items()}


def _part(value: Any, key: str) -> dict[str, Any]:
    part = value.get(key) if isinstance(value, dict) else None
    return part if isinstance(part, dict) else {}


def _read_places(stream: Stream, report: ReadReport) -> PlaceFile:
    rows = [feature_cells(feature) for feature in read_features(stream.name, whole_text(stream))]
    places = [to_place(_business(row), TAKEOUT.name) for row in rows if row["name"]]
    report.good = len(rows)
    report.note_uncategorised(places)
    return PlaceFile(with_implied_features(places), nameless=len(rows) - len(places))


def _business(row: dict[str, str]) -> Business:
    where = split_address(row["address"], guess=True)
    business = Business(
        business_id=made_up_id(row["name"], row["address"] or row["latitude"] + row["longitude"]),
        name=row["name"],
        address=where.street,
        city=where.city,
        state=where.state,
        postal_code=where.postal_code,
    )
    with suppress(ValueError):
        business.latitude, business.longitude = position(
            parse_degrees(row["latitude"]), parse_degrees(row["longitude"])
        )
    with suppress(ValueError):
        business.stars = to_stars(row["stars"], Scale(1, TAKEOUT.scale or 5))
    return business
