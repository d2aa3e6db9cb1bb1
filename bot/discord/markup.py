"""Making any text safe to show in Discord: inert, on one line, and short enough."""

import re

# Control characters, lone surrogates, and the marks that reverse the direction of text.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# "<" opens mentions, timestamps and custom emoji, and "[" a masked link.
_INLINE = re.compile(r"[\\*_~`|\[\]<>]")
# Headings, small print and lists.
_LINE_MARKER = re.compile(r"^(\d*(?=\.(?:\s|$))|(?=[#+-]))")
# Discord finds these without regard to backslashes: @everyone, scheme://host and its own invites.
_LIVE = re.compile(
    r"@(?=everyone|here)|:(?=//)|(?:(?<=discord)|(?<=discordapp))\.(?=[a-z]{2,}/)", re.IGNORECASE
)
_ZERO_WIDTH_SPACE = "\u200b"


def length(text: str) -> int:
    """A text's length in UTF-16 units, the stricter of the two ways that Discord counts."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def plain(text: str, limit: int) -> str:
    """One line of at most `limit` units, for labels and footers, where markup has no effect."""
    line = " ".join((text if text.isprintable() else _INVISIBLE.sub(" ", text)).split())
    if 2 * len(line) <= limit or length(line) <= limit:
        return line
    kept = line.encode("utf-16-le")[: 2 * max(limit - 1, 0)]
    return kept.decode("utf-16-le", "ignore") + "…"


def inert(text: str, limit: int) -> str:
    """One line of at most `limit` units that Discord shows as written."""
    width = limit
    while length(escaped := _escape(plain(text, width))) > limit:
        # Clip before escaping, so that no backslash is parted from its character.
        width = width * limit // length(escaped)
    return escaped


def _escape(line: str) -> str:
    line = _INLINE.sub(lambda found: "\\" + found[0], line)
    if marker := _LINE_MARKER.match(line):
        line = f"{marker[0]}\\{line[marker.end() :]}"
    if "@" not in line and "/" not in line:
        return line
    return _LIVE.sub(lambda found: found[0] + _ZERO_WIDTH_SPACE, line)
