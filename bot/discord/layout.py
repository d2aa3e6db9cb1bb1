"""A reply's text as Discord markdown, in short lines that suit a phone."""

from urllib.parse import quote

from bot.core.replies import Listing, Reply, Section
from bot.discord.markup import inert, length
from engine.language.translation import tr

HEADING_WIDTH = 120
_LINK_WIDTH = 500
# Ever narrower lines are tried until a reply fits, so one long line cannot crowd out the others.
_LINE_WIDTHS = (1000, 300, 150, 80)


def body(reply: Reply, limit: int) -> str:
    """The notes, places and sections, in at most `limit` units."""
    for width in _LINE_WIDTHS:
        blocks = [
            [inert(note, width) for note in reply.notes],
            *(_place(place, reply.title, width) for place in reply.places),
            *(_section(section, width) for section in reply.sections),
        ]
        text = "\n\n".join("\n".join(block) for block in blocks if block)
        if length(text) <= limit:
            return text
    while length(text) + 2 > limit:
        text = text.rpartition("\n")[0]
    return text + "\n…"


def whole(reply: Reply, limit: int) -> str:
    """Title and footer too, for channels that allow no embeds."""
    title = _bold(reply.title)
    footer = _small(reply.footer, 300)
    room = limit - length(title) - length(footer) - 2
    return "\n".join(part for part in (title, body(reply, room), footer) if part)


def pieces(reply: Reply, limit: int) -> list[str] | None:
    """The text above the places, each place's, and the text below. None if they cannot fit."""
    for width in _LINE_WIDTHS:
        above = [_bold(reply.title), *(inert(note, width) for note in reply.notes)]
        below = [line for section in reply.sections for line in _section(section, width)]
        places = (_place(place, reply.title, width) for place in reply.places)
        blocks = (above, *places, [*below, _small(reply.footer, 300)])
        texts = ["\n".join(filter(None, block)) for block in blocks]
        if sum(map(length, texts)) <= limit:
            return texts
    return None


def _place(place: Listing, title: str, width: int) -> list[str]:
    line = inert(place.figures, width) + _map_link(place.link)
    figures = [line.removeprefix(" · ")] if line else []
    if place.number is not None:
        details = [_small(line, width) for line in place.lines]
        return [_bold(f"{place.number} · {place.name}"), *figures, *details]
    heading = [] if place.name == title else [_bold(place.name)]
    return [*heading, *figures, *(inert(line, width) for line in place.lines)]


def _section(section: Section, width: int) -> list[str]:
    heading = [_bold(section.heading)] if section.heading else []
    return [*heading, *(inert(line, width) for line in section.lines)]


def _bold(text: str) -> str:
    line = inert(text, HEADING_WIDTH)
    return line and f"**{line}**"


def _small(text: str, width: int) -> str:
    line = inert(text, width)
    return line and f"-# {line}"


def _map_link(link: str) -> str:
    # A bracket or a space in the address would end the link early.
    address = quote(link, safe="%/:?&=+,#", errors="ignore")
    label = tr("Map")
    return f" · [{label}]({address})" if 0 < len(address) <= _LINK_WIDTH else ""
