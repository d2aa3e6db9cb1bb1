"""Reading the score in a rating: 4, 4.5, 4/5, 9/10, "four stars" or a row of stars."""

import re
from dataclasses import dataclass

from engine.core.errors import ForkcastError

_WORDS = {"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_STAR = "⭐★🌟"
_SCORE = re.compile(
    rf"""(?:
        (?P<row>(?:[{_STAR}]\ufe0f?\ ?)+)☆*
      | (?<![^\s:=(])(?<!out\ of\ )
        (?P<number>[-−]?\d+(?:[.,]\d+)?|(?:{"|".join(_WORDS)})(?=\ star))(?P<half>\ ?½)?
        (?:\ ?(?:/|out\ of)\ ?(?P<scale>\d+))?
        (?:\ ?(?:stars?|[*{_STAR}]\ufe0f?))?
    )[.!)]*$""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST = 40


@dataclass(frozen=True, slots=True)
class Score:
    """What looks like a score at the end of a line. It may yet be the end of a name."""

    before: str
    text: str
    amount: float
    scale: int
    unmistakable: bool
    """No name ends this way."""

    def stars(self) -> float:
        """The score from 1 to 5. One that is out of range raises ForkcastError."""
        if self.scale not in (5, 10) or not 1 <= self.amount <= self.scale:
            raise ForkcastError(
                f"{self.text} is not a score. Give 1 to 5 stars, such as 4, 4.5 or 9/10."
            )
        return max(1.0, self.amount * 5 / self.scale)


def trailing_score(line: str) -> Score | None:
    line = " ".join(line.split())
    found = _SCORE.search(line, max(0, len(line) - _LONGEST))
    if not found:
        return None
    if found["row"]:
        amount = float(sum(sign in _STAR for sign in found["row"]))
    else:
        number = found["number"].casefold().replace(",", ".").replace("−", "-")
        if number.isalpha() and number not in _WORDS:  # A dotless i matches "five" too.
            return None
        amount = float(_WORDS.get(number, number)) + (0.5 if found["half"] else 0)
    return Score(
        before=line[: found.start()].rstrip(f" ,:=(-–—{_STAR}"),
        text=found[0].rstrip(".!) "),
        amount=amount,
        scale=int(found["scale"] or 5),
        unmistakable=bool(found["row"]) or found["scale"] in ("5", "10"),
    )


def parse_score(text: str) -> float | None:
    """Stars from 1 to 5, or None if the text is no score. Out of range raises ForkcastError."""
    score = trailing_score(text)
    return score.stars() if score and not score.before else None
