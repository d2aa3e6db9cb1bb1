"""The examples that the classifier learns from, and the words that they use."""

import random
import re
from collections.abc import Iterator
from functools import cache

from engine.language.lexicon import meanings, read_tables, word_set

_PHRASING_WEIGHT = 2.0
"""A message written out whole tells more than one of the many that a line of choices gives."""
_CHOICE = re.compile(r"\(([^()]*)\)")
_FEWEST_DRAWN = 6
_ASIDE_SHARE = 0.15
_WITHOUT_QUESTION_MARK = 0.6


@cache
def _tables(name: str) -> dict[str, dict[str, str]]:
    return read_tables(name)


@cache
def plain_words() -> frozenset[str]:
    """The commonest words of conversation. Any other may be part of a name."""
    texts = [*_tables("examples")["acts"].values(), *_tables("examples")["asides"].values()]
    texts += (word for name in ("opinions", "feelings", "act_words") for word in meanings(name))
    positions = (word for word in meanings("positions") if word.isalpha())
    return word_set("function").union(re.findall("[a-z]+", " ".join(texts)), positions)


@cache
def known_words() -> frozenset[str]:
    """Every word that the classifier has seen."""
    return plain_words().union(
        re.findall("[a-z]+", " ".join(_tables("phrasings")["acts"].values()))
    )


def examples() -> Iterator[tuple[str, str, float]]:
    """Messages with their acts and weights, the same every time. Each choice is taken."""
    for act, lines in _tables("phrasings")["acts"].items():
        dice = random.Random(act)
        for line in lines.strip().splitlines():
            unmarked = dice.random() < _WITHOUT_QUESTION_MARK
            yield line.removesuffix("?" * unmarked), act, _PHRASING_WEIGHT
    asides = _tables("examples")["asides"]
    before, after, places = (asides[name].split("|") for name in ("before", "after", "place"))
    for act, lines in _tables("examples")["acts"].items():
        for line in lines.strip().splitlines():
            dice = random.Random(line)  # So that editing one line changes no other's examples.
            for message in _spelt_out(line, dice):
                if dice.random() < _WITHOUT_QUESTION_MARK:
                    message = message.removesuffix("?")
                message = message.replace("PLACE", dice.choice(places))
                if dice.random() < _ASIDE_SHARE:
                    message = f"{dice.choice(before)} {message}"
                if dice.random() < _ASIDE_SHARE:
                    message = f"{message} {dice.choice(after)}"
                yield message, act, 1.0


def _spelt_out(line: str, dice: random.Random) -> Iterator[str]:
    parts = [part.split("|") for part in _CHOICE.split(line)]
    for options in parts:
        dice.shuffle(options)
    longest = max(map(len, parts))
    for turn in range(longest):
        yield "".join(options[turn % len(options)] for options in parts)
    for _ in range(max(longest, _FEWEST_DRAWN)):
        yield "".join(map(dice.choice, parts))
