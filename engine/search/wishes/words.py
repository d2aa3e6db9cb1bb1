"""Looks for a search's own words in reviews, tips and names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.reviews.mention import Mention, describe
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.english import is_chat, is_english, is_everyday
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.subject import Evidence

_STARS = np.float32(1.0)
"""The predicted stars for a fit a little over one deviation above the mean. More add ever less."""
_DESCRIBING = (q.Word, q.Filler, q.Food, q.Mood, q.Feature, q.Chains)
_CONTEXT = 2
_REPEATED = 2


@dataclass(frozen=True, slots=True)
class Reviewed:
    """What reviews say of a wish."""

    stars: Floats
    evidence: Evidence
    found: set[str]
    """The words of the wish that tell places apart, or are too rare to judge."""
    unknown: set[str]
    """Those that no review has."""


def phrases(query: Query) -> list[Sequence[Clause]]:
    """The runs of unknown words that are asked for, apart from those that are only chat."""
    runs = query.runs_of_words(negated=False)
    return [run for run in runs if not all(is_chat(clause.text) for clause in run)]


def words_of(query: Query, run: Sequence[Clause]) -> str:
    return " ".join(query.words[run[0].start : run[-1].end])


def named_after(scope: Scope, phrase: str) -> Bools:
    """The places with the phrase in their name, unless it is one everyday word."""
    words = phrase.split()
    if len(words) == 1 and is_everyday(phrase):
        return scope.mask()
    return scope.column(lambda part: part.names.with_words(words))


def read_reviews(
    scope: Scope, query: Query, runs: Sequence[Sequence[Clause]], more: Sequence[str]
) -> Reviewed | None:
    """How well each place's reviews fit these runs of the query's words, and `more` phrases."""
    wish = ", ".join([*_in_context(query, runs), *more])
    if not wish or (fit := scope.text.fit(wish)) is None:
        return None
    added = len(scope.asker.view) - len(fit.scores)
    stars = _STARS * np.arcsinh(fit.scores.clip(0))
    stars = np.pad(stars, (0, added)) if added else stars
    found = {word for word in fit.known if _says_something(scope, word, word in fit.telling)}
    own = {clause.text for run in runs for clause in run if not is_chat(clause.text)}

    def evidence(row: int) -> str:
        typed = [m for m in fit.evidence(row) if not own.isdisjoint(m.words.split())]
        said = {word for mention in typed for word in mention.words.split()}
        others = (phrase for phrase in more if said.isdisjoint(phrase.split()))
        return describe([*typed, *_mentions_at(scope, row, others)])

    return Reviewed(stars, evidence, found, set(fit.unknown))


def _says_something(scope: Scope, word: str, uneven: bool) -> bool:
    """Whether a word is a food, is not English, or is one that some places are known for."""
    if kinds_of(word) & FOOD or not is_english(word):
        return True
    return uneven and scope.mentions(word)[1].max(initial=0) >= _REPEATED


def _in_context(query: Query, runs: Sequence[Sequence[Clause]]) -> Iterator[str]:
    """The runs with the words around them that may be part of the wish: "with" or "wine"."""
    wanted = {clause for run in runs for clause in run}
    for usable, group in groupby(query.clauses, _may_describe):
        clauses = list(group)
        if usable and (own := [at for at, clause in enumerate(clauses) if clause in wanted]):
            around = clauses[max(0, own[0] - _CONTEXT) : own[-1] + 1 + _CONTEXT]
            yield " ".join(clause.text for clause in around)


def _may_describe(clause: Clause) -> bool:
    return isinstance(clause.meaning, _DESCRIBING) and not clause.negated


def _mentions_at(scope: Scope, row: int, phrases: Iterable[str]) -> Iterator[Mention]:
    """Those of the phrases that one place's reviews have."""
    for phrase in dict.fromkeys(phrases):
        rows, times = scope.mentions(phrase)
        if (at := rows.searchsorted(row)) < len(rows) and rows[at] == row:
            yield Mention(phrase, int(times[at]), int(scope.text.texts[row]))
