"""Choosing the few sentences of each place that are kept to answer questions with."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import TypeAlias

import numpy as np

from engine.core.arrays import Floats, Ints, mask_of
from engine.core.text import fold
from engine.language.lexicon import pattern
from engine.reviews import word_kinds as kind
from engine.reviews.quotes import fit_line
from engine.reviews.term_counts import TermCounts, best_of_each
from engine.reviews.themes import listed_themes
from engine.reviews.tokeniser import Tokens
from engine.store.text_terms import STEM_BITS, TextTerm, phrase_terms, term_key

MOST_SENTENCES = 24
_SHORTEST, _USUAL, _LONGEST = 15, 70, 140
_SHORTLIST = 3
_DISHES = 7
"""Of a place, that are kept before any theme."""

_Spans: TypeAlias = list[tuple[int, int]]


def choose_sentences(
    tokens: Tokens,
    counts: TermCounts,
    dish_merit: Floats,
    place_of_text: Ints,
    stems: Mapping[str, int],
) -> dict[int, list[str]]:
    """For each place, a sentence on each of the themes and dishes that come up most, then a second.

    The best sentence takes a side, in the wording that the place's other reviews use most.
    """
    at, theme, telling = _on_themes(tokens, counts, stems)
    dishes = np.flatnonzero((dish_merit > 0) & (tokens.kinds & kind.FOOD > 0))
    is_dish = np.arange(len(at) + len(dishes)) >= len(at)
    theme = np.append(theme, tokens.stem[dishes] + len(listed_themes()))
    at, telling = np.append(at, dishes), np.append(telling, np.zeros(len(dishes)))
    place, sentence = place_of_text[tokens.text[at]].astype(np.int64), tokens.sentence[at]
    _, group, mentions = np.unique(
        place << STEM_BITS + 1 | theme, return_inverse=True, return_counts=True
    )

    length = tokens.sentence_end[sentence] - tokens.sentence_start[sentence]
    kinds = tokens.sentence_kinds[sentence]
    judges = kinds & (kind.PRAISE | kind.COMPLAINT) > 0
    advises = tokens.sentence_opening[sentence] & kind.URGING > 0
    fit = (length >= _SHORTEST) & (length <= _LONGEST) & (kinds & kind.UNQUOTABLE == 0)
    fit = np.flatnonzero(fit & (judges | advises | ~is_dish))
    merit = telling + judges * 0.5 - np.abs(length - _USUAL) / _USUAL
    merit -= 2.0 * (tokens.sentence_opening[sentence] & kind.DEPENDENT > 0)
    merit -= 1.0 * ((kinds & kind.FOOD > 0) & ~is_dish)  # It is about something else too.
    merit += is_dish * np.log1p(dish_merit[at].clip(0))
    best = fit[best_of_each(group[fit], merit[fit], _SHORTLIST)]
    best = best[np.argsort(-mentions[group[best]], kind="stable")]

    # For each place, the shortlists of its themes and of its dishes, the most mentioned first.
    found: dict[int, tuple[dict[int, _Spans], ...]] = defaultdict(lambda: ({}, {}))
    spans = tokens.sentence_start[sentence[best]], tokens.sentence_end[sentence[best]]
    columns = (each.tolist() for each in (place[best], is_dish[best], group[best], *spans))
    for row, dish, number, start, end in zip(*columns, strict=True):
        found[row][dish].setdefault(number, []).append((start, end))
    return {
        row: _lines(tokens, [*themes.values()], [*foods.values()])
        for row, (themes, foods) in found.items()
    }


def _lines(tokens: Tokens, themes: list[_Spans], foods: list[_Spans]) -> list[str]:
    """The first fit sentence of each shortlist, and then the second, while there is room."""
    lines: dict[str, None] = {}
    idioms, ranked = pattern("review_idioms"), (*foods[:_DISHES], *themes, *foods[_DISHES:])
    for shortlist, on_theme in [(iter(each), each in themes) for each in ranked] * 2:
        if len(lines) == MOST_SENTENCES:
            break
        for span in shortlist:
            line = fit_line(tokens, *span)
            if line and not (on_theme and idioms.search(fold(line))):
                lines[line] = None
                break
    return list(lines)


def _on_themes(
    tokens: Tokens, counts: TermCounts, stems: Mapping[str, int]
) -> tuple[Ints, Ints, Floats]:
    """The tokens that end a theme's wording, the theme's number, and how telling each is."""
    known = sorted(
        (stems[term.first], stems.get(term.second, 0), term.marked, theme, takes_side)
        for term, theme, takes_side in _wordings()
        if term.first in stems and (not term.second or term.second in stems)
    )
    first, second, marked, themes, takes_side = np.array(known, np.int64).reshape(-1, 5).T
    keys = term_key(first, second, marked > 0)
    stem = tokens.stem
    words = np.flatnonzero(mask_of(first[second == 0], 1 << STEM_BITS)[stem])
    pairs = np.flatnonzero(mask_of(first[second > 0], 1 << STEM_BITS)[stem[:-1]]) + 1
    pairs = pairs[(tokens.distance[pairs] > 0) & mask_of(second, 1 << STEM_BITS)[stem[pairs]]]
    said = np.append(
        term_key(stem[words], 0, tokens.negated[words]),
        term_key(stem[pairs - 1], stem[pairs], tokens.distance[pairs] > 1),
    )
    often = np.append(counts.of_word[words], counts.of_pair[pairs])
    which = keys.searchsorted(said).clip(max=len(keys) - 1)
    hit = keys[which] == said
    which = which[hit]
    telling = takes_side[which] * (1.5 + np.log1p(often[hit]) / 2)
    return np.append(words, pairs)[hit], themes[which], telling


@cache
def _wordings() -> list[tuple[TextTerm, int, bool]]:
    return [
        (phrase_terms(wording)[-1], number, wording not in theme.words)
        for number, theme in enumerate(listed_themes().values())
        for wording in (*theme.words, *theme.quoted, *theme.telling)
    ]
