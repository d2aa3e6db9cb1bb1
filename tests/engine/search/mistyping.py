"""Names as people mistype them: with slips, or with words dropped, joined, swapped or added."""

import random
import string
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from engine.core.text import fold

Kind: TypeAlias = Callable[[list[str], random.Random], list[str] | None]

_ADDED = ("restaurant", "restaurant", "cafe", "bar", "grill", "place", "kitchen", "food", "diner")
_COMMENTS = (
    "was great",
    "is so good",
    "pls",
    "last night",
    "loved it",
    "it was amazing",
    "for lunch yesterday",
    "with my sister",
    "terrible service",
    "best meal ever",
    "never again",
    "i think",
    "on friday",
    "kinda overpriced tbh",
    "great tacos",
    "rocks",
)


class Mistyped(NamedTuple):
    kind: str
    text: str
    name: str


def slip(words: list[str], dice: random.Random) -> list[str] | None:
    """One letter lost, added, replaced or exchanged with the next, anywhere in a word."""
    long = [at for at, word in enumerate(words) if len(word) >= 4 and word.isalpha()]
    if not long:
        return None
    at = dice.choice(long)
    word, letter = words[at], dice.choice(string.ascii_lowercase)
    cut = dice.randrange(len(word) - 1)
    middle = dice.choice(
        [
            word[cut],
            word[cut] + letter + word[cut + 1],
            letter + word[cut + 1],
            word[cut : cut + 2][::-1],
        ]
    )
    return [*words[:at], word[:cut] + middle + word[cut + 2 :], *words[at + 1 :]]


def drop(words: list[str], dice: random.Random) -> list[str] | None:
    if len(words) < 3:
        return None
    at = dice.randrange(len(words))
    return words[:at] + words[at + 1 :]


def join(words: list[str], dice: random.Random) -> list[str] | None:
    if len(words) < 2:
        return None
    at = dice.randrange(len(words) - 1)
    return [*words[:at], words[at] + words[at + 1], *words[at + 2 :]]


def swap(words: list[str], dice: random.Random) -> list[str] | None:
    if len(words) < 2:
        return None
    at = dice.randrange(len(words) - 1)
    return [*words[:at], words[at + 1], words[at], *words[at + 2 :]]


def two_slips(words: list[str], dice: random.Random) -> list[str] | None:
    """Two slips anywhere in a name of at least six letters."""
    once = slip(words, dice) if len("".join(words)) >= 6 else None
    return once and slip(once, dice)


def two_in_a_word(words: list[str], dice: random.Random) -> list[str] | None:
    """Two slips in one word of at least six letters."""
    at = dice.randrange(len(words))
    typed = two_slips([words[at]], dice)
    return typed and [*words[:at], *typed, *words[at + 1 :]]


def generic_word(words: list[str], dice: random.Random) -> list[str] | None:
    word = dice.choice(_ADDED)
    return None if word in words else [*words, word]


def comment(words: list[str], dice: random.Random) -> list[str] | None:
    return [*words, *dice.choice(_COMMENTS).split()]


def slip_and_more(words: list[str], dice: random.Random) -> list[str] | None:
    """A slip, and then a generic word or a comment."""
    typed = slip(words, dice)
    return typed and dice.choice((generic_word, comment))(typed, dice)


ONE_MISTAKE: Sequence[Kind] = (slip, drop, join, swap)
ROUGH: Sequence[Kind] = (two_slips, two_in_a_word, generic_word, comment, slip_and_more)


def mistype(
    names: Sequence[str], count: int, seed: int, kinds: Sequence[Kind] = ONE_MISTAKE
) -> Iterator[Mistyped]:
    """Equally many of each kind, each from a name drawn at random."""
    dice = random.Random(seed)
    for number in range(count):
        kind = kinds[number % len(kinds)]
        while True:
            name = dice.choice(names)
            words = fold(name).split()
            if words and (typed := kind(words, dice)) and typed != words:
                yield Mistyped(kind.__name__, " ".join(typed), name)
                break
