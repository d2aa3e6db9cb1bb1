"""Tells a typo from the name of another place, which the catalogue may lack."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import OSA

from engine.language.lexicon import GENERIC_WORDS
from engine.search.index import Scope
from engine.search.name_fit import core_words
from engine.search.names.name_index import NameMatch

_DISTINCTIVE_LETTERS = 5


def is_plain_slip(scope: Scope, words: Sequence[str], matches: Sequence[NameMatch]) -> bool:
    """Whether the words are the best name with one slip that could be no other real name."""
    best = matches[0]
    if not best.fit.whole or best.fit.slips != 1:
        return False
    spelling = best.spelling
    if any(m.fit.cost <= best.fit.cost + 0.3 and m.spelling != spelling for m in matches):
        return False
    typed, meant = core_words(words), core_words(best.name.split())
    changed = [pair for pair in zip(typed, meant, strict=False) if pair[0] != pair[1]]
    if len(typed) != len(meant) or len(changed) != 1:
        return False
    slip, word = changed[0]
    if OSA.distance(slip, word) != 1 or not (slip + word).isalpha():
        return False
    others = sum(map(len, set(typed) - GENERIC_WORDS - {slip}))
    if word in GENERIC_WORDS:
        return others > 0 and _is_same_word(slip, word)
    # Real names differ by a letter added, lost or changed (Marco and Mario, Toro and Torro, Place
    # and Plage), and short ones in any way at all. Only fingers exchange two letters of a long one.
    if sorted(slip) != sorted(word) or any(slip in part.names.words for part in scope.parts):
        return False
    return len(word.removesuffix("s")) >= (4 if others >= _DISTINCTIVE_LETTERS else 6)


def _is_same_word(slip: str, word: str) -> bool:
    """Whether a slip can only mean this word. "Pizzaria" can, but "horse" is not "house"."""
    if len(word) > 7:
        return slip.rstrip("s") != word.rstrip("s")
    undoubled = [[letter for letter, _ in groupby(spelling)] for spelling in (slip, word)]
    return len(word) > 3 and (sorted(slip) == sorted(word) or undoubled[0] == undoubled[1])
