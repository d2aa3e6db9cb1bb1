"""A town's places to eat and drink, from the Overpass API."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from engine.core.progress import Progress
from engine.core.selection import Town
from engine.sources.cells.values import one_line
from engine.sources.downloads.transfer import Endpoint, fetch
from engine.sources.json_records import MAX_DOCUMENT_MB

SLOT_WAIT = 30
"""Seconds. The service asks for at least this after HTTP 429."""
LONGEST_WAIT = 300
_ATTEMPTS = ((180, 5), (120, 10), (90, 20), (60, 0))
"""The time-out that each declares, as a busy server admits a smaller one more easily, and the
seconds to wait if the server is busy all the same."""
_BUSY = (502, 503, 504)
_AMENITIES = "^(restaurant|cafe|fast_food|food_court|ice_cream|bar|pub|biergarten)$"
_FILTERS = (
    f'amenity~"{_AMENITIES}"',
    'shop~"^(bakery|pastry)$"',
    f'"disused:amenity"~"{_AMENITIES}"',
)
"""The last finds places that have closed, which older sources list as open."""


class _Answer(msgspec.Struct):
    elements: list[msgspec.Raw]
    remark: str = ""


def query(town: Town, timeout: int) -> str:
    around = f"around:{town.radius_km * 1000:.0f},{town.latitude:.5f},{town.longitude:.5f}"
    parts = "".join(f"nwr[{test}]({around});" for test in _FILTERS)
    return f"[out:json][timeout:{timeout}];({parts});out center;"


def download_map(
    town: Town, url: str, target: Path, progress: Progress, sleep: Callable[[float], None]
) -> int:
    """Write a whole answer to `target`, and return how many elements it has."""
    endpoint = Endpoint("Overpass", url, "FORKCAST_OVERPASS_API")
    stage, busy = f"Downloading {town.label} from OpenStreetMap", 0
    for attempt in range(1, len(_ATTEMPTS) + 1):
        timeout, pause = _ATTEMPTS[busy]
        progress(stage, 0)
        answer = fetch(
            endpoint,
            target,
            {"data": query(town, timeout)},
            limit_mb=MAX_DOCUMENT_MB,
            silence=timeout + 60,
            progress=partial(progress, stage),
        )
        if answer.status == 200:
            return _count_elements(endpoint, target)
        if answer.status == 429:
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
        if attempt < len(_ATTEMPTS):
            waiting = f"Overpass {trouble}; waiting {pause} s before try {attempt + 1}"
            for second in range(pause):
                progress(waiting, second / pause)
                sleep(1)
            stage = f"Downloading {town.label}, try {attempt + 1} of {len(_ATTEMPTS)}"
    raise endpoint.failure(f"{trouble} after {len(_ATTEMPTS)} tries", "Try again in a few minutes.")


def _count_elements(endpoint: Endpoint, path: Path) -> int:
    """Overpass reports a time-out as a success, with a remark after whatever it had found."""
    content = path.read_bytes()
    try:
        answer = msgspec.json.decode(content, type=_Answer)
    except (ValueError, RecursionError) as error:
        if b'"elements"' in content and not isinstance(error, msgspec.ValidationError):
            raise endpoint.failure("sent an answer that is cut short", "Try again.") from None
        if b"runtime error" in content:
            raise endpoint.failure("reported a runtime error, and may be too busy") from None
        raise endpoint.failure("sent something other than map data") from None
    if "runtime error" in answer.remark:
        raise endpoint.failure(
            f"gave up part of the way ({one_line(answer.remark).rstrip('.')})",
            "Try again later, or with a smaller --radius.",
        )
    return len(answer.elements)
