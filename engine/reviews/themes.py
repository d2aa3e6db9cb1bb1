"""What a place's reviews say of one theme, such as the wait or a dish."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from math import sqrt

from engine.core.text import fold
from engine.language.lexicon import pattern, read_tables, split_list, table
from engine.language.translation import term, tr
from engine.reviews import word_kinds as kind
from engine.reviews.wish_terms import wish_tokens
from engine.store.text_search import MAX_PHRASE_WORDS, TextIndex
from engine.store.text_terms import TextTerm, pair_term, phrase_terms, read_tokens, word_term

_LEAST_TO_LEAN, _LEAST_SHARE, _MAJORITY = 3, 0.05, 2
"""Reviews lean one way if it is said so often, in this share of those that speak of the theme, and
so many times as often as the other."""
_QUOTED = 2
_LONGEST_NAME = 40


@dataclass(frozen=True, slots=True)
class Theme:
    """One of `review_topics.toml`, or a member's own words."""

    name: str
    words: Sequence[str]
    leanings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Two things that may be said of it, or none, with the wordings of each."""
    besides: Sequence[str] = ()
    quoted: Sequence[str] = ()
    listed: bool = False

    @property
    def shown(self) -> str:
        return term(self.name) if self.listed else tr("“{words}”", words=self.name[:_LONGEST_NAME])

    def show(self, leaning: str) -> str:
        """One of its leanings, in words that follow "Reviews tend to"."""
        of_dish = {side.format(self.name): side for side in table("dish_leanings")}
        return term(leaning) if self.listed else term(of_dish[leaning]).format(self.name)

    @property
    def telling(self) -> list[str]:
        """The wordings that take a side."""
        return [each for wordings in self.leanings.values() for each in wordings]


@dataclass(frozen=True, slots=True)
class Hearsay:
    theme: Theme
    count: int
    """At least this many of the place's reviews and tips speak of it."""
    texts: int
    sides: Mapping[str, int]
    """How often each of the theme's leanings is said."""

    @property
    def leaning(self) -> str:
        """What is mostly said; empty if that cannot be told."""
        least = max(_LEAST_TO_LEAN, _LEAST_SHARE * self.count, _MAJORITY * self._fewer)
        sides = (side for side, times in self.sides.items() if times >= least)
        return next(sides, "") if self.count >= _LEAST_TO_LEAN else ""

    @property
    def divided(self) -> bool:
        return not self.leaning and self._fewer >= _LEAST_TO_LEAN

    @property
    def standing(self) -> tuple[float, float]:
        """A share of the texts to compare places by, and how far chance alone could move it.

        It is by how much the first leaning outweighs the second, or else what speaks of the theme.
        """
        first, second = self.sides.values() if self.is_two_sided else (self.count, 0)
        texts = max(self.texts, 1)
        return (first - second) / texts, sqrt(first + second) / texts

    @property
    def is_two_sided(self) -> bool:
        return self.theme.listed and bool(self.sides)

    @property
    def _fewer(self) -> int:
        return min(self.sides.values(), default=0)


@cache
def listed_themes() -> dict[str, Theme]:
    return {
        key: Theme(
            entry["name"],
            split_list(entry["words"]),
            {side: split_list(text) for side, text in entry.get("leanings", {}).items()},
            split_list(entry.get("besides", "")),
            split_list(entry.get("quoted", "")),
            listed=True,
        )
        for key, entry in read_tables("review_topics")["said_of"].items()
    }


def theme_of(thing: str) -> Theme:
    """The theme that a feature, or a member's words, ask about. "Spicy ramen" is a dish."""
    tokens = wish_tokens(thing)[: MAX_PHRASE_WORDS // 2]
    is_food = bool(tokens) and bool(kind.kinds_of(fold(tokens[-1].word)) & kind.FOOD)
    for key in () if is_food else table("review_topics"):
        if pattern("review_topics", key).search(fold(thing)):
            theme, turned = listed_themes()[key], pattern("review_opposites").search(fold(thing))
            sides = [*theme.leanings.items()]
            return replace(theme, leanings=dict(sides[::-1])) if turned else theme
    words = " ".join(f"{token.lead or ''} {token.word}".strip() for token in tokens)
    if not words or any(token.negated for token in tokens):
        return Theme(thing, [thing])
    leanings = {
        side.format(words): [wording.format(words) for wording in wordings]
        for side, wordings in table("dish_leanings").items()
    }
    return Theme(words, [words], leanings if is_food else {})


def hearsay(index: TextIndex, row: int, theme: Theme) -> Hearsay:
    """A text may have two wordings of a theme, so only the commonest one's count is certain."""

    def times(wording: str) -> int:
        others = (other for other in theme.besides if wording in other.split())
        return max(index.count(wording, row) - sum(index.count(o, row) for o in others), 0)

    texts = int(index.texts[row]) if row < len(index.texts) else 0
    count = max(map(times, theme.words)) if texts else 0
    if not texts or not (count or theme.listed):
        return Hearsay(theme, 0, texts, {})
    said = {side: [*map(times, wordings)] for side, wordings in theme.leanings.items()}
    count = max([count, *map(max, said.values())])
    return Hearsay(theme, count, texts, {side: sum(each) for side, each in said.items()})


def sentences_on(said: Hearsay, sentences: Sequence[str]) -> list[str]:
    """The best of a place's sentences on a theme. None goes against its leaning."""
    theme, terms = said.theme, {sentence: _terms(sentence) for sentence in sentences}

    def having(wordings: Sequence[str]) -> list[str]:
        wanted = [{each[:3] for each in phrase_terms(wording)} for wording in wordings]
        return [line for line in sentences if any(each and each <= terms[line] for each in wanted)]

    sides = sorted(theme.leanings, key=lambda side: -said.sides.get(side, 0))
    others = having(theme.besides)
    sentences = [line for line in sentences if line not in others]
    more, fewer = [having(theme.leanings[side]) for side in sides] or ([], [])
    neutral = [line for line in having([*theme.words, *theme.quoted]) if line not in fewer]
    agreeing = more or neutral
    ordered = agreeing if said.leaning else [*agreeing[:1], *fewer, *agreeing]
    return list(dict.fromkeys(ordered))[:_QUOTED]


def _terms(sentence: str) -> set[tuple[object, ...]]:
    tokens = list(read_tokens(sentence))
    pairs: list[TextTerm] = [*filter(None, (pair_term(*two) for two in pairwise(tokens)))]
    return {term[:3] for term in (*pairs, *map(word_term, tokens))}
