"""The picture in `!taste`: a bar for each cuisine.

Drawn with Pillow, which takes a twentieth of matplotlib's time and needs no slow first import.
"""

import io
from collections.abc import Sequence

from PIL import Image, ImageColor, ImageDraw

from bot.views.fonts import fitted, font
from bot.views.wording import tenths
from engine.language.translation import number, term, tr
from engine.recommender.taste import CuisineMean

WIDTH, ROW, TOP, BOTTOM = 900, 52, 84, 64
ZERO_STARS, PER_STAR = 300, 108

# The picture is drawn in greys, which are saved five times as fast as colours, and a palette then
# colours it. Each background has a run of shades towards the ink, for the soft edges of its text.
SHADES = 64
PAPER, ABOVE, BELOW = 0, SHADES, 2 * SHADES
INK, FAINT = PAPER + SHADES - 1, PAPER + 11
_BACKGROUNDS, _INK = ("#2b2d31", "#3ba272", "#e07b53"), "#f2f3f5"
_PALETTE = [
    round(start + (end - start) * shade / (SHADES - 1))
    for background in _BACKGROUNDS
    for shade in range(SHADES)
    for start, end in zip(ImageColor.getrgb(background), ImageColor.getrgb(_INK), strict=True)
]


def taste_chart(cuisines: Sequence[CuisineMean], mean: float) -> bytes:
    """A PNG. Bars are green from the member's own mean upwards, which a line marks."""
    end = TOP + ROW * len(cuisines)
    image = Image.new("L", (WIDTH, end + BOTTOM), PAPER)
    draw = ImageDraw.Draw(image)
    face = font(22)
    draw.text((24, 12), tr("Your stars by cuisine"), INK, font(28))
    for stars in range(1, 6):
        draw.line([(_x(stars), TOP), (_x(stars), end)], FAINT, 2)
        draw.text((_x(stars), end + 12), str(stars), INK, face, anchor="mt")
    for index, cuisine in enumerate(cuisines):
        middle = TOP + ROW * index + ROW // 2
        colour = ABOVE if cuisine.stars >= mean else BELOW
        draw.rounded_rectangle((ZERO_STARS, middle - 18, _x(cuisine.stars), middle + 18), 6, colour)
        name = fitted(term(cuisine.name), face, ZERO_STARS - 24)
        draw.text((ZERO_STARS - 14, middle), name, INK, face, anchor="rm")
        label = f"{tenths(cuisine.stars)} ({number(cuisine.count)})"
        draw.text((ZERO_STARS + 10, middle), label, colour + SHADES - 1, face, anchor="lm")
    draw.line([(_x(mean), TOP - 8), (_x(mean), end)], INK, 3)
    # Translators: The member's mean rating, on a chart.
    usual = tr("usual {stars}", stars=tenths(mean))
    centre = min(_x(mean), WIDTH - 8 - face.getlength(usual) / 2)
    draw.text((centre, TOP - 14), usual, INK, face, anchor="ms")
    image.putpalette(_PALETTE)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _x(stars: float) -> float:
    return ZERO_STARS + PER_STAR * stars
