"""The conditions that a query, or a member's standing preferences, put on places."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.places import DIETS
from engine.language.formats import joined
from engine.language.translation import number, term, tr
from engine.search import query as q
from engine.search.filters.diets import catering
from engine.search.hours import When, described
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.subject import OUT, Evidence, first_of, refused, tiers

_KINDS = (q.Price, q.Feature, When, q.NotShut, q.AlwaysOpen, q.MinAverage, q.Chains, q.Unrated)


@dataclass(frozen=True, slots=True)
class Condition:
    """A test that places must pass, and the clauses that asked for it."""

    label: str
    passes: Bools
    clauses: Sequence[Clause] = ()
    lacking: str = ""
    """A note that says why the condition cannot be checked, if it cannot."""
    note: str = ""
    """A note on how it was applied."""
    grade: Ints | None = None
    """For the places that pass, how surely they do. Those with 0 are listed first."""
    evidence: Evidence | None = None
    feature: str = ""
    """The one feature or diet that it asks for, if any."""
    implies: str = ""
    """A diet that every place that passes caters for."""

    @property
    def implied(self) -> bool:
        return any(clause.implied for clause in self.clauses)

    @property
    def about_diet(self) -> bool:
        return any(clause.is_diet for clause in self.clauses)


def conditions(scope: Scope, query: Query) -> Iterator[Condition]:
    present = {type(clause.meaning) for clause in query.clauses}
    for kind in filter(present.__contains__, _KINDS):
        for group in query.groups(kind):
            if kind is When and all(clause.negated and clause.implied for clause in group):
                continue  # "Not Monday" is when they cannot go, and no wish for a shut place.
            options = [condition_of(scope, clause.meaning, clause.negated) for clause in group]
            if len(options) == 1:
                yield replace(options[0], clauses=group)
                continue
            graded = [option for option in options if option.grade is not None]
            yield Condition(
                joined([option.label for option in options], "or"),
                reduce(np.logical_or, [option.passes for option in options]),
                group,
                options[0].lacking if all(option.lacking for option in options) else "",
                grade=reduce(np.minimum, map(_grade, options)) if graded else None,
                evidence=first_of([option.evidence for option in graded if option.evidence]),
            )
    for clause, unreadable in query.each(q.Unreadable):
        yield Condition("", scope.mask(), [clause], unreadable.note)


def standing_conditions(scope: Scope, query: Query) -> tuple[list[Condition], list[str]]:
    """The preferences that the query does not override, and notes on those set aside."""
    standing = scope.asker.standing
    applied, notes = [], []
    # Diets add up. One that the line refuses is lifted, and one that it asks for is there already.
    settled = {
        f.name for c, f in query.each(q.Feature) if c.negated or [c] in query.groups(q.Feature)
    }
    if not query.waives("diet"):
        diets = (diet for diet in standing.diets if diet not in settled)
        applied += [condition_of(scope, q.Feature(diet)) for diet in diets]
    if standing.no_chains and not any(query.each(q.Chains)) and not query.waives("chains"):
        applied.append(condition_of(scope, q.Chains(wanted=False)))
    if standing.budget and not any(query.each(q.Price)) and not query.waives("price"):
        budget = condition_of(scope, q.Price(1, standing.budget))
        if budget.lacking:
            notes.append(tr("This data has no prices. Your budget is set aside."))
        elif standing.budget < 4:
            applied.append(budget)
    home = scope.asker.home
    if standing.within_km and scope.asker.private and not (home and home.latitude is not None):
        notes.append(
            tr("Your distance limit is set aside until you set a town or street as `!home`.")
        )
    return applied, notes


def _grade(condition: Condition) -> Ints:
    return tiers(condition.passes) if condition.grade is None else condition.grade


def _price_label(price: q.Price) -> str:
    lowest, highest = "$" * price.lowest, "$" * price.highest
    if lowest == highest:
        return lowest
    if price.lowest == 1:
        return tr("{price} or less", price=highest)
    if price.highest == 4:
        return tr("{price} or more", price=lowest)
    return tr("{lowest} to {highest}", lowest=lowest, highest=highest)


def condition_of(scope: Scope, meaning: q.Meaning, negated: bool = False) -> Condition:
    match meaning:
        case q.Price():
            return _price(scope, meaning, negated)
        case q.Feature(name) if name in DIETS and not negated:
            diet = catering(scope, name)
            passes, label = diet.grade < OUT, term(name)
            unknown = tr("This data does not say which places are “{diet}”.", diet=label)
            lacking = "" if passes.any() else unknown
            return Condition(label, passes, (), lacking, "", diet.grade, diet.evidence, name)
        case q.Feature(name):
            passes, label = scope.with_feature(name), term(name)
            unknown = tr("This data says nothing about “{feature}”.", feature=label)
            lacking = "" if passes.any() else unknown
            if negated:
                return Condition(refused(label), ~passes, lacking=lacking)
            return Condition(label, passes, lacking=lacking, feature=name)
        case When() | q.AlwaysOpen():
            return _hours(scope, meaning, negated)
        case q.NotShut(when):
            known = scope.column(lambda part: part.timetable.known)
            return Condition(tr("hours not known"), ~known | _hours(scope, when, False).passes)
        case q.MinAverage(stars):
            average = scope.column(lambda part: part.catalogue.average)
            passes = average < stars if negated else average >= stars
            lacking = tr("This data has no averages.") if np.isnan(average).all() else ""
            if negated:
                label = tr("averaging under {stars} ★", stars=number(stars, "g"))
            else:
                label = tr("averaging at least {stars} ★", stars=number(stars, "g"))
            return Condition(label, passes, lacking=lacking)
        case q.Chains(wanted):
            chains = scope.column(lambda part: part.catalogue.chain >= 0)
            if wanted != negated:
                return Condition(tr("chains"), chains)
            return Condition(tr("no chains"), ~chains)
        case _:
            rated = scope.mask(scope.asker.rated)
            return (
                Condition(tr("rated by you"), rated)
                if negated
                else Condition(tr("new to you"), ~rated)
            )


def _price(scope: Scope, price: q.Price, negated: bool) -> Condition:
    if negated and price.lowest > 1:
        price = q.Price(1, price.lowest - 1)
    elif negated:
        price = q.Price(min(price.highest + 1, 4), 4)
    prices = scope.details(lambda part: part.catalogue.price)
    passes = (prices >= price.lowest) & (prices <= price.highest)
    if prices.any() and not scope.main.catalogue.price.any():
        unknown = prices == 0
        note = tr("Only members have given prices here, so places with none come after.")
        return Condition(
            _price_label(price), passes | unknown, note=note, grade=unknown.view(np.int8)
        )
    lacking = "" if prices.any() else tr("This data has no prices.")
    return Condition(_price_label(price), passes, lacking=lacking)


def _hours(scope: Scope, when: When | q.AlwaysOpen, negated: bool) -> Condition:
    known = scope.column(lambda part: part.timetable.known)
    if isinstance(when, When):
        time = described(when)
        # Translators: {when} is "now", "late", "tomorrow at 7 pm" or the like.
        label = tr("not open {when}", when=time) if negated else tr("open {when}", when=time)
        passes = scope.column(lambda part: part.timetable.open(when, scope.asker.now))
    else:
        label = tr("not open 24 hours") if negated else tr("open 24 hours")
        passes = scope.column(lambda part: part.timetable.always)
    lacking = "" if known.any() else tr("This data has no opening hours.")
    return Condition(label, known & ~passes if negated else passes, lacking=lacking)
