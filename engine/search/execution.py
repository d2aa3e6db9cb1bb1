"""Runs one reading of a query: filters its subject by the conditions and the search area."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.geo import format_distance
from engine.language.translation import mark, tr
from engine.search import query as q
from engine.search.filters.conditions import Condition, conditions, standing_conditions
from engine.search.filters.diets import diet_categories
from engine.search.filters.exclusions import advice, exclusions
from engine.search.index import Scope
from engine.search.location.radius import Radius
from engine.search.location.search_area import SearchArea
from engine.search.query import Order, Query
from engine.search.results import Found
from engine.search.subject import OUT, Evidence, Subject, first_of, set_aside_note

_SERVER_AREA_KM = 15.0
_SORTED = {
    "prediction": mark("by prediction"),
    "average": mark("by average"),
    "distance": mark("closest first"),
    "price": mark("cheapest first"),
}


@dataclass(frozen=True, slots=True)
class Attempt:
    """What one reading of a query found."""

    found: Found
    query: Query
    """The query less any clauses that were read as a name."""
    subject: Subject
    blocked_by_standing: bool = False

    @property
    def passed(self) -> bool:
        return bool(len(self.found.rows))


def execute(scope: Scope, reading: Query, subject: Subject) -> Attempt:
    query = reading.without(reading.overridden())
    filters = query.without(subject.answered) if subject.answered else query
    where = SearchArea(scope, filters)
    asked = [*conditions(scope, filters), *exclusions(scope, filters), *where.conditions]
    implied = {condition.implies for condition in asked if condition.implies}
    asked = [condition for condition in asked if condition.feature not in implied]
    named = scope.mask() if subject.named is None else subject.named
    listable = ~scope.closed() if subject.named is None else named | ~scope.closed()
    matching = (subject.tier < OUT) & listable
    notes, set_aside = [advice(query.clauses), *subject.notes, *where.notes], [*subject.set_aside]
    order = _order(scope, filters, where, notes)
    passing = _in_area(scope, where, matching, subject)
    passing, applied = _apply(scope, asked, passing, notes, set_aside)

    standing, standing_notes = standing_conditions(scope, query)
    standing += _standing_distance(scope, query, where, passing)
    preferred = passing
    for condition in standing:
        preferred = preferred & (condition.passes | named)
    rows, km = _within_radius(scope, where, preferred)
    named_rows = rows[:0] if subject.named is None else rows[named[rows]]
    shaped = [] if len(rows) == len(named_rows) > 0 else standing
    shaping = tuple(condition.label for condition in shaped)

    sorting = tr(_SORTED[order]) if order in _SORTED else ""
    heading = _heading(scope, subject, where, km, [*(c.label for c in applied), sorting])
    blocked_by_standing = False
    if not len(rows):
        blocked_by_standing = bool(standing and len(_within_radius(scope, where, passing)[0]))
        if blocked_by_standing:
            standing_notes += [condition.lacking for condition in standing if condition.lacking]
            standing_notes.append(
                tr(
                    "Nothing here fits your preferences: {preferences}.",
                    preferences=", ".join(shaping),
                )
            )
        elif not any(condition.lacking for condition in applied):
            notes.append(_why_nothing(subject, matching, heading))
    private = scope.asker.private
    found = Found(
        heading=heading,
        rows=rows,
        tier=_tiers(scope, where, subject, [*applied, *standing], rows, order),
        distance_km=km,
        near=where.near,
        categories=tuple(dict.fromkeys([*subject.categories, *_diet_categories(applied)])),
        relevance=None if subject.relevance is None else subject.relevance[rows],
        only_refuses=subject.only_refuses,
        evidence=_evidence(
            subject, applied, standing if shaping or private else [], private or where.from_home
        ),
        named=named_rows,
        order=order,
        notes=tuple(dict.fromkeys(filter(None, notes))),
        set_aside=tuple(set_aside),
        standing_applied=shaping,
        standing_diets=tuple(c.feature for c in shaped if c.feature),
        standing_notes=tuple(standing_notes),
        metros=() if where.chosen else _metros(scope, rows),
        private=where.from_home,
    )
    return Attempt(found, reading, subject, blocked_by_standing)


def _apply(
    scope: Scope, asked: list[Condition], passing: Bools, notes: list[str], set_aside: list[str]
) -> tuple[Bools, list[Condition]]:
    """The places that pass, and the conditions applied.

    One that was only implied gives way if nothing passes it. So does one that the data cannot
    check, if the search may be loosened and it is no diet.
    """
    applied = []
    for condition in sorted(asked, key=lambda condition: condition.implied):
        narrowed = np.zeros_like(passing) if condition.lacking else passing & condition.passes
        unchecked = condition.lacking and scope.loosen and not condition.about_diet
        if not unchecked and (not condition.implied or narrowed.any()):
            passing = narrowed
            notes += (condition.lacking, condition.note)
            applied.append(condition)
        elif unchecked or passing.any():
            notes.append(_given_up(condition))
            typed = " ".join(clause.text or clause.field for clause in condition.clauses)
            set_aside.append(condition.label or typed)
    return passing, applied


def _given_up(condition: Condition) -> str:
    if not condition.lacking:
        return set_aside_note(tr("None of these is known to be “{wish}”.", wish=condition.label))
    kinds = [type(clause.meaning) for clause in condition.clauses]
    named = kinds == [q.Feature] or q.Word in kinds
    return set_aside_note(condition.lacking, "" if named else condition.label)


def _diet_categories(applied: list[Condition]) -> list[str]:
    return [name for condition in applied for name in diet_categories(condition.feature)]


def _evidence(
    subject: Subject, asked: list[Condition], standing: list[Condition], private: bool
) -> Evidence | None:
    """What a row says of each diet and of the subject. In public a standing diet is not named."""
    ways = [condition.evidence for condition in asked]
    if private:
        ways += [condition.evidence for condition in standing]
    elif grades := [condition.grade for condition in standing if condition.grade is not None]:
        unsure = tr("Likely, but not known, to fit your preferences")
        ways.append(lambda row: unsure * any(0 < grade[row] < OUT for grade in grades))
    said = [*filter(None, [*ways, first_of(subject.evidence)])]

    def evidence(row: int) -> str:
        return " · ".join(dict.fromkeys(filter(None, (way(row) for way in said))))

    return evidence if said else None


def _in_area(scope: Scope, where: SearchArea, matching: Bools, subject: Subject) -> Bools:
    """Limit places to the default metro area, unless the best name is only outside it."""
    if not where.metro:
        return matching
    inside = scope.column(lambda part: part.in_metro(where.metro))
    if subject.named is not None and matching.any():
        best = subject.named & (subject.tier == subject.tier.min())
        if not (best & inside).any():
            where.metro = ""
            inside = inside | best
    within: Bools = matching & inside
    return within


def _within_radius(scope: Scope, where: SearchArea, passing: Bools) -> tuple[Ints, Floats | None]:
    rows = np.flatnonzero(passing)
    return where.radius.limit(scope, rows) if where.radius else (rows, None)


def _standing_distance(
    scope: Scope, query: Query, where: SearchArea, passing: Bools
) -> list[Condition]:
    asker, km = scope.asker, scope.asker.standing.within_km
    says_where = any(query.each(q.Within)) or where.conditions or query.waives("area")
    if not (km and asker.private and where.from_home and where.radius) or says_where:
        return []
    close = scope.mask(Radius(where.radius.centre, (km,)).limit(scope, np.flatnonzero(passing))[0])
    return [Condition(tr("within {distance}", distance=format_distance(km, asker.units)), close)]


def _order(scope: Scope, query: Query, where: SearchArea, notes: list[str]) -> Order:
    order: Order = next((sort.order for _, sort in reversed(query.each(q.Sort))), "best")
    if order == "distance" and where.radius is None:
        return "best"
    if order == "price" and not scope.details(lambda part: part.catalogue.price).any():
        notes.append(tr("This data has no prices to sort by."))
        return "best"
    if order == "average" and np.isnan(scope.column(lambda part: part.catalogue.average)).all():
        notes.append(tr("This data has no averages to sort by."))
        return "best"
    return order


def _tiers(
    scope: Scope,
    where: SearchArea,
    subject: Subject,
    applied: list[Condition],
    rows: Ints,
    order: Order,
) -> Ints:
    tier = np.zeros(len(rows), dtype=np.int32)
    if order != "best" or not len(rows):
        return tier
    if np.count_nonzero(subject.tier):
        tier += subject.tier.take(rows)
    grades = [condition.grade.take(rows) for condition in applied if condition.grade is not None]
    if subject.named is not None:
        tier = 2 * tier + scope.closed()[rows]
    elif grades:
        tier += (tier.max() + 1) * reduce(np.maximum, grades).astype(np.int32)
    area = scope.asker.area
    suburb = area and area.latitude is not None and area.label != area.metro
    if area and suburb and where.metro and not scope.asker.home and subject.named is None:
        # A server set to one suburb sees that side of the metro area first.
        tier += (tier.max() + 1) * (scope.distances(rows, area) > _SERVER_AREA_KM)
    return tier


def _heading(
    scope: Scope, subject: Subject, where: SearchArea, km: Floats | None, labels: list[str]
) -> str:
    place = where.label_for(km)
    if not place and where.metro and len(scope.main.catalogue.metros) > 1:
        place = tr("in the {town} area", town=where.metro)
    labels = list(dict.fromkeys(filter(None, labels)))
    what = subject.label or (tr("Places") if labels or where.label else tr("Best bets"))
    return ", ".join([f"{what} {place}".strip(), *labels])


def _why_nothing(subject: Subject, matching: Bools, heading: str) -> str:
    if matching.any():
        return tr("Nothing passes all of that: {search}.", search=heading)
    closed, wish = (subject.tier < OUT).any(), subject.label
    if closed and wish:
        return tr("Every match for {wish} has closed.", wish=wish)
    if closed:
        return tr("Every match for that has closed.")
    if subject.notes:
        return ""
    if wish:
        return tr("This catalogue has nothing for {wish}.", wish=wish)
    return tr("This catalogue has nothing for that.")


def _metros(scope: Scope, rows: Ints) -> tuple[str, ...]:
    catalogue = scope.main.catalogue
    if len(catalogue.metros) < 2:
        return ()
    counts = np.bincount(scope.asker.view.column("metro", rows).astype(np.intp) + 1)[1:]
    codes = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return tuple(catalogue.metros[code] for code in codes) if len(codes) > 1 else ()
