"""JSON as a table: a list of objects, alone or inside others, one a line, or GeoJSON's features."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TypeAlias

from engine.sources.cells.values import centre
from engine.sources.files import Stream
from engine.sources.json_records import read_documents
from engine.sources.records import ReadReport
from engine.sources.tables.fields import PLACE_COLUMNS
from engine.sources.tables.header import MAX_COLUMNS, Header, TableStart, fields_named
from engine.sources.tables.rows import ReportedTable, Row, Skip, normalise

SITE_FIELDS = frozenset({"address", "city", "latitude", "position", "cuisine"})
"""Beside a name, any of these tells a place from the many other things that JSON names."""
_DEPTH = 6
_SAMPLE = 100
_GEOMETRY = "geometry"

_Record: TypeAlias = dict[str, Any]
"""Values by their paths, such as "location.lat". A list is one value."""


class JsonRecords:
    """The objects of a file that are its rows, and the paths in them that are its headings."""

    def __init__(self, stream: Stream, chosen: Mapping[str, str]) -> None:
        documents = read_documents(stream)
        items = [item for value in documents for item in _items(value)]
        self.records = list(map(_flatten, items))
        self.outside: list[str] = []
        """The paths around the rows, which are not read."""
        for _ in range(_DEPTH):
            if not self._go_into_lists(chosen.get("name", "")):
                break
        paths = _paths(self.records)
        self.headings = paths[:MAX_COLUMNS]
        self.outside += paths[MAX_COLUMNS:]

    def start(self) -> TableStart:
        """A field may be in few records, so each column's sample is of those that have it."""
        samples: dict[str, list[str]] = {path: [] for path in self.headings}
        for record in self.records:
            for path, value in record.items():
                if value is not None and path in samples and len(samples[path]) < _SAMPLE:
                    samples[path].append(_cell(value))
        rows = ([(each[n:] or [""])[0] for each in samples.values()] for n in range(_SAMPLE))
        return TableStart(chain([self.headings], rows))

    def _go_into_lists(self, name: str) -> bool:
        """Take the records' lists for the rows if those are more like places. Say if they were."""
        lists: defaultdict[str, list[Any]] = defaultdict(list)
        for record in self.records:
            for path, value in record.items():
                if isinstance(value, list) and any(isinstance(item, dict) for item in value):
                    lists[path] += value
        merits = {path: _merit(map(_flatten, items), name) for path, items in lists.items()}
        best, own = max(merits.values(), default=None), _merit(self.records, name)
        # One object with a title and a list of places is the list, however many fields it has.
        if not best or not (best[:2] >= own[:2] if len(self.records) == 1 else best > own):
            return False
        inner = [path for path in lists if merits[path] == best or all(merits[path][:2])]
        self.outside += [path for path in _paths(self.records) if path not in {*inner, "type"}]
        self.records = [_flatten(item) for path in inner for item in lists[path]]
        return True


class JsonTable(ReportedTable):
    def __init__(self, stream: Stream, header: Header, source: JsonRecords) -> None:
        super().__init__(stream, header, ReadReport(stream.name, unit="record"))
        self._source = source

    def _read(self, skip: Skip) -> Iterator[Row]:
        self.report.unused += self._source.outside
        paths = {field: self.header.cells[at] for field, at in self.header.positions.items()}
        for number, record in enumerate(self._source.records, 1):
            fault = record.get(_GEOMETRY)
            if isinstance(fault, ValueError) and "latitude" not in paths:
                skip(number, str(fault))
            else:
                yield number, {field: _cell(record.get(path)) for field, path in paths.items()}


def _items(value: Any) -> list[Any]:
    """A list's items. An object whose members are all places, under their ids, is a list too."""
    if isinstance(value, dict) and len(value) > 1:
        members = list(value.values())
        if all(isinstance(each, dict) for each in members):
            merits = (_merit([_flatten(each)])[:2] for each in members[:_SAMPLE])
            return members if all(map(all, merits)) else [value]
    return value if isinstance(value, list) else [value]


def _merit(records: Iterable[_Record], name: str = "") -> tuple[bool, bool, int]:
    """Whether the records have names, whether they say where they are, and how many fields."""
    paths = _paths(islice(records, _SAMPLE))
    fields = fields_named(PLACE_COLUMNS, paths)
    is_named = "name" in fields or name.casefold() in map(str.casefold, filter(None, paths))
    return is_named, not SITE_FIELDS.isdisjoint(fields), len(fields)


def _paths(records: Iterable[_Record]) -> list[str]:
    """Each once, less those that are only ever null."""
    found = (path for record in records for path, value in record.items() if value is not None)
    return list(dict.fromkeys(found))


def _flatten(item: Any) -> _Record:
    """A feature is its position and its properties."""
    if not isinstance(item, dict):
        return {}
    properties = item.get("properties", item.get("attributes"))
    if _GEOMETRY not in item or not isinstance(properties, dict):
        return dict(_leaves(item))
    others = {
        key: value
        for key, value in item.items()
        if key not in ("type", "bbox", "properties", "attributes")
    }
    return dict(_leaves(others | properties | {_GEOMETRY: _position(item[_GEOMETRY])}))


def _position(geometry: Any) -> str | ValueError | None:
    try:
        latitude, longitude = centre(geometry)
    except ValueError as error:
        return error
    except (TypeError, LookupError, ArithmeticError, RecursionError):
        return ValueError("its geometry cannot be read")
    return f"{latitude:.7f}, {longitude:.7f}" if latitude and longitude else None


def _leaves(value: dict[str, Any], above: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    for key, member in value.items():
        path = above + _text(key)
        if isinstance(member, dict) and "coordinates" in member and "type" in member:
            yield path, _position(member)
        elif isinstance(member, dict) and depth < _DEPTH:
            yield from _leaves(member, f"{path}.", depth + 1)
        else:
            yield path, member


def _cell(value: Any) -> str:
    """A value as a spreadsheet would hold it. A list is printed, as the readers of cells expect."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], str):
        value = value[0]
    if value is None or isinstance(value, ValueError):
        return ""
    return _text(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _text(text: str) -> str:
    """Text that was cut to a length can end in half an emoji, which has no UTF-8."""
    return normalise(text.encode(errors="replace").decode()).strip()
