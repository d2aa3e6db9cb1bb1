"""Overture's places, from GeoParquet or GeoJSON."""

import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Annotated, Any

import msgspec

from engine.core.addresses import split_address
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.sources.cells.contacts import first_phone, first_website, other_names
from engine.sources.cells.values import one_line, position
from engine.sources.cuisines import serves_food_or_drink, with_categories
from engine.sources.files import Stream
from engine.sources.json_records import read_document, read_records, shape_fault, whole_text
from engine.sources.records import DataFile, FileKind, PlaceFile, ReadOptions, ReadReport, cut_short
from engine.sources.registry import OVERTURE
from engine.sources.trades import eating_categories

MIN_CONFIDENCE = 0.5
"""Overture's own estimate that a place exists. Below this, most names are junk or long gone."""
MAX_PARQUET_MB = 500
_PARQUET = b"PAR1"
_FOOD = "food_and_drink"
_IMPLIED = frozenset(
    f"{cuisine}_restaurant" for cuisine in ("chinese", "japanese", "indian", "caribbean", "mexican")
)
"""The steps of a hierarchy that hold for all below them, as Mediterranean does not for pizza."""


class _Rule(msgspec.Struct):
    value: str | None = None


class _Names(msgspec.Struct):
    primary: str | None = None
    common: dict[str, str] | list[tuple[str, str]] | None = None
    rules: list[_Rule] | None = None


class _Brand(msgspec.Struct):
    names: _Names | None = None


class _Address(msgspec.Struct):
    freeform: str | None = None
    locality: str | None = None
    postcode: str | int | None = None
    region: str | None = None


class _Taxonomy(msgspec.Struct):
    hierarchy: list[str] | None = None
    alternates: list[str] | None = None


class _Origin(msgspec.Struct):
    update_time: Any = None


class _Point(msgspec.Struct):
    coordinates: Annotated[list[float], msgspec.Meta(min_length=2)]

    def __post_init__(self) -> None:
        position(self.coordinates[1], self.coordinates[0])


class _Row(msgspec.Struct):
    id: str | None = None
    names: _Names | None = None
    taxonomy: _Taxonomy | None = None
    confidence: float | None = None
    addresses: list[_Address] | None = None
    brand: _Brand | None = None
    phones: list[str | None] | None = None
    websites: list[str | None] | None = None
    operating_status: str | None = None
    sources: list[_Origin] | None = None


class _Feature(msgspec.Struct):
    properties: _Row
    geometry: _Point | None = None
    id: str | int | None = None


class _Collection(msgspec.Struct):
    features: list[msgspec.Raw]


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    report = ReadReport(stream.name, unit="place")
    if stream.head.startswith(_PARQUET):
        features = partial(_from_parquet, stream, report, options.named)
    elif stream.json_fields >= {"properties", "names", "primary"}:
        features = partial(_from_json, stream, report)
    else:
        return None
    return DataFile(FileKind.PLACES, OVERTURE, report, places=lambda: _places(features(), report))


def _places(features: Iterable[_Feature], report: ReadReport) -> PlaceFile:
    """The likeliest to exist come first, so that they are the ones kept among duplicates."""
    found: list[tuple[float, Place]] = []
    dropped: Counter[str] = Counter()
    has_taxonomy, newest = False, ""
    for feature in features:
        row = feature.properties
        has_taxonomy |= row.taxonomy is not None
        confidence = 1.0 if row.confidence is None else row.confidence
        place = _place(feature)
        if place is None:
            dropped["not for food or drink"] += 1
        elif not place.name:
            dropped["with no name"] += 1
        elif confidence < MIN_CONFIDENCE and not place.closed:
            dropped["that Overture doubts"] += 1
        else:
            found.append((confidence, place))
            newest = max([newest, *(str(each.update_time or "") for each in row.sources or ())])
    if dropped and not has_taxonomy:
        raise _not_places(report.name)
    found.sort(key=lambda pair: (-pair[0], pair[1].id))
    exported = None
    with suppress(ValueError):
        exported = date.fromisoformat(newest[:10])
    return PlaceFile([place for _, place in found], exported=exported, dropped=dropped)


