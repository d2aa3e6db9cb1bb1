"""Reads the idioms that refuse a town or a place: "stay out of Ashford", "Zorro is too far"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

from engine.language.frequency import is_chat, is_everyday
from engine.language.lexicon import EMPTY_WORDS, expanded, table, word_set
from engine.reading.phrases import Phrases
from engine.search import query as q
from engine.search.query import Clause

_LONGEST_NAME = 5


@cache
def _patterns() -> list[tuple[re.Pattern[str], ...]]:
    """For each idiom, what stands before the town or place and what stands after it."""
    return [
        tuple(
            re.compile(f"(?<![^ ]){expanded([side.strip()])} " if side else "")
            for side in entry.split("X")
        )
        for entry in table("words")["shunning"]
    ]


@cache
def _any_idiom() -> re.Pattern[str]:
    return re.compile("|".join(after.pattern or before.pattern for before, after in _patterns()))


def mark_aversions(phrases: Phrases, clauses: list[Clause]) -> list[Clause]:
    """The clauses, with each such idiom in place of those that its words had made."""
    for first, last in pairwise([0, *sorted(phrases.pauses), len(phrases.words)]):
        if idiom := next(_idioms(phrases, first, last), None):
            start, end = idiom[0].start, idiom[-1].end
            kept = [clause for clause in clauses if clause.end <= start or clause.start >= end]
            clauses = sorted([*kept, *idiom], key=lambda clause: clause.start)
    return clauses


def _idioms(phrases: Phrases, first: int, last: int) -> Iterator[list[Clause]]:
    """The clauses of each idiom in one sentence."""
    words = phrases.words[first:last]
    sentence = "".join(f"{word} " for word in words)
    if not _any_idiom().search(sentence):
        return
    offsets = dict(enumerate(accumulate((len(word) + 1 for word in words), initial=0), first))
    word_at = {offset: at for at, offset in offsets.items()}
    for before, after in _patterns():
        if not after.search(sentence):
            continue
        for lead in filter(lambda found: found.end() in word_at, before.finditer(sentence)):
            start = word_at[lead.end()]
            for refused in _lists(phrases, start, last):
                if tail := after.match(sentence, offsets[refused[-1].end]):
                    sides = (word_at[lead.start()], start), (refused[-1].end, word_at[tail.end()])
                    cues = [_clause(phrases, q.Negation(spoken=True), *side) for side in sides]
                    yield [c for c in (cues[0], *refused, cues[1]) if c.text]


def _lists(phrases: Phrases, start: int, last: int) -> Iterator[list[Clause]]:
    """The runs of towns or places that start at a word, the longest first."""
    for end in range(min(last, start + _LONGEST_NAME), start, -1):
        if meaning := _town_or_place(phrases, start, end):
            refused = _clause(phrases, meaning, start, end)
            refused.negated = True
            if end < last and phrases.words[end] in word_set("listing"):
                join = _clause(phrases, q.Filler(), end, end + 1)
                yield from ([refused, join, *more] for more in _lists(phrases, end + 1, last))
            yield [refused]


def _town_or_place(phrases: Phrases, start: int, end: int) -> q.Inside | q.Downtown | q.Word | None:
    words, known = phrases.words[start:end], phrases.known(start)
    if known and known.end == end and isinstance(known.meaning, q.Inside | q.Downtown):
        return known.meaning
    if (known and known.end >= end) or words[-1] in EMPTY_WORDS or all(map(is_chat, words)):
        return None
    in_part = not all(map(is_everyday, words))
    matches = phrases.scope.matches(words, fuzzy=False)
    return q.Word() if any(m.fit.whole or (in_part and not m.fit.added) for m in matches) else None


def _clause(phrases: Phrases, meaning: q.Meaning, start: int, end: int) -> Clause:
    return Clause(meaning, start, end, text=" ".join(phrases.words[start:end]))
