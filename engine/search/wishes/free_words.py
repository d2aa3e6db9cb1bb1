"""Looks for a search's own words in reviews, tips and names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.language.frequency import is_chat, is_english, is_everyday
from engine.language.lexicon import word_set
from engine.reviews.mention import Mention, describe
from engine.reviews.wish_terms import moods_of, wish_tokens
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.index import Index, Scope
from engine.search.query import Clause, Query
from engine.search.subject import Evidence, mentioning

_STARS = np.float32(1.0)
"""The predicted stars for a fit a little over one deviation above the mean. More add ever less."""
_STARS_A_LIFT = 0.6
_DESCRIBING = (q.Word, q.Filler, q.Food, q.Mood, q.Feature, q.Chains, q.Unrated)
_LEADING = word_set("leading")
_QUESTIONS = word_set("questions")
_LEAD = 3
_QUESTION_WORDS = 5
_CLOSE_FIT = 1.5
"""The deviations from which a place suits a question though no review has its words."""
_REPEATED = 2
"""An English word is a wish only if some place has it in this many reviews."""


@dataclass(frozen=True, slots=True)
class Reviewed:
    """What reviews say of a search's wishes."""

    stars: Floats
    evidence: Evidence
    having: dict[str, Bools]
    """For each run of words that reviews can answer, the places that they bear it out for."""
    close: Bools | None = None
    """For a question, the places whose reviews as a whole fit it well."""
    words: Sequence[str] = ()
    """The line's own words that count in the fit, apart from mere chat."""


def runs_of_wishes(query: Query) -> list[str]:
    """The runs of unknown words that are asked for, apart from those that are only chat."""
    foods = [clause for clause in query.wishes if isinstance(clause.meaning, q.Food)]
    runs = []
    for run in query.runs_of_words(negated=False):
        words = query.words[run[0].start : run[-1].end]
        chat = all(map(is_chat, words)) and not is_a_mood(words)
        if not chat and not (foods and query.is_sentence and _is_an_aside(query, run, foods)):
            runs.append(" ".join(words))
    return runs


def refused_runs(scope: Scope, query: Query) -> list[Sequence[Clause]]:
    """The refused words that no name has but reviews do, as in "not crowded"."""
    runs: list[Sequence[Clause]] = []
    for run in query.runs_of_words(negated=True):
        words = " ".join(clause.text for clause in run)
        named = scope.column(partial(_with_words, words.split())).any()
        if not (run[0].allergy or named or is_chat(words)) and len(scope.mentions(words)[0]):
            runs.append(run)
    return runs


def _with_words(words: Sequence[str], part: Index) -> Bools:
    return part.names.with_words(words)


def is_a_question(query: Query) -> bool:
    """Whether a line is long enough that all its words should count in reviews."""
    return len(query.words) >= _QUESTION_WORDS and query.is_sentence


def asks_for_places(query: Query) -> bool:
    """Whether a question opens as a request does, and is not about the asker's day."""
    opening = (query.words[:1], query.words[:2])
    return is_a_question(query) and any(" ".join(words) in _QUESTIONS for words in opening)


def plain_words(query: Query) -> list[str]:
    """The words of a line that are no cuisine, name or filter, and are not refused."""
    return [c.text for c in query.clauses if c.meaning == q.Word() and not c.negated]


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
    return scope.column(partial(_with_words, words))