def _place(feature: _Feature) -> Place | None:
    """The place that a feature describes. None unless one can eat or drink there."""
    row = feature.properties
    if not (words := _categories(row.taxonomy or _Taxonomy())):
        return None
    names, where = row.names or _Names(), (row.addresses or [_Address()])[0]
    name, city = one_line(names.primary), one_line(where.locality)
    common = dict(names.common or {})
    others = [common.get("en", ""), *(rule.value or "" for rule in names.rules or ())]
    across, up = feature.geometry.coordinates[:2] if feature.geometry else (None, None)
    latitude, longitude = position(up, across)
    place = Place(
        id=one_line(str(row.id or feature.id or f"{name}@{latitude},{longitude}")),
        name=name,
        source=OVERTURE.name,
        address=split_address(one_line(where.freeform), city).street,
        city=city,
        state=one_line(where.region).rpartition("-")[2],  # Some are written as "US-CO".
        postal_code=one_line(str(where.postcode or "")),
        latitude=latitude,
        longitude=longitude,
        closed=row.operating_status in ("closed", "permanently_closed"),
        chain=one_line(row.brand.names.primary) if row.brand and row.brand.names else "",
        phone=first_phone(row.phones or ()),
        website=first_website(row.websites or ()),
        other_names=other_names(name, [*others, *common.values()]),
    )
    place = with_categories(place, words)
    return place if serves_food_or_drink(place.categories) else None


def _categories(taxonomy: _Taxonomy) -> list[str]:
    """The narrowest first. A cuisine keeps the one above it, as Cuban does Caribbean."""
    top, *path = taxonomy.hierarchy or [""]
    if top != _FOOD:
        return []
    if not path:
        return ["Food"]
    words = list(eating_categories(path[-1]))
    if not words and path[-1] not in ("candy_store", "chocolatier"):
        above = (eating_categories(step) for step in reversed(path[:-1]))
        words = [path[-1], *next(filter(None, above), ("Food",))]
    words += [word for step in path if step in _IMPLIED for word in eating_categories(step)]
    return words + [
        word for other in taxonomy.alternates or () for word in eating_categories(other)
    ]


def _from_json(stream: Stream, report: ReadReport) -> Iterator[_Feature]:
    if "features" not in stream.json_fields:  # One feature a line.
        report.unit = "line"
        yield from (item for batch in read_records(stream, _Feature, report) for item in batch)
        return
    collection = read_document(stream.name, whole_text(stream), _Collection)
    decode = msgspec.json.Decoder(_Feature, strict=False).decode
    yield from _checked(collection.features, decode, report)


def _from_parquet(stream: Stream, report: ReadReport, named: bool) -> Iterator[_Feature]:
    content = stream.content.read((MAX_PARQUET_MB << 20) + 1)
    if len(content) > MAX_PARQUET_MB << 20:
        raise ForkcastError(
            f"{stream.name} is over the limit of {MAX_PARQUET_MB} MB for a Parquet file. "
            "Download a smaller area."
        )
    if not content.endswith(_PARQUET):
        raise cut_short(stream.name, "its end is missing")
    if b"taxonomy" in content:
        yield from _checked(_parquet_rows(stream.name, content), _from_row, report)
    elif named:
        raise _not_places(stream.name)
    else:
        report.notes.append("It holds none of Overture's places, and was ignored.")


def _parquet_rows(name: str, content: bytes) -> Iterator[dict[str, Any]]:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise ForkcastError(
            f"{name} is a Parquet file, and reading one needs pyarrow. Install it with "
            '`pip install ".[parquet]"` in Forkcast\'s folder, or download the places as GeoJSON.'
        ) from None
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        wanted = {"geometry", *_Row.__struct_fields__}.intersection(file.schema_arrow.names)
        for batch in file.iter_batches(batch_size=5000, columns=sorted(wanted)):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise cut_short(name, one_line(str(error))) from error


def _from_row(row: dict[str, Any]) -> _Feature:
    shape, point = row.get("geometry"), None
    if isinstance(shape, bytes) and len(shape) >= 21:
        kind, *coordinates = struct.unpack_from("<Idd" if shape[0] else ">Idd", shape, 1)
        point = _Point(coordinates) if kind % 1000 == 1 else None  # Well-known binary for a point.
    return _Feature(msgspec.convert(row, _Row, strict=False), point)


def _checked(
    items: Iterable[Any], decode: Callable[[Any], _Feature], report: ReadReport
) -> Iterator[_Feature]:
    for number, item in enumerate(items, 1):
        try:
            feature = decode(item)
        except (ValueError, RecursionError) as error:
            report.skip(number, shape_fault(error))
            continue
        report.good += 1
        yield feature
    report.check()


def _not_places(name: str) -> ForkcastError:
    return ForkcastError(
        f"{name} does not hold Overture's places with their `taxonomy`. Get a current file with "
        "`overturemaps download --bbox=W,S,E,N --type=place -f geoparquet -o FILE`."
    )
