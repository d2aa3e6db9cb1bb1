"""The picture behind the Map button. On a phone it is shown at under half its size."""

import io
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw

from bot.views.fonts import fitted, font
from engine.core.geo import format_distance
from engine.core.town_map import LineKind
from engine.language.translation import tr
from engine.maps.backdrop import FINENESS
from engine.maps.frame import HEIGHT, WIDTH
from engine.maps.plan import ARROW, SYMBOL_RADIUS, MapPlan, Pin
from engine.maps.sheet import PIN_RADIUS, Caption, Lettering, Point, Size

LAND, WATER, SHORE, DOT, HALO = "#e8e4da", "#aed3e6", "#8fbcd4", "#d3bfa6", "#f6f4ee"
BOLD_DOT = "#bfa07a"
"""For places that have to stand in for a map."""
PIN, WHITE, INK, FAINT, PURPLE = "#d9480f", "#ffffff", "#212529", "#6b7078", "#7a2fc0"
_MARGIN, _ROW, _INDENT, _PADDING = 24, 50, 50, 4
_BROKEN_FROM, _LONGEST_LINE = 200, 340


class _Style(NamedTuple):
    size: int
    colour: str
    bold: bool = False


_STYLES: Mapping[Lettering, _Style] = {
    "area": _Style(25, "#666b78", bold=True),
    "street": _Style(21, "#55524c"),
    "water": _Style(21, "#2f6c8f"),
    "station": _Style(22, "#2b5797"),
    "landmark": _Style(21, "#3f7048"),
    "mark": _Style(26, PURPLE, bold=True),
    "scale": _Style(23, INK),
}
_LINES: Mapping[LineKind, tuple[float, str, str]] = {
    "coastline": (1.5, SHORE, ""),
    "canal": (4, WATER, ""),
    "river": (9, WATER, ""),
    "tertiary": (3.5, WHITE, "#d3ccbd"),
    "secondary": (5, WHITE, "#c4bcaa"),
    "primary": (6, "#fff4cf", "#cdb880"),
    "trunk": (7, "#fbdf9d", "#d4b56e"),
    "motorway": (7, "#fbdf9d", "#d4b56e"),
}
"""Each kind's width, its colour and that of its edges."""


def measure(text: str, lettering: Lettering) -> Size:
    """The room that a caption takes. It has no width if none of it can be drawn."""
    size, _, bold = _STYLES[lettering]
    lines = _lines(text, lettering)
    width = max(map(font(size, bold).getlength, lines))
    return width and math.ceil(width) + 2 * _PADDING, size * len(lines) + 2 * _PADDING


@lru_cache(256)
def _lines(text: str, lettering: Lettering) -> tuple[str, ...]:
    """A long name is broken near its middle, unless it runs along a line."""
    face = font(_STYLES[lettering].size, _STYLES[lettering].bold)
    line = fitted(text, face, 1.6 * _LONGEST_LINE)
    breaks = [at + 1 for at, character in enumerate(line[:-1]) if character in " -"]
    if breaks and face.getlength(line) > _BROKEN_FROM and lettering not in ("street", "water"):
        at = min(breaks, key=lambda at: abs(at - len(line) / 2))
        return fitted(line[:at], face, _LONGEST_LINE), fitted(line[at:], face, _LONGEST_LINE)
    return (fitted(line, face, _LONGEST_LINE),)


def lettered(caption: Caption) -> tuple[Image.Image, tuple[int, int]]:
    """A caption on a clear ground, and the corner to paste it at."""
    size, colour, bold = _STYLES[caption.lettering]
    width, height = measure(caption.text, caption.lettering)
    stamp = Image.new("RGBA", (int(width), int(height)), f"{HALO}00")
    draw, face = ImageDraw.Draw(stamp), font(size, bold)
    for row, line in enumerate(_lines(caption.text, caption.lettering)):
        at = (width / 2, _PADDING + size * (row + 0.5))
        draw.text(at, line, colour, face, "mm", stroke_width=_PADDING - 1, stroke_fill=HALO)
    stamp = stamp.rotate(caption.degrees, Image.Resampling.BICUBIC, expand=True)
    return stamp, (round(caption.at[0] - stamp.width / 2), round(caption.at[1] - stamp.height / 2))


def map_picture(
    plan: MapPlan, names: Mapping[int, str], units: str, small_print: Sequence[str]
) -> bytes:
    """A PNG. `names` has the number and the name of each pin, in order."""
    far = [
        tr("{distance} away", distance=format_distance(p.beyond_km, units)) if p.beyond_km else ""
        for p in plan.pins
    ]
    legend = _legend(list(zip(names, names.values(), far, strict=True)), small_print)
    image = Image.new("RGB", (WIDTH, HEIGHT + legend.height))
    image.paste(_shapes(plan))
    image.paste(legend, (0, HEIGHT))
    for stamp, corner in map(lettered, plan.captions):
        image.paste(stamp, corner, stamp)
    for number, pin in zip(names, plan.pins, strict=True):
        _number(ImageDraw.Draw(image), number, pin.at, 28)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return png.getvalue()


