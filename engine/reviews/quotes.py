"""Choosing a sentence that is typical of a place and agrees with its rating."""

import re
from functools import reduce
from operator import or_

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.text import fold
from engine.reviews import word_kinds as kind
from engine.reviews.term_counts import TermCounts, best_of_each, changes
from engine.reviews.tokeniser import Tokens

LIKED_FROM, DISLIKED_TO = 3.5, 2.5
"""Averages. A place between the two is quoted from a middling review."""
_SHORTEST, _LONGEST = 25, 150
_SHORTLIST = 8
_DESCRIPTION_WORDS = 6
_UNFIT = re.compile(
    r"http|www|[\"()$@#*<>?_=|~\[\]\\]|[A-Z]{4}|[a-z][A-Z]|\.\w|\d{3}|\b(?:Mr|Mrs|St|Dr)\."
    r"|\b(?:so.so|far from|last night)\b|[:;]-?[DPp]\b"
)
_ENDING = re.compile(rb"'?[!?.]?")


def choose_quotes(
    tokens: Tokens,
    counts: TermCounts,
    dish_merit: Floats,
    place_of_text: Ints,
    stars: Floats,
    averages: Floats,
) -> dict[int, str]:
    """A sentence for each place that has a fit one. `stars` and `averages` are by text, or NaN.

    The best sentence names the place's main dish, says what was thought of it, and uses words that
    many of the place's other reviews use.
    """
    first = np.flatnonzero(changes(tokens.sentence))
    if not len(first):
        return {}
    sentence, text = tokens.sentence[first], tokens.text[first]
    place, words = place_of_text[text], np.diff(first, append=len(tokens.stem))
    start, end = tokens.sentence_start[sentence], tokens.sentence_end[sentence]
    kinds, given = tokens.sentence_kinds[sentence], stars[text]
    fit = (end - start >= _SHORTEST) & (end - start <= _LONGEST) & (words >= 3)
    fit &= _agrees(kinds, given, averages[text]) & (kinds & kind.UNQUOTABLE == 0)
    fit &= tokens.sentence_opening[sentence] & kind.DEPENDENT == 0
    advises = tokens.sentence_opening[sentence] & kind.URGING > 0
    # A place's only text may be its source's description, which holds no opinion.
    alone = (changes(place_of_text) & np.roll(changes(place_of_text), -1))[text]
    describes = alone & np.isnan(given) & (words >= _DESCRIPTION_WORDS)
    fit &= (kinds & (kind.PRAISE | kind.COMPLAINT) > 0) | advises | describes

    typical = np.add.reduceat(np.log1p(counts.of_word, dtype=np.float32), first) / words
    liked = ~(averages[text] <= DISLIKED_TO)
    merit = _of_best(typical, place) * 2 + np.minimum(words, 7) / 7
    merit += liked * _of_best(np.sqrt(np.maximum.reduceat(dish_merit, first)), place)
    merit += kinds & np.where(liked, kind.PRAISE, kind.COMPLAINT) > 0
    merit -= np.nan_to_num(np.abs(given - averages[text])) / 4

    quotes: dict[int, str] = {}
    best = np.flatnonzero(fit)
    best = best[best_of_each(place[best], merit[best], _SHORTLIST)]
    for row, a, b in zip(*(each[best].tolist() for each in (place, start, end)), strict=True):
        if row not in quotes and (line := fit_line(tokens, a, b)):
            quotes[row] = line
    return quotes


def fit_line(tokens: Tokens, start: int, end: int) -> str:
    """A sentence as it is quoted; empty if it has links, shouting or other marks that are unfit."""
    ending = _ENDING.match(tokens.content, end)
    line = " ".join(tokens.content[start : ending.end() if ending else end].decode().split())
    return "" if _UNFIT.search(line) else line[0].upper() + line[1:]


def is_quotable(line: str, average: float | None) -> bool:
    """Whether a line opens with an opinion or a food, and agrees with a place's average."""
    kinds = _kinds_in(line)
    praises, negates = bool(kinds & kind.PRAISE), bool(kinds & kind.NEGATOR)
    if kinds & kind.UNQUOTABLE or "?" in line:
        return False
    if average is not None and average <= DISLIKED_TO:
        return negates if praises else bool(kinds & kind.COMPLAINT)
    telling = _kinds_in(re.split(r"[.!] ", line)[0]) & (kind.PRAISE | kind.FOOD | kind.URGING)
    return bool(telling) and not negates and not kinds & kind.COMPLAINT


def _kinds_in(text: str) -> int:
    return reduce(or_, map(kind.kinds_of, fold(text).split()), 0)


def _agrees(kinds: Ints, stars: Floats, average: Floats) -> Bools:
    """Unknown stars agree with anything, and a place with no average counts as liked."""
    praises, complains = kinds & kind.PRAISE > 0, kinds & kind.COMPLAINT > 0
    doubts = kinds & (kind.NEGATOR | kind.CONJUNCTION) > 0
    for_liked = ~complains & ~doubts & ~(stars < LIKED_FROM)
    for_middling = ~complains & ~(np.abs(stars - 3) > 1) & ~(doubts & ~praises)
    for_disliked = ~praises & ~(stars > 3) & ~(complains & (kinds & kind.NEGATOR > 0))
    middling = np.where(average < LIKED_FROM, for_middling, for_liked)
    return np.where(average <= DISLIKED_TO, for_disliked, middling)


def _of_best(values: Floats, place: Ints) -> Floats:
    """Each value as a share of the highest of its place. Places are in order."""
    opens = changes(place)
    highest: Floats = np.maximum.reduceat(values, np.flatnonzero(opens))
    return np.asarray(values / highest.clip(1e-9)[np.cumsum(opens) - 1])
