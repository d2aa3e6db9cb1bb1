"""The picture in `!recap`."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from bot.views.diary import score
from bot.views.fonts import fitted, font
from bot.views.wording import tenths
from engine.language.translation import number, term, tr, trn
from engine.recommender.diary.recap import Recap, Standout

WIDTH, MARGIN, GAP = 1080, 56, 24
LISTED = 5
PAPER, PANEL, INK, FAINT, ORANGE = "#1e1f22", "#2b2d31", "#f2f3f5", "#a3a7ae", "#f28c28"
_TALLEST, _SMALLEST = 1500, 16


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

    def label(self, x: float, down: float, words: str, size: int, colour: str, room: float) -> None:
        """Words of our own, which shrink where a translation is too long for their room."""
        while size > _SMALLEST and font(size).getlength(words) > room:
            size -= 2
        self.text(x, down, words, size, colour, room=room)

    def panels(self, number: int, height: int) -> list[tuple[float, float]]:
        """Draw panels side by side, and return where each one's text starts, and its room."""
        width = (WIDTH - 2 * MARGIN - GAP * (number - 1)) / number
        lefts = [MARGIN + at * (width + GAP) for at in range(number)]
        for left in lefts:
            self.draw.rounded_rectangle((left, self.y, left + width, self.y + height), 20, PANEL)
        return [(left + GAP, width - 2 * GAP) for left in lefts]

    def totals(self, figures: Sequence[tuple[int, str]]) -> None:
        for (x, room), (count, label) in zip(self.panels(len(figures), 150), figures, strict=True):
            self.text(x, 16, number(count), 60 if count < 10_000 else 44, ORANGE, bold=True)
            self.label(x, 96, label, 28, FAINT, room)
        self.y += 150 + GAP

    def standouts(self, cards: Sequence[tuple[str, str, str]]) -> None:
        for (x, room), (label, name, line) in zip(self.panels(len(cards), 176), cards, strict=True):
            self.label(x, 22, label, 24, FAINT, room)
            self.text(x, 62, name, 30 if len(cards) > 1 else 36, room=room, bold=True)
            self.label(x, 118, line, 30, ORANGE, room)
        self.y += 176 + GAP

    def lists(self, places: Sequence[Standout], cuisines: Sequence[tuple[str, int]]) -> None:
        height = 80 + 62 * max(len(places), len(cuisines))
        (x, room), *beside = self.panels(2 if cuisines else 1, height)
        self.label(x, 22, tr("TOP PLACES"), 24, FAINT, room)
        for at, place in enumerate(places):
            self.text(x, 70 + 62 * at, place.name, 28, room=room - 96)
            if place.ratings:
                self.text(x + room, 70 + 62 * at, score(place), 28, ORANGE, anchor="ra")
        for x, room in beside:
            self.label(x, 22, tr("CUISINES"), 24, FAINT, room)
            for at, (name, visits) in enumerate(cuisines):
                top = 70 + 62 * at
                self.text(x, top, term(name), 28, room=room - 96)
                self.text(x + room, top, number(visits), 28, FAINT, anchor="ra")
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
    visits, places = recap.visits, len(recap.places)
    totals = [
        # Translators: Under a figure on a poster, like the next three. At most 14 letters.
        (visits, trn("visit", "visits", visits)),
        (places, trn("place", "places", places)),
        (len(new), trn("new find", "new finds", len(new))),
        (len(cuisines), trn("cuisine", "cuisines", len(cuisines))),
    ]
    poster.totals(totals if cuisines else totals[:-1])
    cards = []
    if best := recap.best:
        line = score(best)
        if best.ratings > 1:
            line = tr("{stars} from {count} ratings", stars=line, count=number(best.ratings))
        cards.append((tr("BEST MEAL"), best.name, line))
    if surprise := recap.surprise:
        line = tr(
            "{stars}, predicted {predicted}",
            stars=score(surprise),
            predicted=tenths(surprise.predicted or 0),
        )
        cards.append((tr("BIGGEST SURPRISE"), surprise.name, line))
    if cards:
        poster.standouts(cards)
    poster.lists(sorted(recap.places[:LISTED], key=lambda place: -place.stars), cuisines[:LISTED])
    if 0 < len(new) < len(recap.places):
        ((x, room),) = poster.panels(1, 124)
        poster.label(x, 22, tr("NEW FINDS"), 24, FAINT, room)
        poster.text(x, 64, " · ".join(new[:LISTED]), 28, room=room)
        poster.y += 124 + GAP
    poster.text(WIDTH - MARGIN, 0, "Forkcast", 28, ORANGE, bold=True, anchor="ra")
    png = io.BytesIO()
    poster.image.crop((0, 0, WIDTH, poster.y + 72)).save(png, "PNG", compress_level=2)
    return png.getvalue()
