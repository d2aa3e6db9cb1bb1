"""What a button carries: a command and its arguments, so that it outlives a restart."""

import hashlib
import re
import sys
import zlib

from cachetools import LRUCache

from bot.core.replies import MAX_CODE
from engine.core.errors import ForkcastError
from engine.core.members import ADDED, Snapshot
from engine.core.places import Place
from engine.core.text import romanised
from engine.language.translation import mark, tr
from engine.recommender.profile import Profile

IN_PLACE, AFRESH, REMEMBERED = "=", "+", "~"
EXPIRED = mark("That button has expired. Send the command again.")
_REMEMBERED_BYTES = 4_000_000
_REFERENCE = re.compile(r"#([0-9a-f]{6})([0-9a-f]{6})?:(.*)", re.DOTALL)


class Codes:
    """A line too long for a button is kept in memory only, as message text is never stored."""

    def __init__(self) -> None:
        self._long: LRUCache[str, str] = LRUCache(_REMEMBERED_BYTES, sys.getsizeof)

    def encode(self, line: str, *, in_place: bool) -> str:
        code = (IN_PLACE if in_place else AFRESH) + line
        if len(code.encode("utf-16-le")) // 2 <= MAX_CODE:
            return code
        short = REMEMBERED + hashlib.blake2s(code.encode(), digest_size=12).hexdigest()
        self._long[short] = code
        return short

    def decode(self, code: str) -> tuple[str, bool]:
        """The line, and whether its reply takes the place of the pressed message."""
        whole = self._long.get(code) if code.startswith(REMEMBERED) else code
        if not whole or whole[0] not in (IN_PLACE, AFRESH):
            raise ForkcastError(tr(EXPIRED))
        return whole[1:], whole[0] == IN_PLACE

    def step_of(self, code: str) -> str:
        """The name of what a code runs. One that has expired gives no step's name."""
        return self._long.get(code, code)[1:].partition(" ")[0]


def reference(place: Place | Snapshot) -> str:
    """A place's id with checksums of its name and site, as an import may give the id to another."""
    return f"#{_checksum(place.name)}{_site(place) or ''}:{place.id}"


def reference_in(line: str) -> str:
    """The reference that a decoded code ends with, if any."""
    found = _REFERENCE.search(line)
    return found[0] if found else ""


def is_reference(text: str) -> bool:
    return _REFERENCE.match(text) is not None


def referenced(text: str, profile: Profile) -> int:
    """The row that a reference means. One with no site counts only where that cannot mislead."""
    if (parts := _REFERENCE.match(text)) and (row := profile.view.row_of(parts[3])) is not None:
        name, site, place = parts[1], parts[2], profile.view.place(row)
        if place.source == ADDED:
            return row  # It can be edited, and its id is never another's.
        if name == _checksum(place.name) and (
            site == _site(place) or (site is None and not profile.has_namesake(row))
        ):
            return row
    raise ForkcastError(tr("That place has changed or gone since. Search for it by name."))


def _site(place: Place | Snapshot) -> str | None:
    located = not place.address and place.latitude is not None
    position = f"{place.latitude:.3f} {place.longitude:.3f}" if located else ""
    site = romanised(f"{place.address} {place.city} {position}")
    return _checksum(site) if site else None


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()) & 0xFFFFFF:06x}"
