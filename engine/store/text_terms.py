"""The terms of the text index: stemmed words, negated words, and pairs of neighbouring words.

This module reads one phrase. `engine.reviews.tokeniser` applies the same rules in bulk.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import snowballstemmer

from engine.core.arrays import Bools, Ints
from engine.core.text import fold, is_latin, romanised
from engine.language.frequency import is_english

STEM_BITS = 20
TERM_BITS = 2 * STEM_BITS + 1
REACH = 4
"""How many words ahead a word finds its pair, and a "not" the word that it negates."""

_NEGATORS = """
    no not never without nor neither hardly barely cannot cant dont doesnt didnt isnt wasnt arent
    werent wont wouldnt couldnt shouldnt hasnt havent hadnt aint lacks lacked
"""
_CONJUNCTIONS = "but although though because however unless whereas except"
_STOP_WORDS = """
    a an the and n or of in on at to for from with by as into onto about than then so too very
    really quite just also even any some such much this that these those there here i im ive id me
    my we weve us our you youre youll youve your he him his she her it its they theyre them their
    is are was were be been being am have has had having do does did will would can could should
    may might who whom whose which what when where while how why if thats theres overly
"""
NEGATORS = frozenset(_NEGATORS.split())
CONJUNCTIONS = frozenset(_CONJUNCTIONS.split())
"""Words that end a clause, as a comma does."""
STOP_WORDS = frozenset(_STOP_WORDS.split()) | CONJUNCTIONS

_TOKEN = re.compile(r"(?:[^\W_]|['’])+|&|[.,;:!?()\n]")


class TextTerm(NamedTuple):
    first: str
    """A stem."""
    second: str = ""
    """The next stem, for a pair."""
    marked: bool = False
    """A word is negated; a pair has stop words between its two."""
    words: str = ""
    """As it was written."""


class Token(NamedTuple):
    """A word that is not a stop word."""

    stem: str
    word: str
    negated: bool
    lead: str | None
    """The stop words since the token before; None if that is too far back to pair with."""


def plain_word(word: str) -> str:
    """A word in lower-case ASCII, without apostrophes, unless that would make it English."""
    if word.isascii() and word.isalnum():
        return word.lower()
    sound = romanised(word).replace(" ", "")
    return sound if is_latin(word) or not is_english(sound) else fold(word).replace(" ", "")


@lru_cache(4096)
def stem(word: str) -> str:
    if word == "fries":  # Which would be one with "fried".
        return word
    # A stemmer may not be shared between threads, and takes microseconds to make.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def term_key(first: Ints | int, second: Ints | int, marked: Bools | bool) -> Ints:
    """One number for a term, from the numbers of its stems. A single word's `second` is 0."""
    return np.asarray(np.asarray(first, np.int64) << STEM_BITS + 1 | second << 1 | marked)


def is_pair(keys: Ints) -> Bools:
    return np.asarray(keys >> 1 & (1 << STEM_BITS) - 1, dtype=np.bool_)


def read_tokens(text: str) -> Iterator[Token]:
    """The tokens of a text. A "not" negates the next one, and one more that directly follows."""
    between: list[str] | None = None
    after_negator = opened_negation = False
    for written in _TOKEN.findall(text):
        word = plain_word(written)
        if written in ".,;:!?()\n" or word in CONJUNCTIONS:
            between = None
        elif not word or word in STOP_WORDS:
            near = between is not None and len(between) < REACH - 1
            between = [*between, written] if near and between is not None else None
        elif word in NEGATORS:
            between, after_negator, opened_negation = [], True, False
        else:
            opens = after_negator and between is not None
            negated = opens or (opened_negation and between == [])
            lead = None if between is None or after_negator else " ".join(between)
            yield Token(stem(word), written.strip("'’"), negated, lead)
            between, after_negator, opened_negation = [], False, opens


def word_term(token: Token) -> TextTerm:
    return TextTerm(
        token.stem, "", token.negated, f"not {token.word}" if token.negated else token.word
    )


def pair_term(first: Token, second: Token) -> TextTerm | None:
    """The pair that two consecutive tokens make, if they make one."""
    if second.lead is None or first.negated or second.negated:
        return None
    words = " ".join(filter(None, (first.word, second.lead, second.word)))
    return TextTerm(first.stem, second.stem, bool(second.lead), words)


def phrase_terms(phrase: str) -> list[TextTerm]:
    """The terms that a text must have to hold a phrase: its pairs, and any word in no pair."""
    tokens = list(read_tokens(phrase))
    pairs = [None, *(pair_term(*two) for two in pairwise(tokens)), None]
    alone = (token for at, token in enumerate(tokens) if not (pairs[at] or pairs[at + 1]))
    return [*filter(None, pairs), *map(word_term, alone)]
