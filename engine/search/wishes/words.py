"""Looks for a search's own words in reviews, tips and names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.reviews.mention import Mention, describe
from engine.reviews.wishes import moods_of, wish_tokens
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.english import is_chat, is_english, is_everyday
from engine.search.index import Scope
from engine.search.lexicon import WORDS
from engine.search.query import Clause, Query
from engine.search.subject import Evidence, mentioning

_STARS = np.float32(1.0)
"""The predicted stars for a fit a little over one deviation above the mean. More add ever less."""
_DESCRIBING = (q.Word, q.Filler, q.Food, q.Mood, q.Feature, q.Chains)
_FAINT = frozenset(WORDS["faint"])
_LEADING = frozenset(WORDS["leading"])
_LEAD = 3
_REPEATED = 2
"""An English word is a wish only if some place has it in this many reviews."""


@dataclass(frozen=True, slots=True)
class Reviewed:
    """What reviews say of a search's wishes."""

    stars: Floats
    evidence: Evidence
    having: dict[str, Bools]
    """For each run of words that reviews can answer, the places that they bear it out for."""


def runs_of_wishes(scope: Scope, query: Query) -> list[str]:
    """The runs of unknown words that are asked for, apart from those that are only chat."""
    if not query.wishes and scope.text.has_text:
        return [clause.text for clause in query.clauses if clause.text in _FAINT]
    foods = [clause for clause in query.wishes if isinstance(clause.meaning, q.Food)]
    runs = []
    for run in query.runs_of_words(negated=False):
        words = query.words[run[0].start : run[-1].end]
        chat = all(map(is_chat, words)) and not _is_a_mood(words)
        if not chat and not (foods and query.is_sentence and _is_an_aside(query, run, foods)):
            runs.append(" ".join(words))
    return runs


def _is_an_aside(query: Query, run: Sequence[Clause], foods: Sequence[Clause]) -> bool:
    """Whether everyday words say nothing of the food, as in "I'm a student and want Thai"."""
    start, end = run[0].start, run[-1].end
    if any(kinds_of(c.text) & FOOD or not is_english(c.text) or c.meaning != q.Word() for c in run):
        return False
    describes = any(food.start == end or (food.end == start and len(run) == 1) for food in foods)
    return not describes and _LEADING.isdisjoint(query.words[max(0, start - _LEAD) : start])


def named_after(scope: Scope, phrase: str) -> Bools:
    """The places with the phrase in their name, unless it is one everyday word."""
    words = phrase.split()
    if len(words) == 1 and is_everyday(phrase):
        return scope.mask()
    return scope.column(lambda part: part.names.with_words(words))


def read_reviews(
    scope: Scope, query: Query, runs: Sequence[str], phrases: Sequence[str]
) -> Reviewed | None:
    """How well each place's reviews fit runs of the query's words, and other phrases."""
    typed = [c.text if _may_describe(scope, c) else "," for c in query.clauses if runs]
    wish = ", ".join([" ".join(typed), *phrases])
    if not (runs or phrases) or (fit := scope.text.fit(wish)) is None:
        return None
    added = (0, len(scope.asker.view) - len(fit.scores))
    # With nothing else to go on, a word need not tell places apart.
    only = len(query.wishes) <= sum(len(run.split()) for run in runs) and query.is_sentence
    having = {}
    for run in runs:
        words = run.split()
        # In a bare "golden pagoda", a word that no review has shows that it is a name.
        if query.is_sentence or set(fit.unknown).isdisjoint(words):
            found = [word for word in words if _is_a_wish(scope, word, only or word in fit.telling)]
            if _is_a_mood(words):
                having[run] = np.pad(fit.mentioned, added)
            elif found:
                having[run] = mentioning(scope, found)
    if runs and not having:
        return read_reviews(scope, query, (), phrases)
    own = {word for run in having for word in run.split() if not is_chat(word)}
    stray = set(wish.replace(",", " ").split()) - own

    def evidence(row: int) -> str:
        # "Lunch" alone is no evidence of "business lunch".
        said = [m for m in fit.evidence(row) if not stray.issuperset(m.words.split())]
        others = {word for mention in said for word in mention.words.split()}
        whole = (phrase for phrase in phrases if others.isdisjoint(phrase.split()))
        mentions = [*said, *_mentions_at(scope, row, whole)]
        return describe(sorted(mentions, key=lambda mention: _rank(mention, own, phrases)))

    stars = _STARS * np.arcsinh(fit.scores.clip(0))
    return Reviewed(np.pad(stars, added) if added[1] else stars, evidence, having)


def _rank(mention: Mention, own: set[str], phrases: Sequence[str]) -> tuple[bool, bool]:
    """A sort key that puts the search's own words first, and reviewers' other words last."""
    return own.isdisjoint(mention.words.split()), mention.words not in phrases


def _is_a_mood(words: Sequence[str]) -> bool:
    """Whether reviewers are known to have other words for these."""
    return bool(moods_of(wish_tokens(" ".join(words))))


def _is_a_wish(scope: Scope, word: str, uneven: bool) -> bool:
    """Whether reviews have a word that is a food, is not English, or marks some places out."""
    if kinds_of(word) & FOOD or not is_english(word):
        return not word.isdigit() and len(scope.mentions(word)[0]) > 0
    return uneven and not is_chat(word) and scope.mentions(word)[1].max(initial=0) >= _REPEATED


def _may_describe(scope: Scope, clause: Clause) -> bool:
    """Whether a clause's words are worth looking for. A cuisine that is a category is not."""
    if isinstance(food := clause.meaning, q.Food) and not food.is_dish:
        listed = any(name in scope.main.catalogue.category_of for name in food.categories)
        return not (listed or clause.negated)
    return isinstance(clause.meaning, _DESCRIBING) and not clause.negated


def _mentions_at(scope: Scope, row: int, phrases: Iterable[str]) -> Iterator[Mention]:
    """Those of the phrases that one place's reviews have."""
    for phrase in dict.fromkeys(phrases):
        rows, times = scope.mentions(phrase)
        if (at := rows.searchsorted(row)) < len(rows) and rows[at] == row:
            yield Mention(phrase, int(times[at]), int(scope.text.texts[row]))
