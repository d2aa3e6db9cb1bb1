"""Decides whether a query asks for a name or a food, and runs it as that."""

from dataclasses import replace

import numpy as np

from engine.search import query as q
from engine.search.execution import Attempt, execute
from engine.search.foods import by_food
from engine.search.index import Scope
from engine.search.names.spans import NameSpan, by_name, find_name, partial_name, unknown_words
from engine.search.query import Query
from engine.search.results import Found
from engine.search.subject import OUT


def interpret(scope: Scope, query: Query) -> Attempt:
    """Run a query as a name if it has unknown words, and otherwise as food.

    When both readings find places, those of the name come first.
    """
    span = find_name(scope, query)
    if span and (unknown_words(query) or any(query.each(q.Elsewhere))):
        return _name_or_food(scope, query, span)
    plain = _as_food(scope, query)
    if span is None:
        span = None if plain.passed or plain.blocked_by_standing else partial_name(scope, query)
        return _as_name(scope, query, span, alone=True) if span else plain
    named = _as_name(scope, query, span, alone=not plain.passed)
    far_fetched = bool(plain.found.notes) and any(query.each(q.Word))
    if named.passed and plain.passed and not far_fetched:
        return Attempt(_join(named.found, plain.found))
    return named if named.passed else plain


def _name_or_food(scope: Scope, query: Query, span: NameSpan) -> Attempt:
    fit = span.matches[0].fit
    with_food = any(not food.negated for food, _ in query.without(span.clauses).each(q.Food))
    in_passing = with_food and query.is_sentence and not fit.slips
    if (in_passing or (query.is_spoken_refusal and fit.slips)) and not fit.whole:
        return _as_food(scope, query)  # In "pizza for the game", "game" is no name.
    named = _as_name(scope, query, span, alone=True)
    if named.passed or (fit.exact and not with_food):
        return named
    plain = _as_food(scope, query)
    return plain if plain.passed or with_food or not named.droppable else named


def _as_food(scope: Scope, query: Query) -> Attempt:
    return execute(scope, query, by_food(scope, query))


def _as_name(scope: Scope, query: Query, span: NameSpan, alone: bool) -> Attempt:
    rest = query.without(span.clauses)
    subject = by_name(scope, span, alone)
    if any(rest.each(q.Food)):
        food = by_food(scope, rest)
        serving = np.where(food.tier < OUT, subject.tier, OUT)
        # "Zorro burrito" is Zorro, though no source says that it has burritos.
        if (serving < OUT).any() or query.is_sentence or not span.matches[0].fit.exact:
            subject.tier, subject.label = serving, f"{subject.label} + {food.label}".strip(" +")
    return execute(scope, rest, subject)


def _join(first: Found, then: Found) -> Found:
    """Combine two results, with every row of `first` in a better tier than those of `then`."""
    others = ~np.isin(then.rows, first.rows)
    km, mentions = then.distance_km, then.mentions
    if km is not None:
        head = np.full(len(first.rows), np.nan) if first.distance_km is None else first.distance_km
        km = np.concatenate([head, km[others]])
    if mentions is not None:
        mentions = np.concatenate([np.zeros(len(first.rows), mentions.dtype), mentions[others]])
    return replace(
        then,
        heading=f"{first.heading}, then {then.heading}",
        rows=np.concatenate([first.rows, then.rows[others]]),
        tier=np.concatenate([first.tier, then.tier[others] + first.tier.max() + 1]),
        distance_km=km,
        mentions=mentions,
        named=first.named,
        private=first.private or then.private,
    )
