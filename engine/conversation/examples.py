"""The examples and word lists in examples.toml and phrasings.toml."""

import random
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files


def _tables(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files("engine.conversation") / name).read_text("utf-8"))


_TABLES = _tables("examples.toml")
_PHRASINGS = _tables("phrasings.toml")["intents"]
_PHRASING_WEIGHT = 2.0
"""A message written out whole tells more than one of the many that a line of choices gives."""
_CHOICE = re.compile(r"\(([^()]*)\)")
_PRONOUNS = ("NAME", "NAME", "NAME", "it", "it", "that place")
_FEWEST_DRAWN = 6
_ASIDE_SHARE = 0.15
_WITHOUT_QUESTION_MARK = 0.6


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


def _stars(table: str) -> dict[str, int]:
    return {word: int(stars) for stars, words in _TABLES[table].items() for word in _entries(words)}


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_entries(_TABLES["words"][name]))


OPINIONS = _stars("opinions")
FEELINGS = _stars("feelings")
FUNCTION_WORDS = word_list("function")
KEYWORDS = {
    word: intent for intent, words in _TABLES["keywords"].items() for word in _entries(words)
}
INTENTS = tuple(_TABLES["intents"])


@cache
def plain_words() -> frozenset[str]:
    """The commonest words of conversation. Any other may be part of a name."""
    texts = [*_TABLES["intents"].values(), *_TABLES["asides"].values(), *OPINIONS, *FEELINGS]
    texts += KEYWORDS
    texts.append("first second third fourth fifth")
    return FUNCTION_WORDS.union(re.findall("[a-z]+", " ".join(texts)))


@cache
def known_words() -> frozenset[str]:
    """Every word that the classifier has seen."""
    return plain_words().union(re.findall("[a-z]+", " ".join(_PHRASINGS.values())))


def examples() -> Iterator[tuple[str, str, float]]:
    """Messages with their intents and weights, the same every time. Each choice is taken."""
    for intent, lines in _PHRASINGS.items():
        dice = random.Random(intent)
        for line in lines.strip().splitlines():
            unmarked = dice.random() < _WITHOUT_QUESTION_MARK
            yield line.removesuffix("?" * unmarked), intent, _PHRASING_WEIGHT
    before, after = (_TABLES["asides"][side].split("|") for side in ("before", "after"))
    for intent, lines in _TABLES["intents"].items():
        for line in lines.strip().splitlines():
            dice = random.Random(line)  # So that editing one line changes no other's examples.
            for message in _spelt_out(line, dice):
                if dice.random() < _WITHOUT_QUESTION_MARK:
                    message = message.removesuffix("?")
                message = message.replace("PLACE", dice.choice(_PRONOUNS))
                if dice.random() < _ASIDE_SHARE:
                    message = f"{dice.choice(before)} {message}"
                if dice.random() < _ASIDE_SHARE:
                    message = f"{message} {dice.choice(after)}"
                yield message, intent, 1.0


def _spelt_out(line: str, dice: random.Random) -> Iterator[str]:
    parts = [part.split("|") for part in _CHOICE.split(line)]
    for options in parts:
        dice.shuffle(options)
    longest = max(map(len, parts))
    for turn in range(longest):
        yield "".join(options[turn % len(options)] for options in parts)
    for _ in range(max(longest, _FEWEST_DRAWN)):
        yield "".join(map(dice.choice, parts))
