"""What a button carries: a command line, so that it needs no state and outlives a restart."""

import hashlib
import re
import zlib

from bot.core.replies import MAX_CODE
from bot.recently import Recently
from engine.core.catalogue import View
from engine.core.errors import ForkcastError
from engine.core.members import Snapshot
from engine.core.places import Place

IN_PLACE, AFRESH, REMEMBERED = "=", "+", "~"
_REFERENCE = re.compile(r"#[0-9a-f]{6}:")


class Codes:
    """A line too long for a button is kept in memory only, as message text is never stored."""

    def __init__(self) -> None:
        self._long: Recently[str, str] = Recently(20_000)

    def encode(self, line: str, *, in_place: bool) -> str:
        code = (IN_PLACE if in_place else AFRESH) + line.strip()
        if len(code.encode("utf-16-le")) // 2 <= MAX_CODE:
            return code
        short = REMEMBERED + hashlib.blake2s(code.encode(), digest_size=12).hexdigest()
        self._long.put(short, code)
        return short

    def decode(self, code: str) -> tuple[str, bool]:
        """The line, and whether its reply takes the place of the pressed message."""
        whole = self._long.get(code) if code.startswith(REMEMBERED) else code
        if not whole or whole[0] not in (IN_PLACE, AFRESH):
            raise ForkcastError("That button has expired. Send the command again.")
        return whole[1:], whole[0] == IN_PLACE


def reference(place: Place | Snapshot) -> str:
    """A place's id with a checksum of its name, since an import may give the id to another."""
    return f"#{zlib.crc32(place.name.encode()) & 0xFFFFFF:06x}:{place.id}"


def is_reference(text: str) -> bool:
    return _REFERENCE.match(text) is not None


def referenced(text: str, view: View) -> int:
    row = view.row_of(text.partition(":")[2])
    if row is None or reference(view.place(row)) != text:
        raise ForkcastError("That place has changed or gone since. Search for it by name.")
    return row


def split_number(text: str) -> tuple[int, str]:
    """The number that a button put at the start of a line, and the rest."""
    number, _, rest = text.partition(" ")
    return int(number), rest
