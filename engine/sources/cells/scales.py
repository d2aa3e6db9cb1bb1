"""Scores, and the scale of a column of them."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from engine.core.scores import parse_score, trailing_score
from engine.language.translation import mark
from engine.sources.cells.values import is_missing, parse_number, plain, unreadable

_UNRATED = re.compile(r"new|unrated|no rating|not (yet )?rated( yet)?|☆+")
_STAR_ROW = re.compile(r"((?:[⭐★🌟*]\ufe0f? ?){0,10})(1⁄2|1/2|[⯨⯪])?[☆ ]*")
_TRIMMINGS = re.compile(r" ?\([\d,.]+k?( \w+)?\)$| bubbles$|^rated ")
_RANGE = re.compile(r"(?<![\d.])([01]) ?(?:-|to|\.\.|_) ?(\d{1,3})\b")
_TOP = re.compile(r"(?:/|out[ _]?of[ _]?|\bmax |^|\()\s*(\d{1,3})\s*(?:\)|$)")
_LONGEST = 48
_TYPOS = 0.05
"""Up to this share of a column may lie off its scale."""
_SAYS_STARS = re.compile(r"[⭐★🌟]|/ ?5$|\b(stars?|sterren|estrelas)\b")
_PLAINLY_STARS = 20
"""Nobody gives this many marks out of ten without one above 5."""


@dataclass(frozen=True, slots=True)
class Scale:
    """The lowest and highest score. Where the lowest is 1, a 0 means unrated."""

    low: int
    top: int

    def __str__(self) -> str:
        return f"{self.low}-{self.top}"

    def stars(self, amount: float) -> float | None:
        """A score in proportion on a scale of 5, 10, 20 or 100. Any other is stretched to 1-5."""
        if amount < 0 or (amount == 0 and self.low):
            return None
        if self.top % 5 == 0:
            return parse_score(f"{max(1, amount * 10 / self.top):.4f}/10")
        return 1 + 4 * max(0, amount - self.low) / (self.top - self.low)


STARS, TEN, HUNDRED = Scale(1, 5), Scale(1, 10), Scale(1, 100)


def parse_scale(text: str) -> Scale | None:
    """The scale that a heading or an option states: "0-2", "10", "Score (out of 10)"."""
    text = plain(text)
    if found := _RANGE.search(text):
        low, top = int(found[1]), int(found[2])
    elif found := _TOP.search(text):
        low, top = 1, int(found[1])
    else:
        return HUNDRED if "%" in text else None
    return Scale(low, top) if low < top <= 100 else None


def parse_stars(cell: str) -> float | None:
    """Exactly 1 to 5 stars, from "4", "4,5", "4 stars", "9/10" or "★★★½"."""
    score = read_score(cell)
    if score and not 1 <= score[0] <= (score[1] or STARS).top:
        raise unreadable(cell, mark('"{cell}" is not 1 to 5 stars'))
    return to_stars(cell, STARS)


def to_stars(cell: str, scale: Scale) -> float | None:
    """1 to 5 stars for a cell in a column of this scale. None for unrated, such as -1."""
    if (score := read_score(cell)) is None:
        return None
    amount, scale = score[0], score[1] or scale
    if amount > scale.top or amount < -1:
        raise unreadable(
            cell, mark('"{cell}" is not a score from {low} to {top}'), low=scale.low, top=scale.top
        )
    return scale.stars(amount)


def read_score(cell: str) -> tuple[float, Scale | None] | None:
    """The amount in a cell, and its scale if the cell states one, as "9/10" and "★★" do."""
    return _read_score(cell[:_LONGEST])  # Cut first, so that the cache stays small.


@lru_cache(maxsize=1 << 10)
def _read_score(cell: str) -> tuple[float, Scale | None] | None:
    text = _TRIMMINGS.sub("", plain(cell))
    if is_missing(text) or _UNRATED.fullmatch(text):
        return None
    if (row := _STAR_ROW.fullmatch(text)) and (row[1] or "⁄" in text):
        return len(re.sub("[\ufe0f ]", "", row[1])) + (0.5 if row[2] else 0), STARS
    with suppress(ValueError):
        if (amount := parse_number(text.removesuffix("%"))) is not None:
            return amount, HUNDRED if text.endswith("%") else None
    text = re.sub(r"(?: stars?)? (?:out )?of ", "/", text.replace("1⁄2", "½"))
    score = trailing_score(text)
    if score is None or score.before or not 2 <= score.scale <= 100:
        raise unreadable(cell, mark('"{cell}" is not a score'))
    # "8 stars" may well be out of ten, so only a stated top settles the scale.
    return score.amount, Scale(1, score.scale) if "/" in text else None


def personal_scales(heading: str, cells: Mapping[str, int]) -> tuple[Scale, ...]:
    """The scales that one person's scores may be on. A few low ones may well be out of ten."""
    if stated := parse_scale(heading):
        return (stated,)
    scales, bare = possible_scales(cells), 0
    if scales != (STARS,) or any(
        _SAYS_STARS.search(plain(t[:_LONGEST])) for t in (heading, *cells)
    ):
        return scales
    for cell, count in cells.items():
        with suppress(ValueError):
            bare += count * bool((score := read_score(cell)) and not score[1])
    return (STARS, TEN) if 0 < bare < _PLAINLY_STARS else scales


def possible_scales(cells: Mapping[str, int], averages: bool = False) -> tuple[Scale, ...]:
    """The scales that a column may be on, given how often each cell occurs. One if it is plain.

    In a column of `averages`, 0 is a place that nobody has rated.
    """
    amounts: Counter[float] = Counter()
    stated: Counter[Scale] = Counter()
    for cell, count in cells.items():
        with suppress(ValueError):
            if (score := read_score(cell)) and score[1]:
                stated[score[1]] += count
            elif score and score[0] >= 0:
                amounts[score[0]] += count
    zeros = amounts.pop(0, 0)
    total = amounts.total()

    def share(above: float, up_to: float) -> float:
        return sum(n for amount, n in amounts.items() if above < amount <= up_to) / total

    if not total:
        return (STARS,)
    if share(10, 100) >= 0.5:
        lower = next((top for top in (20, 30) if not share(top, 100)), 50)
        return (HUNDRED,) if share(50, 100) >= 0.5 else (Scale(1, lower), HUNDRED)
    if share(5, 10) > _TYPOS:
        many = share(5, 10) >= 0.25 and share(5, 10) * total > 1.5
        return (TEN,) if many and share(7, 10) else (TEN, STARS)
    if stated[TEN] > total:
        return TEN, STARS
    top = max((amount for amount in amounts if amount <= 5), default=5)
    if top <= 1 and min(amounts) < 1:
        return Scale(0, 1), STARS
    from_zero = bool(zeros) and not averages
    if top <= 3 and (from_zero or total >= (4 if top <= 2 else 20)):
        top = -int(-top // 1)
        return Scale(0 if from_zero or top < 3 else 1, top), STARS
    return (STARS,)
