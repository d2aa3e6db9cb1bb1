"""Sets wishes aside, as few as it can, until a search that found nothing finds places.

A diet, an allergy or a refusal is never set aside, and a location is only widened.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from engine.language.formats import joined
from engine.language.translation import mark, tr
from engine.search import query as q
from engine.search.execution import Attempt, execute
from engine.search.filters.conditions import condition_of
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.interpretation import as_wish, interpret
from engine.search.location.radius import NEAR_KM
from engine.search.query import Clause, Query
from engine.search.results import Alternative, Found
from engine.search.subject import as_asked, quoted
from engine.search.vocabulary import wider_cuisine

_EASIEST_FIRST = (
    q.Within,
    q.Inside,
    q.MinAverage,
    q.Unrated,
    q.Price,
    q.Feature,
    q.Chains,
    When,
    q.AlwaysOpen,
)
_FAR_KM = 6.0
"""A place known to be open is not worth going further than this, past others that may be."""
_LIFTED: dict[tuple[str, ...], str] = {
    ("within_km",): mark("Nothing fits your distance limit here, so that is set aside."),
    ("budget",): mark("Nothing fits your budget here, so that is set aside."),
    ("within_km", "budget"): mark(
        "Nothing fits your distance limit and budget here, so that is set aside."
    ),
}


@dataclass(frozen=True, slots=True)
class _Step:
    """One way to ask for less."""

    label: str
    clauses: Sequence[Clause] = ()
    instead: q.Meaning | None = None
    """What the first clause becomes. If None, the clauses are dropped."""
    preference: str = ""
    """The field of `Standing` that is lifted."""
    leaves_town: bool = False

    @property
    def widens(self) -> bool:
        return isinstance(self.instead, q.Inside)


def loosened(scope: Scope, query: Query, failed: Attempt) -> Found | None:
    """The places of the nearest search that has any, with a note on what was set aside."""
    for attempt, given_up in _subjects(scope, query, failed):
        steps = [*_steps(scope, attempt.query)]
        if attempt.passed:
            return _noted(attempt.found, given_up, [])
        if steps and (loosest := _run(scope, attempt, steps)).passed:
            found, taken = _tighten(scope, attempt, steps, loosest)
            return _noted(found, given_up, taken)
    return None


def nearer(scope: Scope, attempt: Attempt) -> Found:
    """What was found or, if all that is known to be open is far off, places of unknown hours."""
    found = attempt.found
    if not found.near or len(found.named) or _nearest(found) <= _FAR_KM:
        return found
    steps = [*_unknown_hours(scope, attempt.query)]
    if steps and _nearest(closer := _run(scope, attempt, steps).found) <= _FAR_KM:
        return _noted(closer, [], steps)
    return found


def _nearest(found: Found) -> float:
    return inf if found.distance_km is None else float(found.distance_km.min(initial=inf))


def offers(scope: Scope, query: Query, failed: Attempt) -> tuple[Alternative, ...]:
    """The search without the preferences or the diet that stood in its way, if it finds places."""
    if failed.blocked_by_standing:
        looser = query.plus([Clause(q.Waiver("all"))])
    elif diets := [clause for clause in query.clauses if clause.is_diet and not clause.is_dietary]:
        looser = query.without(diets).plus([Clause(q.Waiver("diet"))])
    else:
        return ()
    if not (attempt := interpret(replace(scope, leaves_town=True), looser)).passed:
        return ()
    label = tr("Without my preferences") if failed.blocked_by_standing else attempt.found.heading
    return (Alternative(label, looser),)


def _subjects(scope: Scope, query: Query, failed: Attempt) -> Iterator[tuple[Attempt, list[str]]]:
    """The reading that failed, then ever wider ones, each with the wishes that it gives up."""
    yield failed, []
    if failed.subject.named is not None:
        name = [clause for clause in query.clauses if clause not in failed.query.clauses]
        query = query.without([c for c in name if not (c.negated or c.is_diet)])
        given_up = [failed.subject.label.partition(" + ")[0]]
        yield as_wish(scope, query), given_up
    else:
        given_up = []
    foods = {c: c.meaning for c in query.wishes if isinstance(c.meaning, q.Food)}
    others = [clause for clause in query.wishes if clause not in foods]
    given_up = [*given_up, *map(as_asked, others)]
    query, labels = query.without(others), [food.shown for food in foods.values()]
    if others and foods:
        yield as_wish(scope, query), given_up
    if len(query.groups(q.Food)) > 1 and len(foods) > 1:
        either = [replace(food, either=True) for food in foods]
        any_one = replace(query, clauses=(*either, *query.without(foods).clauses))
        yield as_wish(scope, any_one), [*given_up, " + ".join(labels)]
    if wider := {c: kind for c, food in foods.items() if (kind := wider_cuisine(food))}:
        yield as_wish(scope, query.changed(wider)), given_up + labels
    if others or foods:
        yield as_wish(scope, query.without(foods)), given_up + labels


def _steps(scope: Scope, query: Query) -> Iterator[_Step]:
    """What may be set aside, the least missed first."""
    standing = scope.asker.standing
    if standing.within_km:
        yield _Step("", preference="within_km")
    if standing.budget:
        yield _Step("", preference="budget")
    if located := any(isinstance(c.meaning, q.Location) for c in query.clauses):
        yield from _unknown_hours(scope, query)  # So that "open now" stays in the area.
    for kind in _EASIEST_FIRST:
        for group in query.groups(kind):
            first = group[0]
            refusal = first.negated or first.meaning == q.Chains(wanted=False)
            if not (refusal or first.field == "metro" or any(c.is_diet for c in group)):
                yield from _ways(scope, group)
        if kind is q.Price and located:
            yield _Step("", leaves_town=True)  # So that "cheaper" stays in town.


def _unknown_hours(scope: Scope, query: Query) -> Iterator[_Step]:
    for group in query.groups(When):
        if not group[0].negated:
            yield next(_ways(scope, group))


def _ways(scope: Scope, group: Sequence[Clause]) -> Iterator[_Step]:
    """The ways to loosen one condition. The last holds when several are taken together."""
    meaning, label = group[0].meaning, joined([*map(as_asked, group)], "or")
    match meaning:
        case q.Within():
            yield _Step(label, group, q.Sort("distance"))
        case q.Inside():
            yield _Step(label, group, replace(meaning, near=True, side=""))
        case q.Price(lowest, highest):
            label = condition_of(scope, meaning).label
            yield _Step(label, group, q.Price(max(1, lowest - 1), min(4, highest + 1)))
            yield _Step(label, group, q.Sort("price") if lowest == 1 else None)
        case When():
            label = condition_of(scope, meaning).label
            yield _Step(label, group, q.NotShut(meaning))
            yield _Step(label, group)
        case _:
            yield _Step(condition_of(scope, meaning).label, group)


def _tighten(
    scope: Scope, attempt: Attempt, steps: list[_Step], loosest: Attempt
) -> tuple[Found, list[_Step]]:
    """Undo each step that is not needed, the most missed first."""
    taken, best = steps, loosest
    for step in reversed(steps):
        fewer = [other for other in taken if other is not step]
        if fewer and (tighter := _run(scope, attempt, fewer)).passed:
            taken, best = fewer, tighter
    return best.found, taken


def _run(scope: Scope, attempt: Attempt, steps: Sequence[_Step]) -> Attempt:
    last = {step.clauses[0]: step for step in steps if step.clauses}
    dropped = {c for step in last.values() for c in step.clauses[bool(step.instead) :]}
    kept = attempt.query.without([*dropped, *attempt.query.overridden()])
    looser = kept.changed({clause: s.instead for clause, s in last.items() if s.instead})
    lifted: dict[str, Any] = {step.preference: None for step in steps if step.preference}
    asker = replace(scope.asker, standing=replace(scope.asker.standing, **lifted))
    scope = replace(scope, asker=asker, leaves_town=any(step.leaves_town for step in steps))
    return execute(scope, looser, attempt.subject)


def _noted(found: Found, given_up: list[str], steps: Sequence[_Step]) -> Found:
    """The result with one line on what was set aside, and one on any preference."""
    wishes = [*dict.fromkeys([*given_up, *(step.label for step in steps if step.clauses)])]
    # A heading that says "near" in place of "in" is note enough for a short walk.
    unsaid = {step.label for step in steps if step.widens and _nearest(found) <= NEAR_KM[0]}
    said = [wish for wish in wishes if wish not in unsaid]
    listed = joined([quoted(wish.strip(quoted(""))) for wish in said])
    note = tr(
        "Nothing fits all of that, so these are the nearest, with {wishes} set aside.",
        wishes=listed,
    )
    lifted = tuple(step.preference for step in steps if step.preference)
    standing = [tr(_LIFTED[lifted])] if lifted else []
    return replace(
        found,
        notes=(*found.notes, note) if said else found.notes,
        set_aside=(*found.set_aside, *wishes),
        standing_notes=(*found.standing_notes, *standing),
    )
