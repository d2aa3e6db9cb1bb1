"""Finding the names of dishes in some places' texts, and weighing them once all are read.

A name is a run of words between plain ones, such as "turtle soup" in "the famous turtle soup was
great", or two runs joined by "and". It is a dish if it ends in a food or is said to be ordered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.reviews import word_kinds as kind
from engine.reviews.term_counts import TermCounts, best_of_each, changes, sort_with
from engine.reviews.tokeniser import MIX, Tokens
from engine.store.text_search import Counted
from engine.store.text_terms import TERM_BITS

_MOST_WORDS = 4
_CANDIDATES = 16
_LEAST_TEXTS = 2
_FEW_TEXTS = 100
"""At a place with no more, a dish that only one text recommends is kept too."""
_ORDERED_SHARE = 0.2
"""Of its mentions, those like "ordered the…" that show an unknown word to be a dish."""
_JOINED_SHARE = 0.35
"""Of the mentions of its rarer half, those that make "shrimp and grits" one dish."""
_INGREDIENT_ALONE, _SEVERAL_WORDS = 0.25, 1.6
"""Weights: "chicken" says less of what to order than "gumbo", and "jerk chicken" says more."""


@dataclass(frozen=True, slots=True)
class FoundDishes:
    """Parallel arrays, by place."""

    place: Ints
    code: Ints
    """Equal for the same dish at any place."""
    named: Ints
    """The texts that call it exactly this."""
    texts: Ints
    """The texts that mention it, perhaps within a longer name."""
    merit: Floats
    names: bytes
    """A line for each."""


def find_dishes(
    tokens: Tokens, counts: TermCounts, place_of_text: Ints, panned: Bools
) -> tuple[FoundDishes, Floats]:
    """Each place's likeliest dishes, and for each token the merit of the dish that it ends."""
    first, last, vouched = _names(tokens, counts, panned, place_of_text)
    code, text = _sum_of_hashes(tokens.stem, first, last), tokens.text[first]
    place = place_of_text[text]
    keys, order = sort_with(_short((code + place) * MIX), np.arange(len(code)))
    first, last, code, text, place = (each[order] for each in (first, last, code, text, place))
    opens = changes(keys)
    dish = np.cumsum(opens) - 1
    named = np.bincount(dish, opens | changes(text))
    ordered = np.bincount(dish, tokens.ordered[first])
    food = np.bincount(dish, tokens.kinds[last] & kind.FOOD > 0) > named / 2
    learnt = ordered >= np.maximum(_LEAST_TEXTS + 1, _ORDERED_SHARE * named)
    kept = np.flatnonzero(((named >= _LEAST_TEXTS) & (food | learnt))[dish] | vouched[order])

    # One mention in the usual spelling stands for each dish.
    spelling = _sum_of_hashes(tokens.spelling, first[kept], last[kept])
    spelling += tokens.end[last[kept]] - tokens.start[first[kept]] + dish[kept] * 64
    _, example, uses = np.unique(spelling, return_index=True, return_counts=True)
    usual = kept[example[best_of_each(dish[kept[example]], uses)]]
    begin, end, times = first[usual], last[usual], named[dish[usual]]
    texts, whole = _mentions(tokens, counts, begin, end)
    alone = np.where(tokens.kinds[end] & kind.INGREDIENT, _INGREDIENT_ALONE, 1)
    alone *= tokens.kinds[end] & kind.ENDING == 0
    merit = times * np.where(end > begin, _SEVERAL_WORDS, alone) * whole

    of_dish, of_token = np.zeros(len(named)), np.zeros(len(tokens.stem))
    of_dish[dish[usual]] = merit
    np.maximum.at(of_token, last[kept], of_dish[dish[kept]])
    best = best_of_each(place[usual], merit, _CANDIDATES)
    best = best[merit[best] > 0]
    spans = zip(tokens.start[begin[best]].tolist(), tokens.end[end[best]].tolist(), strict=True)
    found = FoundDishes(
        place[usual[best]],
        code[usual[best]],
        times[best].astype(np.int32),
        np.maximum(texts, times)[best].astype(np.int32),
        merit[best].astype(np.float32),
        b"".join([tokens.content[a:b] + b"\n" for a, b in spans]),
    )
    return found, of_token


