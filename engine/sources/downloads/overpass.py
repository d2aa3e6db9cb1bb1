"""A town's places to eat and drink, its spots and its lines, from the Overpass API."""

import math
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress, pairwise
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from engine.core.geo import EARTH_RADIUS_KM, distance_km
from engine.core.progress import Progress
from engine.core.selection import Town
from engine.sources.cells.map_features import LINE_TAGS, SPOT_TAGS
from engine.sources.cells.values import one_line
from engine.sources.downloads.transfer import Endpoint, fetch
from engine.sources.json_records import MAX_DOCUMENT_MB

SLOT_WAIT = 30
"""Seconds. The service asks for at least this after HTTP 429."""
LONGEST_WAIT = 300
MAX_LINES_MB = 64
_TIMEOUT = 180
_ATTEMPTS = ((512, 5), (256, 10), (128, 20), (64, 0))
"""The MiB of memory that each declares, as that is what a busy server runs out of, and the
seconds to wait if the server is busy all the same."""
_BOX_AREA = 0.99
"""Square degrees. From 1 up, and for `around`, Overpass first reads a tag's index for the world."""
_MOST_STRIPS = 30
"""Only a circle near a pole needs more, and it gets slower boxes instead."""
_BUSY = (502, 503, 504)
_AMENITIES = re.split(" ", "restaurant cafe fast_food food_court ice_cream bar pub biergarten")
_PLACE_TAGS = {
    "amenity": _AMENITIES,
    "shop": ["bakery", "pastry"],
    "disused:amenity": _AMENITIES,  # Older sources list these as open.
}


class Layer(NamedTuple):
    """One of the two downloads of a town."""

    label: str
    statements: tuple[str, ...]
    output: str
    limit_mb: int
    attempts: int


def _tagged(key: str, values: Iterable[str]) -> str:
    return f'["{key}"~"^({"|".join(values)})$"]'


POINTS = Layer(
    "{town}",
    (
        *(f"nwr{_tagged(*test)}" for test in _PLACE_TAGS.items()),
        *(f"nwr{_tagged(*test)}[name]" for test in SPOT_TAGS.items()),
    ),
    "center tags",
    MAX_DOCUMENT_MB,
    len(_ATTEMPTS),
)
LINES = Layer(
    "the roads and water of {town}",
    tuple(f"way{_tagged(*test)}" for test in LINE_TAGS.items()),
    "geom",
    MAX_LINES_MB,
    2,
)


class _Corner(msgspec.Struct, gc=False):
    lat: Annotated[float, msgspec.Meta(ge=-90, le=90)]
    lon: Annotated[float, msgspec.Meta(ge=-180, le=180)]


class _Element(msgspec.Struct):
    lat: float | None = None
    lon: float | None = None
    center: "_Element | None" = None
    geometry: list[_Corner | None] = []
    tags: dict[str, str] = {}

    @property
    def is_a_place(self) -> bool:
        return any(self.tags.get(key) in values for key, values in _PLACE_TAGS.items())

    def is_beyond(self, town: Town) -> bool:
        spot = self.center or self
        if spot.lat is None or spot.lon is None:
            return False
        return bool(distance_km(town.latitude, town.longitude, spot.lat, spot.lon) > town.radius_km)


class _Answer(msgspec.Struct):
    elements: list[_Element]
    remark: str = ""


def query(town: Town, timeout: int, memory_mb: int, layer: Layer = POINTS) -> str:
    settings = f"[out:json][timeout:{timeout}][maxsize:{memory_mb << 20}]"
    boxes = _boxes(town)
    if len(boxes) == 1:
        settings += f"[bbox:{boxes[0]}]"
        parts = [f"{statement};" for statement in layer.statements]
    else:
        parts = [f"{statement}({box});" for box in boxes for statement in layer.statements]
    return f"{settings};({''.join(parts)});out {layer.output};"


