"""Reading a wish: the words that say what is wanted, and reviewers' other words for its moods."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from engine.reviews.word_kinds import listed_stems
from engine.store.text_terms import Token, read_tokens

MOST_WORDS = 24
MOST_MOODS = 3


def wish_tokens(wish: str) -> list[Token]:
    """A wish's first tokens, without words of asking. Those on either side of one make no pair."""
    asking, after_asking = listed_stems("asking"), False
    tokens: list[Token] = []
    for token in read_tokens(wish):
        # The "dining" of "fine dining" does not ask.
        named = bool(tokens) and not after_asking and (tokens[-1].stem, token.stem) in _moods()
        asks = token.stem in asking and not named
        if not asks:
            tokens.append(token._replace(lead=None) if after_asking else token)
        after_asking = asks
    return tokens[:MOST_WORDS]


def moods_of(tokens: Sequence[Token]) -> dict[tuple[str, ...], list[Token]]:
    """For each mood that is asked for, reviewers' words for it and the tokens that ask for it."""
    found: dict[tuple[str, ...], list[Token]] = {}
    at = 0
    while at < len(tokens) and len(found) < MOST_MOODS:
        runs = (tokens[at : at + length] for length in (3, 2, 1))
        run = next((run for run in runs if _stems(run) in _moods()), None)
        if run and not run[0].negated:
            found.setdefault(_moods()[_stems(run)], []).extend(run)
        at += len(run) if run else 1
    return found


def positives(word: str) -> Iterator[str]:
    """What a word may be the superlative of: "cosy" for "cosiest", "big" for "biggest"."""
    if word.endswith("iest"):
        yield f"{word[:-4]}y"
    elif word.endswith("est") and len(word) > 5:
        yield from (word[:-3], word[:-2], word[:-4])


def _stems(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.stem for token in tokens)


@cache
def _moods() -> dict[tuple[str, ...], tuple[str, ...]]:
    """Reviewers' words, by the stems of each way of asking."""
    table = tomllib.loads(files(__package__).joinpath("moods.toml").read_text("utf-8"))
    return {
        _stems(list(read_tokens(cue))): tuple(words.split(", "))
        for cues, words in table.items()
        for cue in cues.split(", ")
    }
