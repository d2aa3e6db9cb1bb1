"""How good a match of a name is: a place or chatter, and a slip or the name of another place."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import OSA

from engine.core.text import is_unspaced
from engine.language.lexicon import GENERIC_WORDS
from engine.search import query as q
from engine.search.index import Scope
from engine.search.name_fit import Fit, core_words
from engine.search.names.name_index import NameMatch
from engine.search.results import Grade

_RIVAL_COST = 0.75
"""A name that costs this much more than the best is an also-ran."""
_RIVAL_SHARE = 0.15
"""So is a place with less than this share of the first one's reviews."""
_DISTINCTIVE_LETTERS = 5


def grade_of(scope: Scope, words: Sequence[str], fit: Fit) -> Grade:
    if fit.exact:
        return "exact"
    if fit.added or is_ordinary(scope, words):
        return "loose"
    return "slips" if fit.slips else "part"


def is_ordinary(scope: Scope, words: Sequence[str]) -> bool:
    """Whether every word is a kind of place, or has a meaning in searches: "good cafe"."""
    at = 0
    while at < len(words):
        length, term = scope.main.vocabulary.longest(words[at:]) or (0, None)
        if term is None and words[at] not in GENERIC_WORDS:
            return False
        if term and isinstance(term.meaning, q.Word) and len(words) > 1:
            return False  # Descriptions pair up as names: "red pepper", "little chicago".
        at += length or 1
    return True


def equally_meant(scope: Scope, family: Sequence[int], matches: Sequence[NameMatch]) -> list[int]:
    """The first of a name's branches, the others that are as likely, and any true rivals."""
    view, best = scope.asker.view, matches[0].fit
    first = view.place(family[0])
    rivals = [
        row
        for match in matches[1:]
        if match.fit.cost <= best.cost + _RIVAL_COST
        and match.fit.slips <= best.slips
        and match.fit.whole >= best.whole
        for row in match.rows.tolist()
        if view.place(row).review_count >= _RIVAL_SHARE * first.review_count
    ]
    local = bool(scope.metro) and first.metro == scope.metro
    return [
        row
        for row in dict.fromkeys([*family, *rivals])
        if view.is_closed(row) <= view.is_closed(family[0])
        and not (local and view.place(row).metro not in (scope.metro, ""))
    ]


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
    if OSA.distance(slip, word) != 1 or not (slip + word).isalpha() or is_unspaced(word):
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
