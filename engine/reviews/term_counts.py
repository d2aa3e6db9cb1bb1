"""Counting, for some places, how many of each one's texts hold each term."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.reviews.tokeniser import Tokens
from engine.store.catalogue_schema import POSTING
from engine.store.text_terms import TERM_BITS, is_pair, term_key

POSITION_BITS = 64 - TERM_BITS
"""What is left beside a term's key for a position, which limits the tokens counted at once."""


@dataclass(frozen=True, slots=True)
class TermCounts:
    keys: Ints
    """For each posting, its term. They ascend, and within a term the places do."""
    postings: np.ndarray
    of_word: Ints
    """For each token, the texts of its place that hold its word, less those that pan the place."""
    of_pair: Ints
    """The same for the pair that the token ends; 0 if it ends none."""


def count_terms(tokens: Tokens, place_of_text: Ints, panned: Bools) -> TermCounts:
    """The texts must be in the order of their places."""
    stem = tokens.stem
    words, pairs = np.flatnonzero(stem > 0), np.flatnonzero(tokens.distance > 0)
    word_keys = term_key(stem, 0, tokens.negated)[words]
    pair_keys = term_key(stem[pairs - 1], stem[pairs], tokens.distance[pairs] > 1)
    keys, at = sort_with(np.concatenate([word_keys, pair_keys]), np.concatenate([words, pairs]))
    text = tokens.text[at]
    place = place_of_text[text]
    opens = changes(keys) | changes(place)
    posting = np.cumsum(opens, dtype=np.int32) - 1
    counted, first = opens | changes(text), np.flatnonzero(opens)
    postings = np.empty(len(first), POSTING)
    postings["place"] = place[first]
    postings["panned"] = np.bincount(posting[counted & panned[text]], minlength=len(first))
    liked = np.bincount(posting, counted, len(first)).astype(np.int32) - postings["panned"]
    postings["liked"] = liked
    by_token = np.zeros((len(stem), 2), dtype=np.int32)
    by_token.ravel()[2 * at + is_pair(keys)] = liked[posting]
    return TermCounts(keys[first], postings, by_token[:, 0], by_token[:, 1])


def sort_with(keys: Ints, positions: Ints) -> tuple[Ints, Ints]:
    """Keys of up to `TERM_BITS` bits in order, with their positions, which break ties.

    Sorting the two as one number is several times faster than `argsort`.
    """
    packed = (keys << POSITION_BITS | positions).view(np.uint64)
    packed.sort()
    return (packed >> POSITION_BITS).view(np.int64), packed.view(np.int64) & (
        1 << POSITION_BITS
    ) - 1


def changes(values: np.ndarray) -> Bools:
    """Where a run of equal values starts."""
    starts = np.ones(len(values), dtype=np.bool_)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def best_of_each(group: Ints, merit: np.ndarray, most: int = 1) -> Ints:
    """The positions of each group's `most` best members, by group and then best first."""
    order = np.lexsort((-merit, group))
    ranked = group[order]
    return order[np.arange(len(order)) - ranked.searchsorted(ranked) < most]