def read_reviews(
    scope: Scope, query: Query, runs: Sequence[str], phrases: Sequence[str]
) -> Reviewed | None:
    """How well each place's reviews fit runs of the query's words, and other phrases."""
    question = is_a_question(query)
    whole_line = runs or question or any(clause.negated for clause, _ in query.each(q.Word))
    wish = ", ".join([_typed(scope, query) if whole_line else "", *phrases])
    if (fit := scope.text.fit(wish)) is None:
        return None
    added = (0, len(scope.asker.view) - len(fit.scores))
    # With nothing else to go on, a word need not tell places apart.
    only = len(query.wishes) <= sum(len(run.split()) for run in runs) and query.is_sentence
    having = {}
    for run in runs:
        words, whole = run.split(), mentioning(scope, [run] * (" " in run))
        # In a bare "golden pagoda", a word that no review has shows that it is a name.
        if not (query.is_sentence or set(fit.unknown).isdisjoint(words)):
            continue
        found = [word for word in words if _is_a_wish(scope, word, only or word in fit.telling)]
        if is_a_mood(words):
            having[run] = np.pad(fit.mentioned, added)
        elif whole.any() and (kinds_of(words[-1]) & FOOD or not query.is_sentence):
            having[run] = whole
        elif found and (query.is_sentence or len(found) == sum(not is_chat(w) for w in words)):
            having[run] = mentioning(scope, found)
    if runs and not having and not question:
        return read_reviews(scope, query, (), phrases) if phrases else None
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
    close = np.pad(fit.scores > _CLOSE_FIT, added) if question else None
    plain = [word for word in plain_words(query) if word in fit.known]
    counted = [word for word in plain if word in fit.telling or not is_chat(word)]
    return Reviewed(np.pad(stars, added) if added[1] else stars, evidence, having, close, counted)


def read_dishes(scope: Scope, dishes: Sequence[str]) -> Reviewed | None:
    """How much more often than other places' each place's reviews have these dishes."""
    if not dishes:
        return None
    stars, texts = np.zeros(len(scope.asker.view), dtype=np.float32), scope.text.texts
    for dish in dishes:
        rows, times = scope.mentions(dish)
        expected = texts[rows] * (times.sum() / texts.sum())
        stars[rows] += _STARS_A_LIFT * np.log((times + 1) / (expected + 1)).clip(0)
    return Reviewed(stars, lambda row: describe([*_mentions_at(scope, row, dishes)]), {})


def _rank(mention: Mention, own: set[str], phrases: Sequence[str]) -> tuple[bool, bool]:
    """A sort key that puts the search's own words first, and reviewers' other words last."""
    return own.isdisjoint(mention.words.split()), mention.words not in phrases


def is_a_mood(words: Sequence[str]) -> bool:
    """Whether reviewers are known to have other words for these."""
    return bool(moods_of(wish_tokens(" ".join(words))))


def _is_a_wish(scope: Scope, word: str, uneven: bool) -> bool:
    """Whether reviews have a word that is a food, is not English, or marks some places out."""
    if kinds_of(word) & FOOD or not is_english(word):
        return not word.isdigit() and len(scope.mentions(word)[0]) > 0
    return uneven and not is_chat(word) and scope.mentions(word)[1].max(initial=0) >= _REPEATED


def _typed(scope: Scope, query: Query) -> str:
    """The line, with a comma in place of whatever categories and filters answer."""
    edges = {edge for c, _ in query.each(q.Word) if not c.negated for edge in (c.start, c.end)}
    return " ".join(
        _as_wish(scope, c, not edges.isdisjoint((c.start, c.end))) for c in query.clauses
    )


def _as_wish(scope: Scope, clause: Clause, beside_a_word: bool) -> str:
    match clause.meaning:
        case q.Word() if clause.negated:
            return "," if clause.allergy else f"not {clause.text},"
        case q.Food(categories=names, is_dish=False):
            listed = any(name in scope.main.catalogue.category_of for name in names)
            kept = beside_a_word or not listed
        case q.Price():
            kept = not scope.main.catalogue.price.any()
        case q.Elsewhere(landmark=kept):
            pass
        case meaning:
            kept = isinstance(meaning, _DESCRIBING)
    return clause.text if kept and not clause.negated else ","


def _mentions_at(scope: Scope, row: int, phrases: Iterable[str]) -> Iterator[Mention]:
    """Those of the phrases that one place's reviews have."""
    for phrase in dict.fromkeys(phrases):
        rows, times = scope.mentions(phrase)
        if (at := rows.searchsorted(row)) < len(rows) and rows[at] == row:
            yield Mention(phrase, int(times[at]), int(scope.text.texts[row]))