class _Canvas:
    """Takes the picture's own pixels, and draws FINENESS times as large."""

    def __init__(self, height: int, colour: str) -> None:
        self.image = Image.new("RGB", (FINENESS * WIDTH, FINENESS * height), colour)
        self.draw = ImageDraw.Draw(self.image)

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        self.draw.line(_finer(points), colour, round(FINENESS * width))

    def disc(self, at: Point, radius: float, colour: str, rim: float = 0) -> None:
        self.draw.circle(_finer([at])[0], FINENESS * radius, colour, WHITE, round(FINENESS * rim))


def _finer(points: Sequence[Point]) -> list[Point]:
    return [(FINENESS * x, FINENESS * y) for x, y in points]


def _shapes(plan: MapPlan) -> Image.Image:
    canvas, backdrop = _Canvas(HEIGHT, LAND), plan.backdrop
    if backdrop.sea is not None:
        canvas.image.paste(WATER, mask=Image.fromarray(backdrop.sea))
    lines = [(_LINES[s.kind], (FINENESS * s.pixels).ravel().tolist()) for s in backdrop.strokes]
    weight = FINENESS * backdrop.line_weight
    for (width, colour, edge), points in lines:
        canvas.draw.line(points, edge or colour, round(weight * width + 3 * bool(edge)))
    for (width, colour, edge), points in lines:
        if edge:
            canvas.draw.line(points, colour, round(weight * width))
    surveyed = backdrop.strokes and not backdrop.sketched
    radius, colour = (1 + backdrop.line_weight, DOT) if surveyed else (2.2, BOLD_DOT)
    ink, reach = ImageColor.getrgb(colour), FINENESS * radius
    for x, y in (FINENESS * backdrop.dots).tolist():  # Thousands, so not through `disc`.
        canvas.draw.ellipse((x - reach, y - reach, x + reach, y + reach), ink, width=0)
    (left, level), (right, _) = plan.bar
    canvas.line([(left, level - 10), (left, level), (right, level), (right, level - 10)], INK, 2.5)
    for lettering, at in plan.symbols:
        radius, colour = SYMBOL_RADIUS[lettering], _STYLES[lettering].colour
        if lettering == "station":
            corners = _finer([(at[0] + by, at[1] + by) for by in (-radius, radius)])
            canvas.draw.rounded_rectangle(corners, 6, colour, WHITE, 2 * FINENESS)
        else:
            canvas.disc(at, radius, colour, rim=radius // 4)
    for pin in plan.pins:
        _pointer(canvas, pin)
    for pin in plan.pins:
        canvas.disc(pin.at, PIN_RADIUS, PIN, rim=3)
    return canvas.image.reduce(FINENESS)


def _pointer(canvas: _Canvas, pin: Pin) -> None:
    """An arrow towards a place off the map, or a line to one whose pin has made room."""
    if not pin.beyond_km:
        canvas.line([pin.at, pin.point], PIN, 3)
        canvas.disc(pin.point, 5.5, PIN)
        return
    (x, y), towards = pin.at, math.atan2(pin.point[1] - pin.at[1], pin.point[0] - pin.at[0])
    corners = ((PIN_RADIUS + ARROW, 0), (PIN_RADIUS, 0.65), (PIN_RADIUS, -0.65))
    arrow = [(x + r * math.cos(towards + by), y + r * math.sin(towards + by)) for r, by in corners]
    canvas.draw.polygon(_finer(arrow), PIN)


def _number(draw: ImageDraw.ImageDraw, number: int, at: Point, size: int) -> None:
    shrunk = size if number < 10 else round(1.7 * size / len(str(number)))
    draw.text(at, str(number), WHITE, font(shrunk, bold=True), "mm")


def _legend(entries: Sequence[tuple[int, str, str]], small_print: Sequence[str]) -> Image.Image:
    """Each number with its name and any remark, in two columns if that cuts no name."""
    face, small, room = font(28), font(21), WIDTH - 2 * _MARGIN
    entries = [
        (number, fitted(name, face, room - _INDENT - small.getlength(far) - 16), far)
        for number, name, far in entries
    ]
    widths = [_INDENT + face.getlength(name) + small.getlength(far) for _, name, far in entries]
    rows = math.ceil(len(entries) / 2)
    second = max(room / 2, max(widths[:rows]) + 2 * _MARGIN)
    if second + max(widths[rows:], default=0) + 16 > room:
        rows = len(entries)
    bottom = 10 + _ROW * rows
    spots = [
        (_MARGIN + second * (at // rows), 10 + _ROW * (at % rows + 0.5))
        for at in range(len(entries))
    ]
    canvas = _Canvas(bottom + 28 * len(small_print) + 12, WHITE)
    for x, y in spots:
        canvas.disc((x + 19, y), 19, PIN)
    image = canvas.image.reduce(FINENESS)
    draw = ImageDraw.Draw(image)
    for (number, name, far), (x, y) in zip(entries, spots, strict=True):
        _number(draw, number, (x + 19, y), 24)
        draw.text((x + _INDENT, y), name, INK, face, "lm")
        draw.text((x + _INDENT + face.getlength(name) + 16, y + 2), far, FAINT, small, "lm")
    for row, line in enumerate(small_print):
        draw.text(
            (WIDTH - _MARGIN, bottom + 28 * row + 16), fitted(line, small, room), FAINT, small, "rm"
        )
    return image
