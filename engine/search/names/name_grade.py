"""Says how good a match of a name is, so that a caller can tell a place from chatter."""

from collections.abc import Sequence

from engine.language.lexicon import GENERIC_WORDS
from engine.search import query as q
from engine.search.index import Scope
from engine.search.name_fit import Fit
from engine.search.names.name_index import NameMatch
from engine.search.results import Grade

_RIVAL_COST = 0.75
"""A name that costs this much more than the best is an also-ran."""
_RIVAL_SHARE = 0.15
"""So is a place with less than this share of the first one's reviews."""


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
