"""Reads a wish for somewhere like a named place: "something like Zorro but better"."""

from engine.language.frequency import is_everyday
from engine.reading.phrases import Phrases, is_unknown
from engine.search import query as q
from engine.search.name_fit import core_words
from engine.search.query import Clause

_LONGEST_NAME = 6


def read_likeness(phrases: Phrases, at: int) -> Clause | None:
    line = phrases.line
    if not (opening := line.match("likeness", at)):
        return None
    if opening["like"] and at and not _is_compared(phrases, at - 1):
        return None  # "I like Zorro", "would like"
    start = line.end_of(opening)
    for end in range(min(len(line), start + _LONGEST_NAME), start, -1):
        if place_id := _named(phrases, start, end):
            after = line.past("but_better", end)
            return Clause(q.Like(place_id, bool(after > end or opening["better"])), at, after)
    return None


def _is_compared(phrases: Phrases, at: int) -> bool:
    """Whether the word before "like" is a food or a place to eat."""
    known = phrases.known(at)
    a_food = known and (isinstance(known.meaning, q.Food) or known.meaning == q.Filler(venue=True))
    return bool(a_food or phrases.line.match("before_like", at))


def _named(phrases: Phrases, start: int, end: int) -> str | None:
    """The id of the best-known place whose name is these words, or starts with them."""
    if (given := phrases.given.get(start)) and isinstance(given.meaning, q.Listed):
        return given.meaning.place_id if given.end == end else None
    words = phrases.words[start:end]
    unknown = [w for at, w in enumerate(words, start) if is_unknown(phrases.known(at))]
    if not unknown or not all(word.isalnum() for word in words):
        return None
    rare = not all(map(is_everyday, unknown))
    for match in phrases.scope.matches(words, fuzzy=rare and len(unknown) == len(words))[:1]:
        opens = core_words(match.name.split())[0].startswith(words[0][:3])
        if not match.fit.added and (match.fit.whole or (opens and (rare or len(words) > 1))):
            places = map(phrases.scope.asker.view.place, match.rows.tolist())
            return max(places, key=lambda place: place.review_count).id
    return None
