"""Reading a score: 4, 4.5, 4/5, 9/10, "four stars" or a row of stars."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.core.errors import ForkcastError
from engine.language.lexicon import expanded, table
from engine.language.translation import tr

_SCORE = re.compile(expanded(table("words")["typed_score"]), re.IGNORECASE)
_NUMBERS = {word: number for number, word in enumerate(table("words")["score_word"])}
_STARS = "⭐★🌟"
_LONGEST = 40


@dataclass(frozen=True, slots=True)
class Score:
    """What looks like a score. It may yet be part of a name, an hour or a count."""

    before: str
    text: str
    amount: float
    scale: int
    unmistakable: bool
    """No name ends this way."""
    marked: bool
    """It has a scale or stars. A lone star, or an asterisk, is too often something else."""
    span: tuple[int, int]

    @property
    def valid(self) -> bool:
        return self.scale in (5, 10) and 1 <= self.amount <= self.scale

    def stars(self) -> float:
        """The score from 1 to 5. One that is out of range raises ForkcastError."""
        if not self.valid:
            raise ForkcastError(
                tr(
                    "{text} is not a score. Give 1 to 5 stars, such as 4, 4.5 or 9/10.",
                    text=self.text[:_LONGEST],
                )
            )
        return max(1.0, self.amount * 5 / self.scale)


def find_scores(text: str) -> Iterator[Score]:
    for found in _SCORE.finditer(text):
        row = sum(sign in _STARS for sign in found["row"] or "")
        amount = row or _number(found["amount"])
        scale = _number(found["scale"] or "5")
        if amount is not None and scale is not None:
            yield Score(
                before=text[: found.start()].rstrip(f" ,:=(-–—{_STARS}"),
                text=found[0].strip(),
                amount=amount + 0.5 * bool(found["half"]),
                scale=int(min(scale, 1000)),
                unmistakable=bool(row) or found["scale"] in ("5", "10"),
                marked=bool(row > 1 or found["scale"] or found["stars"]),
                span=found.span(),
            )


def _number(text: str) -> float | None:
    if text.isalpha():  # A dotless i matches "five" too.
        return _NUMBERS.get(text.casefold())
    return float(text.replace(",", ".").replace("−", "-"))


def trailing_score(line: str) -> Score | None:
    """The score that ends a line. A number in words counts only with its stars or scale."""
    line = " ".join(line.split()).rstrip(".!) ")
    for score in find_scores(line):
        if score.span[1] == len(line) and (score.marked or not score.text[0].isalpha()):
            return score
    return None


def parse_score(text: str) -> float | None:
    """Stars from 1 to 5, or None if the text is no score. Out of range raises ForkcastError."""
    score = trailing_score(text)
    return score.stars() if score and not score.before else None
