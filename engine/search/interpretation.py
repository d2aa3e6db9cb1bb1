"""Runs a query as a name, as a wish, or as both."""

from dataclasses import replace

import numpy as np

from engine.language.translation import tr
from engine.search import query as q
from engine.search.execution import Attempt, execute
from engine.search.index import Scope
from engine.search.names.branches import branches
from engine.search.names.lookup import MOST_NAMED, worth_listing
from engine.search.query import Name, Query
from engine.search.results import Found
from engine.search.subject import OUT, Subject, quoted, tiers
from engine.search.wishes.combiner import by_wish
from engine.search.wishes.foods import by_food


def interpret(scope: Scope, query: Query) -> Attempt:
    """When both the name and the wish find places, those of the name come first."""
    view, name = scope.asker.view, query.name
    for clause, listed in query.each(q.Listed):
        if not clause.negated and (row := view.row_of(listed.place_id)) is not None:
            subject = Subject(view.place(row).name, tiers(own := scope.mask([row])), named=own)
            return execute(scope, query.without([clause]), subject)
    if name is None:
        return as_wish(scope, query)
    if name.standing in ("only", "likely"):
        return _name_or_wish(scope, query, name)
    plain = as_wish(scope, query)
    sound = plain.passed and not plain.found.set_aside
    if name.standing == "last" and (sound or plain.blocked_by_standing):
        return plain
    named = _as_name(scope, query, name, alone=not sound)
    if named.passed and sound and not (plain.found.notes and any(query.each(q.Word))):
        return replace(plain, found=_join(named.found, plain.found))
    return named if named.passed else plain


def as_wish(scope: Scope, query: Query) -> Attempt:
    return execute(scope, query, by_wish(scope, query))


def _name_or_wish(scope: Scope, query: Query, name: Name) -> Attempt:
    with_food = any(not food.negated for food, _ in query.without(name.clauses).each(q.Food))
    named = _as_name(scope, query, name, alone=True)
    if named.passed or (name.matches[0].fit.exact and not with_food):
        return named
    plain = as_wish(scope, query)
    return plain if with_food or (plain.passed and not plain.found.set_aside) else named


def _as_name(scope: Scope, query: Query, name: Name, alone: bool) -> Attempt:
    rest = query.without(name.clauses)
    subject = _by_name(scope, name, alone)
    if any(rest.each(q.Food)):
        food, _ = by_food(scope, rest)
        serving = np.where(food.tier < OUT, subject.tier, OUT)
        # "Zorro burrito" is Zorro, though no source says that it has burritos.
        if (serving < OUT).any() or query.is_sentence or not name.matches[0].fit.exact:
            subject.tier, subject.label = serving, f"{subject.label} + {food.label}".strip(" +")
    return execute(scope, rest, subject)


def _by_name(scope: Scope, name: Name, alone: bool) -> Subject:
    """The places of a name. If it stands `alone`, names like it follow."""
    tier = tiers(scope.mask())
    best, phrase = name.matches[0], " ".join(name.words)
    first = branches(scope, name.matches)
    matches = worth_listing(name.matches)
    one_name = best.fit.whole or all(set(first).issuperset(m.rows.tolist()) for m in matches)
    label = scope.asker.view.place(first[0]).name if one_name else quoted(phrase)
    if not alone:
        tier[first] = 0
        return Subject(label, tier, named=tier == 0)
    tier[scope.column(lambda part: part.names.with_words(name.words))] = 2
    for match in matches:
        tier[match.rows] = 2 if match.fit.cost <= best.fit.cost + 0.5 else 3
    specific = best.fit.whole or len(matches) <= MOST_NAMED
    if specific or len(first) > MOST_NAMED:
        tier[first] = 0
    return Subject(label, tier, named=tier < OUT if len(matches) <= MOST_NAMED else tier == 0)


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
        # Translators: A heading: the places of one name come first, then those of a wish.
        heading=tr("{name}, then {wish}", name=first.heading, wish=then.heading),
        rows=np.concatenate([first.rows, then.rows[others]]),
        tier=np.concatenate([first.tier, then.tier[others] + first.tier.max() + 1]),
        distance_km=km,
        relevance=relevance,
        named=first.named,
        private=first.private or then.private,
    )
