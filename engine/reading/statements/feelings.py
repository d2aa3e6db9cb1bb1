"""The stars that words of feeling suggest: five for "loved it", two for "wasn't great"."""

from collections.abc import Sequence

from engine.language.lexicon import meanings, pattern, word_set
from engine.reading.tokens import Line

_LONGEST_FEELING = 3
_NEGATION_REACH = 4


def felt_stars(line: Line) -> int | None:
    """None if the line has no such words."""
    words, felt, at = [*line.words, *line.pictures], [], 0
    while at < len(words):
        for length in range(_LONGEST_FEELING, 0, -1):
            phrase = " ".join(words[at : at + length])
            if stars := meanings("feelings").get(phrase) or meanings("opinions").get(phrase):
                start = max(0, at - _NEGATION_REACH, *(p for p in line.pauses if p <= at))
                if at or phrase not in word_set("mere_opening"):
                    felt.append(_modified(int(stars), words[start:at]))
                break
        at += length
    return round(sum(felt) / len(felt) + 0.01 * (felt[-1] - 3)) if felt else None


def denies(words: Sequence[str]) -> bool:
    return bool(pattern("negative").search(pattern("no_denial").sub("", " ".join(words))))


def _modified(stars: int, before: Sequence[str]) -> int:
    if denies(before):
        return 3 if stars in (1, 2, 5) else 2
    if before and before[-1] in word_set("softening") and stars in (1, 5):
        return stars + (1 if stars == 1 else -1)
    if before and before[-1] in word_set("strengthening") and stars in (2, 4):
        return stars + (-1 if stars == 2 else 1)
    return stars
