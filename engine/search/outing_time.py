"""When the asker of a search means to go, and which places are of no use then."""

from dataclasses import replace

import numpy as np

from engine.language.lexicon import meanings, word_set
from engine.search import query as q
from engine.search.hours import MEALS, NOW, When
from engine.search.index import Scope
from engine.search.query import Query
from engine.search.results import Found

UNSURE, SHUT = 1, 3
"""In half tiers. A shut place comes after the open ones that match one tier less well."""


def with_opening(scope: Scope, query: Query, found: Found) -> Found:
    """The result with the time that it is for, and a setback for the places that are shut then."""
    when = _outing_time(scope, query)
    # With no words at all it is the member's standing list, which `forkcast recommend` also gives.
    if when is None or found.order != "best" or len(found.named) or not query.clauses:
        return replace(found, when=when)
    known = scope.column(lambda part: part.timetable.known).take(found.rows)
    opened = scope.column(lambda part: part.timetable.open(when, scope.asker.now)).take(found.rows)
    shut = known & ~opened
    few_open = bool(np.count_nonzero(opened) < np.count_nonzero(shut))
    # In the dead of night, a few places of unknown hours are no likelier to be open than the rest.
    if not shut.any() or not (opened.any() or 2 * np.count_nonzero(shut) < len(shut)):
        return replace(found, when=when)
    setback = SHUT * shut.view(np.int8) + UNSURE * few_open * (~known).view(np.int8)
    return replace(found, when=when, setback=setback)


def _outing_time(scope: Scope, query: Query) -> When | None:
    """The time that a search names, or that of its meal, or else now. None if it plans ahead."""
    for clause in query.without(query.overridden()).clauses:
        match clause.meaning:
            case (When() as when) | q.NotShut(when):
                return None if clause.negated else when
            case q.Unreadable(time=True):
                return None
    wanted = [clause for clause in query.clauses if not clause.negated]
    if any(
        isinstance(c.meaning, q.Mood) and c.meaning.label in word_set("planned") for c in wanted
    ):
        return None
    words = (word for clause in wanted for word in clause.text.split())
    if meal := next(filter(None, map(meanings("meals").get, words)), ""):
        start, minutes = MEALS[meal]
        minute = 60 * scope.asker.now.hour + scope.asker.now.minute
        if not start <= minute < start + minutes:
            return When(meal, start, minutes)
    return NOW
