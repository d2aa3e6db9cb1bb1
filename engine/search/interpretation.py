"""Decides whether a query asks for a name or a wish, and runs it as that."""

from dataclasses import replace

import numpy as np

from engine.language.frequency import is_chat, is_english, is_everyday
from engine.language.lexicon import GENERIC_WORDS
from engine.search import query as q
from engine.search.execution import Attempt, execute
from engine.search.index import Scope
from engine.search.names.grading import is_ordinary
from engine.search.names.spans import (
    NameSpan,
    by_name,
    find_name,
    opening_name,
    partial_name,
    unknown_words,
)
from engine.search.query import Query
from engine.search.results import Found
from engine.search.spelling import core_words
from engine.search.subject import OFTEN, OUT, count_mentions
from engine.search.wishes.foods import by_food
from engine.search.wishes.matching import by_wish


def interpret(scope: Scope, query: Query) -> Attempt:
    """Run a query as a name if it has unknown words that fit one, and otherwise as a wish.

    When both readings find places, those of the name come first.
    """
    if (opening := opening_name(scope, query)) and _is_only_a_name(scope, query, opening):
        whole = _as_name(scope, query, opening, alone=True)
        if whole.passed:
            return whole
    span = find_name(scope, query)
    if span and (unknown_words(query) or any(query.each(q.Elsewhere))):
        meant = _is_meant(query, span) and not _is_a_dish(scope, span)
        return _name_or_wish(scope, query, span) if meant else as_wish(scope, query)
    plain = as_wish(scope, query)
    sound = plain.passed and not plain.found.set_aside
    if span is None:
        span = None if sound or plain.blocked_by_standing else partial_name(scope, query)
        named = span and _as_name(scope, query, span, alone=True)
        return named if named and named.passed else plain
    named = _as_name(scope, query, span, alone=not sound)
    if named.passed and sound and not (plain.found.notes and any(query.each(q.Word))):
        return replace(plain, found=_join(named.found, plain.found))
    return named if named.passed else plain


def as_wish(scope: Scope, query: Query) -> Attempt:
    return execute(scope, query, by_wish(scope, query))


def _is_only_a_name(scope: Scope, query: Query, span: NameSpan) -> bool:
    """Whether a whole name has no second reading as a wish, as "Cheap Eats Cafe" has."""
    if any(clause.negated for clause in span.clauses):
        return True
    followed = len(span.words) < len(query.words)
    return (followed or not is_ordinary(scope, span.words)) and not _is_a_dish(scope, span)


def _is_meant(query: Query, span: NameSpan) -> bool:
    """Whether words that fit a name were meant as one. Ordinary English must fit it closely."""
    match, words = span.matches[0], span.words
    unknown = [c.text for c in span.clauses if isinstance(c.meaning, q.Word | q.Elsewhere)]
    if not all(map(is_english, " ".join(unknown).split())):
        return True
    if len(words) < len(query.words) and GENERIC_WORDS.issuperset(core_words(words)):
        return False  # "mexican bar and grill"
    typed, name = " ".join(words).removeprefix("the "), match.name.removeprefix("the ")
    opens = f"{name} ".startswith((f"{typed} ", f"{typed}s "))
    if len(typed.split()) > 1:
        wordy = query.is_sentence and all(map(is_chat, words))
        return match.fit.whole or (not wordy and (opens or not query.is_sentence))
    if query.is_sentence:
        return opens and not is_everyday(typed)
    if is_chat(typed):
        return match.fit.exact
    return opens or not match.fit.slips


def _is_a_dish(scope: Scope, span: NameSpan) -> bool:
    """Whether the words are only part of a name, and other places' reviews use them more."""
    fit = span.matches[0].fit
    if fit.exact or (fit.whole and len(span.words) > 1):
        return False
    mentions = count_mentions(scope, [" ".join(span.words)])
    rows = np.concatenate([match.rows for match in span.matches])
    own, gone = mentions[rows].sum(), scope.closed()[rows].all()
    return bool(mentions.sum() - own > (0 if gone else max(own, OFTEN)))


def _name_or_wish(scope: Scope, query: Query, span: NameSpan) -> Attempt:
    fit = span.matches[0].fit
    with_food = any(not food.negated for food, _ in query.without(span.clauses).each(q.Food))
    in_passing = with_food and query.is_sentence and not fit.slips
    if (in_passing or (query.is_spoken_refusal and fit.slips)) and not fit.whole:
        return as_wish(scope, query)  # In "pizza for the derby", "derby" is no name.
    named = _as_name(scope, query, span, alone=True)
    if named.passed or (fit.exact and not with_food):
        return named
    plain = as_wish(scope, query)
    return plain if with_food or (plain.passed and not plain.found.set_aside) else named


def _as_name(scope: Scope, query: Query, span: NameSpan, alone: bool) -> Attempt:
    rest = query.without(span.clauses)
    subject = by_name(scope, span, alone)
    if any(rest.each(q.Food)):
        food, _ = by_food(scope, rest)
        serving = np.where(food.tier < OUT, subject.tier, OUT)
        # "Zorro burrito" is Zorro, though no source says that it has burritos.
        if (serving < OUT).any() or query.is_sentence or not span.matches[0].fit.exact:
            subject.tier, subject.label = serving, f"{subject.label} + {food.label}".strip(" +")
    return execute(scope, rest, subject)


def _join(first: Found, then: Found) -> Found:
    """Combine two results, with every row of `first` in a better tier than those of `then`."""
    others = ~np.isin(then.rows, first.rows)
    km, relevance = then.distance_km, then.relevance
    if km is not None:
        head = np.full(len(first.rows), np.nan) if first.distance_km is None else first.distance_km
        km = np.concatenate([head, km[others]])
    if relevance is not None:
        relevance = np.concatenate([np.zeros(len(first.rows), relevance.dtype), relevance[others]])
    return replace(
        then,
        heading=f"{first.heading}, then {then.heading}",
        rows=np.concatenate([first.rows, then.rows[others]]),
        tier=np.concatenate([first.tier, then.tier[others] + first.tier.max() + 1]),
        distance_km=km,
        relevance=relevance,
        named=first.named,
        private=first.private or then.private,
    )