def _boxes(town: Town) -> list[str]:
    """Strips, as "south,west,north,east", that cover the town's circle. None crosses 180°."""
    angle = (town.radius_km + 0.002) / EARTH_RADIUS_KM  # Edges are rounded to about a metre.
    south = max(town.latitude - math.degrees(angle), -90)
    north = min(town.latitude + math.degrees(angle), 90)
    if south == -90 or north == 90:
        edges = [-180.0, 180.0]
    else:
        reach = math.degrees(math.asin(math.sin(angle) / math.cos(math.radians(town.latitude))))
        edges = [town.longitude - reach, town.longitude + reach]
    width = edges[1] - edges[0]
    strips = min(math.ceil(width * (north - south) / _BOX_AREA), _MOST_STRIPS)
    cuts = {edges[0] + width * n / strips for n in range(strips + 1)}
    cuts |= {meridian for meridian in (-180, 180) if edges[0] < meridian < edges[1]}
    return [
        f"{south:.5f},{west - turn:.5f},{north:.5f},{east - turn:.5f}"
        for west, east in pairwise(sorted(cuts))
        for turn in [360 * round((west + east) / 720)]
    ]


def download(
    layer: Layer,
    town: Town,
    url: str,
    target: Path,
    progress: Progress,
    sleep: Callable[[float], None],
) -> int:
    """Write a layer of the town's circle to `target`. Returns how many places or lines it has."""
    endpoint = Endpoint("Overpass", url, "FORKCAST_OVERPASS_API")
    what, attempts = layer.label.format(town=town.label), layer.attempts
    stage, busy = f"Downloading {what} from OpenStreetMap", 0
    for attempt in range(1, attempts + 1):
        memory_mb, pause = _ATTEMPTS[busy]
        timeout = _TIMEOUT + 1 - attempt  # Overpass refuses a query that it has seen three times.
        progress(stage, 0)
        answer = fetch(
            endpoint,
            target,
            {"data": query(town, timeout, memory_mb, layer)},
            limit_mb=layer.limit_mb,
            silence=timeout + 60,
            progress=partial(progress, stage),
        )
        if answer.status == 200:
            found = _read_answer(endpoint, target)
            if "request_read_and_idx" not in found.remark:  # The step that admits a query.
                return _keep_wanted(endpoint, found, layer, town, target)
            if "duplicate_query" in found.remark:
                trouble, pause = "has had this query too often", SLOT_WAIT
            else:
                trouble, busy = "is too busy", busy + 1
        elif answer.status == 429:
            trouble, pause = f"has no free slot for this address ({answer})", SLOT_WAIT
        elif answer.status in _BUSY:
            trouble, busy = f"is too busy ({answer})", busy + 1
        else:
            raise endpoint.failure(
                f"refused the query ({answer})",
                f"Check that {endpoint.setting}, if set, is the full address of an interpreter.",
            )
        pause = max(pause, answer.retry_after)
        if pause > LONGEST_WAIT:
            raise endpoint.failure(trouble, f"It asks to be left for {pause / 60:,.0f} minutes.")
        if attempt < attempts:
            waiting = f"Overpass {trouble}; waiting {pause} s before try {attempt + 1}"
            for second in range(pause):
                progress(waiting, second / pause)
                sleep(1)
            stage = f"Downloading {what}, try {attempt + 1} of {attempts}"
    raise endpoint.failure(f"{trouble} after {attempts} tries", "Try again in a few minutes.")


def _read_answer(endpoint: Endpoint, path: Path) -> _Answer:
    """Overpass reports an error as a success: a web page, or a remark after what it had found."""
    content = path.read_bytes()
    try:
        return msgspec.json.decode(content, type=_Answer)
    except (ValueError, RecursionError) as error:
        if b'"elements"' in content and not isinstance(error, msgspec.ValidationError):
            raise endpoint.failure("sent an answer that is cut short", "Try again.") from None
        if remark := re.search(rb"runtime error[^<]{0,300}", content):
            return _Answer([], remark[0].decode(errors="replace"))
        raise endpoint.failure("sent something other than map data") from None


def _keep_wanted(endpoint: Endpoint, answer: _Answer, layer: Layer, town: Town, path: Path) -> int:
    """Cut the corners of the boxes from the file itself, as it may be imported with no town."""
    if "runtime error" in answer.remark:
        raise endpoint.failure(
            f"gave up part of the way ({one_line(answer.remark).rstrip('.')})",
            "Try again later, or with a smaller --radius.",
        )
    inside = [
        bool(e.geometry) if layer is LINES else not e.is_beyond(town) for e in answer.elements
    ]
    if not all(inside):
        members = msgspec.json.decode(path.read_bytes(), type=dict[str, msgspec.Raw])
        elements = msgspec.json.decode(members["elements"], type=list[msgspec.Raw])
        kept = {**members, "elements": list(compress(elements, inside))}
        path.write_bytes(msgspec.json.encode(kept))
    return sum(layer is LINES or e.is_a_place for e in compress(answer.elements, inside))
