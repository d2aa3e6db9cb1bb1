"""When the asker of a search means to go, and which places are shut then or out of the way."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.language.lexicon import meanings, word_set
from engine.search import query as q
from engine.search.hours import MEALS, NOW, When
from engine.search.index import Scope
from engine.search.query import Query
from engine.search.results import Found

UNSURE, SHUT = 1, 3
"""In half tiers. A shut place comes after the open ones that match one tier less well."""
_UNSURE_DETOUR = 0.5
"""Where distance counts, a place known to be open is worth half a doubling of it, and no more."""
_CENTRAL_KM = 2.0


def with_opening(scope: Scope, query: Query, found: Found) -> Found:
    """The result with the time that it is for, and what each place loses for being hard to use."""
    when, detour = _outing_time(scope, query), _remoteness(scope, found)
    found = replace(found, when=when, detour=detour, setback=None)
    # "Closer to downtown" is a wish about the outing, where "sort by distance" is an instruction.
    openings = (clause.text.partition(" ")[0] for clause in query.clauses)
    ordered = found.order != "best" and word_set("nearest_first").isdisjoint(openings)
    # With no words at all it is the member's standing list, which `forkcast recommend` also gives.
    if when is None or ordered or len(found.named) or not query.clauses:
        return found
    known = scope.column(lambda part: part.timetable.known).take(found.rows)
    opened = scope.column(lambda part: part.timetable.open(when, scope.asker.now)).take(found.rows)
    if not (shut := known & ~opened).any():
        return found
    setback = SHUT * shut.view(np.int8)
    if np.count_nonzero(opened) >= np.count_nonzero(shut):
        return replace(found, setback=setback)
    if not found.near and detour is None:
        return replace(found, setback=setback + UNSURE * (~known).view(np.int8))
    unsure = _UNSURE_DETOUR * ~known
    return replace(found, setback=setback, detour=unsure if detour is None else detour + unsure)


def _remoteness(scope: Scope, found: Found) -> Floats | None:
    """How far out each place is, if no rating, review or home says which would suit."""
    asker = scope.asker
    if found.distance_km is not None or len(asker.rated) or len(found.named):
        return None
    if scope.text.has_text or scope.main.has_averages or found.order != "best":
        return None
    if asker.area and asker.area.latitude is not None and asker.area.label != asker.area.metro:
        km = scope.distances(found.rows, asker.area)
    else:
        km = scope.column(lambda part: part.km_from_downtown).take(found.rows)
    return np.asarray(np.log2(np.fmax(km / _CENTRAL_KM, 1)) / 2)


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
