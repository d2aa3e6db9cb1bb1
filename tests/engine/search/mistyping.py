"""Names as people mistype them: with a slip, or with words dropped, joined or swapped."""

import random
import string
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.core.text import fold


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


KINDS: Sequence[Callable[[list[str], random.Random], list[str] | None]] = (slip, drop, join, swap)


def mistype(names: Sequence[str], count: int, seed: int) -> Iterator[Mistyped]:
    """Equally many of each kind, each from a name drawn at random."""
    dice = random.Random(seed)
    for number in range(count):
        kind = KINDS[number % len(KINDS)]
        while True:
            name = dice.choice(names)
            words = fold(name).split()
            if (typed := kind(words, dice)) and typed != words:
                yield Mistyped(kind.__name__, " ".join(typed), name)
                break
