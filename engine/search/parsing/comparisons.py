"""Reads a wish for somewhere like a named place: "something like Zorro but better"."""

import re

from engine.language.frequency import is_everyday
from engine.search import query as q
from engine.search.parsing.phrases import Phrases, is_unknown
from engine.search.query import Clause

_OPENING = re.compile(
    r"(?:(?P<better>(?:better|nicer) (?:than|version of))"
    r"|(?:similar|alternatives?|comparable) to|reminds me of|(?P<like>like)) "
)
_BETTER = re.compile(r"(?:(?:but|only|just) )+(?:\w+ )?(?:better|good|nicer|tastier) |better ")
_BEFORE_LIKE = re.compile("(?:some|any)(?:thing|where|place)|more|kinda|just|stuff|things")
_STARTS = ("like", "better", "nicer", "similar", "alternative", "comparable", "reminds")
_LONGEST_NAME = 6


def read_likeness(phrases: Phrases, at: int) -> Clause | None:
    words = phrases.words
    if not words[at].startswith(_STARTS) or not (opening := _OPENING.match(_rest(words, at))):
        return None
    if opening["like"] and at and not _is_compared(phrases, at - 1):
        return None  # "I like Zorro", "would like"
    start = at + opening[0].count(" ")
    for end in range(min(len(words), start + _LONGEST_NAME), start, -1):
        if (row := _named(phrases, start, end)) is not None:
            better = _BETTER.match(_rest(words, end))
            end += better[0].count(" ") if better else 0
            return Clause(q.Like(row, bool(better or opening["better"])), at, end)
    return None


def _is_compared(phrases: Phrases, at: int) -> bool:
    """Whether the word before "like" is a food or a place to eat."""
    known = phrases.known(at)
    a_food = known and (isinstance(known.meaning, q.Food) or known.meaning == q.Filler(venue=True))
    return bool(a_food or _BEFORE_LIKE.fullmatch(phrases.words[at]))


def _named(phrases: Phrases, start: int, end: int) -> int | None:
    """The row of the best-known place whose name is these words, or starts with them."""
    words = phrases.words[start:end]
    unknown = [w for at, w in enumerate(words, start) if is_unknown(phrases.known(at))]
    if not unknown or not all(word.isalnum() for word in words):
        return None
    rare = not all(map(is_everyday, unknown))
    for match in phrases.scope.matches(words, fuzzy=rare and len(unknown) == len(words))[:1]:
        opens = match.name.removeprefix("the ").startswith(words[0][:3])
        if not match.fit.added and (match.fit.whole or (opens and (rare or len(words) > 1))):
            view = phrases.scope.asker.view
            return int(max(match.rows.tolist(), key=lambda row: view.place(row).review_count))
    return None


def _rest(words: list[str], at: int) -> str:
    return " ".join(words[at:]) + " "