def weigh_dishes(
    parts: Sequence[FoundDishes], amounts: Ints
) -> Iterator[tuple[int, list[Counted]]]:
    """Each place's dishes, by how often they come up and how much more often than elsewhere."""
    codes, which = np.unique(np.concatenate([part.code for part in parts]), return_inverse=True)
    rates = np.bincount(which, np.concatenate([part.named for part in parts])) / max(
        amounts.sum(), 1
    )
    for part in parts:
        expected = rates[codes.searchsorted(part.code)] * amounts[part.place]
        weights = (part.merit * np.log1p(part.named / (expected + 1))).round(1).tolist()
        names = [" ".join(name.split()) for name in part.names.decode().lower().split("\n")]
        dishes = list(map(Counted, names, part.texts.tolist(), weights))
        for start, end in pairwise([*np.flatnonzero(changes(part.place)).tolist(), len(dishes)]):
            yield int(part.place[start]), sorted(dishes[start:end], key=lambda dish: -dish.weight)


def _names(
    tokens: Tokens, counts: TermCounts, panned: Bools, place_of_text: Ints
) -> tuple[Ints, Ints, Bools]:
    """Every possible name's first and last token, in order, and whether one mention is enough."""
    usable = (tokens.kinds & kind.PLAIN == 0) & (tokens.stem > 0) & ~tokens.negated
    usable &= ~panned[tokens.text]
    continues = usable & np.roll(usable, 1) & (tokens.distance == 1)
    continues &= tokens.start == np.roll(tokens.end, 1) + 1
    first = np.flatnonzero(usable & ~continues)
    last = np.flatnonzero(usable & ~np.roll(continues, -1))
    joins = np.flatnonzero(tokens.joined[first[1:]] & (first[1:] == last[:-1] + 1))
    begins = np.concatenate([first, first[joins]])
    ends = np.concatenate([last, last[joins + 1]])
    # A word that only one text has is in no dish, and most words are such.
    likely = (counts.of_word[ends] >= _LEAST_TEXTS) | (tokens.kinds[ends] & kind.FOOD > 0)
    likely &= ends - begins < _MOST_WORDS
    begins, ends = sort_with(begins[likely], ends[likely])
    place = place_of_text - place_of_text[0]
    few = (np.bincount(place) <= _FEW_TEXTS)[place]
    return begins, ends, few[tokens.text[begins]] & _recommended(tokens, begins, ends)


def _recommended(tokens: Tokens, first: Ints, last: Ints) -> Bools:
    """Which names are plainly of a dish, in a sentence that praises or says "get the"."""
    sentence = tokens.sentence[first]
    kinds = tokens.sentence_kinds[sentence]
    urged = tokens.ordered[first] & (tokens.sentence_opening[sentence] & kind.URGING > 0)
    kindly = (urged | (kinds & kind.PRAISE > 0)) & (kinds & (kind.COMPLAINT | kind.NEGATOR) == 0)
    ending = tokens.kinds[last]
    food = (ending & kind.DISH > 0) | (
        (ending & kind.FOOD > 0) & tokens.ordered[first] & (last > first)
    )
    joined = np.cumsum(tokens.joined)
    return np.asarray(kindly & food & (joined[last] == joined[first]))


def _mentions(tokens: Tokens, counts: TermCounts, first: Ints, last: Ints) -> tuple[Ints, Bools]:
    """For each name, the count of its rarest pair or its word, and whether it is one dish."""
    texts, whole = counts.of_word[first], np.ones(len(first), dtype=np.bool_)
    for step in range(1, _MOST_WORDS):
        within, at = first + step <= last, np.minimum(first + step, last)
        texts = np.where(within, np.minimum(texts, counts.of_pair[at]), texts)
        rarer = np.minimum(counts.of_word[at], counts.of_word[at - 1])
        whole &= ~(within & tokens.joined[at]) | (counts.of_pair[at] >= _JOINED_SHARE * rarer)
    return texts, whole


def _sum_of_hashes(numbers: Ints, first: Ints, last: Ints) -> Ints:
    """A hash of each stretch of numbers, whatever their order."""
    hashes: Ints = numbers * MIX
    hashes ^= hashes >> 31
    totals: Ints = np.cumsum(hashes)
    return totals[last] - totals[first] + hashes[first]


def _short(hashes: Ints) -> Ints:
    return hashes >> 64 - TERM_BITS & (1 << TERM_BITS) - 1
