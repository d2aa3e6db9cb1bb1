"""The picture in `!recap`."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.views.fonts import fitted, font
from bot.views.wording import count
from engine.recommender.diary.recap import Recap, Standout

WIDTH, MARGIN, GAP = 1080, 56, 24
LISTED = 5
PAPER, PANEL, INK, FAINT, ORANGE = "#1e1f22", "#2b2d31", "#f2f3f5", "#a3a7ae", "#f28c28"
_TALLEST = 1500


def score(place: Standout) -> str:
    return f"{round(place.stars, 1):g} ★"


class _Poster:
    """Drawn from the top down; `y` is where the next part starts."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH, _TALLEST), PAPER)
        self.draw = ImageDraw.Draw(self.image)
        self.y = MARGIN

    def text(
        self,
        x: float,
        down: float,
        words: str,
        size: int,
        colour: str = INK,
        *,
        room: float = WIDTH - 2 * MARGIN,
        bold: bool = False,
        anchor: str = "la",
    ) -> None:
        face = font(size, bold)
        self.draw.text((x, self.y + down), fitted(words, face, room), colour, face, anchor=anchor)

    def panels(self, number: int, height: int) -> list[tuple[float, float]]:
        """Draw panels side by side, and return where each one's text starts, and its room."""
        width = (WIDTH - 2 * MARGIN - GAP * (number - 1)) / number
        lefts = [MARGIN + at * (width + GAP) for at in range(number)]
        for left in lefts:
            self.draw.rounded_rectangle((left, self.y, left + width, self.y + height), 20, PANEL)
        return [(left + GAP, width - 2 * GAP) for left in lefts]

    def totals(self, figures: Sequence[tuple[int, str]]) -> None:
        for (x, _), (number, noun) in zip(self.panels(len(figures), 150), figures, strict=True):
            figure, _, label = count(number, noun).partition(" ")
            self.text(x, 16, figure, 60 if number < 10_000 else 44, ORANGE, bold=True)
            self.text(x, 96, label, 28, FAINT)
        self.y += 150 + GAP

    def standouts(self, cards: Sequence[tuple[str, str, str]]) -> None:
        for (x, room), (label, name, line) in zip(self.panels(len(cards), 176), cards, strict=True):
            self.text(x, 22, label, 24, FAINT)
            self.text(x, 62, name, 30 if len(cards) > 1 else 36, room=room, bold=True)
            self.text(x, 118, line, 30, ORANGE, room=room)
        self.y += 176 + GAP

    def lists(self, places: Sequence[Standout], cuisines: Sequence[tuple[str, int]]) -> None:
        height = 80 + 62 * max(len(places), len(cuisines))
        (x, room), *beside = self.panels(2 if cuisines else 1, height)
        self.text(x, 22, "TOP PLACES", 24, FAINT)
        for at, place in enumerate(places):
            self.text(x, 70 + 62 * at, place.name, 28, room=room - 96)
            if place.ratings:
                self.text(x + room, 70 + 62 * at, score(place), 28, ORANGE, anchor="ra")
        for x, room in beside:
            self.text(x, 22, "CUISINES", 24, FAINT)
            for at, (name, visits) in enumerate(cuisines):
                top = 70 + 62 * at
                self.text(x, top, name, 28, room=room - 96)
                self.text(x + room, top, f"{visits:,}", 28, FAINT, anchor="ra")
                end = x + max(8, room * visits / cuisines[0][1])
                self.draw.rounded_rectangle(
                    (x, self.y + top + 38, end, self.y + top + 46), 4, ORANGE
                )
        self.y += height + GAP


def recap_poster(recap: Recap, whose: str) -> bytes:
    """A PNG. `whose` is the line above the period, such as "Ana ate out"."""
    poster = _Poster()
    poster.text(MARGIN, 0, whose, 34, FAINT)
    poster.text(MARGIN, 44, str(recap.period), 84, bold=True)
    poster.y += 170
    new, cuisines = recap.new_places, recap.cuisines
    totals = [(recap.visits, "visit"), (len(recap.places), "place"), (len(new), "new find")]
    poster.totals(totals + [(len(cuisines), "cuisine")] * bool(cuisines))
    cards = []
    if best := recap.best:
        voters = f" from {best.ratings:,} ratings" if best.ratings > 1 else ""
        cards.append(("BEST MEAL", best.name, score(best) + voters))
    if surprise := recap.surprise:
        line = f"{score(surprise)}, predicted {surprise.predicted:.1f}"
        cards.append(("BIGGEST SURPRISE", surprise.name, line))
    if cards:
        poster.standouts(cards)
    poster.lists(sorted(recap.places[:LISTED], key=lambda place: -place.stars), cuisines[:LISTED])
    if 0 < len(new) < len(recap.places):
        ((x, room),) = poster.panels(1, 124)
        poster.text(x, 22, "NEW FINDS", 24, FAINT)
        poster.text(x, 64, " · ".join(new[:LISTED]), 28, room=room)
        poster.y += 124 + GAP
    poster.text(WIDTH - MARGIN, 0, "Forkcast", 28, ORANGE, bold=True, anchor="ra")
    png = io.BytesIO()
    poster.image.crop((0, 0, WIDTH, poster.y + 72)).save(png, "PNG", compress_level=2)
    return png.getvalue()
