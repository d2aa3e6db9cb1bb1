"""A statement, and what every reader of one must decide: its place and its day."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, TypeAlias

from engine.core.catalogue import View
from engine.core.errors import ForkcastError
from engine.core.members import FIRST_YEAR
from engine.core.text import fold
from engine.language.lexicon import meanings, word_set
from engine.language.translation import tr
from engine.reading.statements.endings import Ending
from engine.reading.tokens import STARS, Line
from engine.search.index import Scope
from engine.search.names.lookup import ID
from engine.search.results import Named

Kind: TypeAlias = Literal[
    "visit", "rating", "note", "save", "chain", "hide", "unhide", "answer", "correction", "addition"
]
"""A "chain" rates every branch. An "answer" is like a "correction" with no word of regret.

An "addition" names one more place for what was just offered or stored."""


@dataclass(frozen=True, slots=True)
class NextMeal:
    """What to eat next, asked after some statements."""

    text: str
    """The words of a search. Empty if it names no wish."""
    similar: bool


@dataclass(frozen=True, slots=True)
class Statement:
    kind: Kind
    place: Named
    """If it is not certain, the member must pick before anything is stored."""
    stars: float | None = None
    day: date | None = None
    note: str = ""
    felt: int | None = None
    """The stars that its words of feeling suggest."""
    unused: str = ""
    """Words after it that say nothing which can be stored."""
    request: NextMeal | None = None


def chain_of(view: View, named: Named) -> int | None:
    """If a name stands for the branches of one chain, the first of them under its usual name."""
    places = {row: view.place(row) for row in named.rows[: named.tied]}
    for (chain, name), _ in Counter((p.chain, p.name) for p in places.values()).most_common(1):
        if chain and 2 * sum(p.chain == chain for p in places.values()) > max(2, len(places)):
            return next(r for r, p in places.items() if (p.chain, p.name) == (chain, name))
    return None


def is_a_name(scope: Scope, words: Sequence[str]) -> bool:
    """Whether the words are a whole name, or all in one and not mere talk."""
    if words[0].startswith(ID):
        return scope.asker.view.row_of(" ".join(words)[len(ID) :]) is not None
    if STARS in words:
        return False
    matches = scope.matches(fold(" ".join(words)).split(), fuzzy=False)
    return any(match.fit.exact or not (is_talk(words) or match.fit.added) for match in matches)


def is_talk(words: Sequence[str]) -> bool:
    return all(word in word_set("function") or word in meanings("opinions") for word in words)


def day_of(line: Line, ending: Ending, today: date) -> date | None:
    if ending.timing is None:
        return None
    said, when = line.as_typed(ending.timing_at, ending.timing.end), ending.timing.when
    if when is None:
        raise ForkcastError(
            # Translators: The examples must be words that the bot reads.
            tr(
                "Which day was “{text}”? Nothing was saved. Send it again with a day such as "
                "yesterday, friday or 3 jan 2024.",
                text=said,
            )
        )
    day = when.day or today
    if day > today:
        raise ForkcastError(tr("“{text}” is still to come, so nothing was saved.", text=said))
    if day.year < FIRST_YEAR:
        raise ForkcastError(
            tr("“{text}” is before {year}, so nothing was saved.", text=said, year=FIRST_YEAR)
        )
    return day
