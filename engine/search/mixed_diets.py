"""Diets that few places suit: several at once, or one beside a food."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.language.formats import joined
from engine.language.translation import term, tr
from engine.search import query as q
from engine.search.filters.diets import Catering, catering
from engine.search.filters.exclusions import advice
from engine.search.finder import Finder
from engine.search.outing_time import SHUT, with_opening
from engine.search.query import Clause, Query
from engine.search.results import Asker, Found
from engine.search.subject import OUT

POOR_BELOW = 2.75
"""A place with a lower average comes last, whomever it suits."""
NEARBY_KM = 3.0
"""A place that suits every diet is worth going this far, if the search has a centre."""
_ENOUGH = 5

Look = Callable[[Query, Asker], Found]


def for_all_diets(
    look: Look,
    finder: Finder,
    query: Query,
    asker: Asker,
    public: Collection[str],
    lone_too: bool = False,
) -> Found:
    """What `look` finds. Under several diets, the places that suit only some of them follow.

    With `lone_too`, so do places not known to suit a lone diet, if too few serve the food.
    An allergy never gives way. A row names only the diets that were typed, or are `public`.
    """
    strict = look(query, asker)
    if not (asker.standing.diets or any(clause.is_diet for clause in query.clauses)):
        return strict
    allergens = [food for clause, food in query.each(q.Ingredient) if clause.allergy]
    # An allergy that is not named may be the reason for a diet: "gluten free, severe allergy".
    if not all(food.label for food in allergens):
        return strict
    kept = {food.diet for food in allergens if food.diet}
    typed, diets = _yielding(query, asker, kept)
    several = len(kept.union(diets)) > 1
    foods = {food.shown for clause, food in query.each(q.Food) if not clause.negated}
    scarce = lone_too and foods and (strict.set_aside or len(strict.rows) < _ENOUGH)
    if not (diets and (several or scarce)) or len(strict.named):
        return strict
    standing = replace(asker.standing, diets=tuple(kept.intersection(asker.standing.diets)))
    loose = look(query.without(typed), replace(asker, standing=standing))
    if not len(loose.rows) or len(loose.named):
        return strict
    found, scope = _with_those_nearby(loose, strict), finder.scope(asker)
    each = [catering(scope, diet) for diet in (*diets, *sorted(kept))]
    if not several:
        found = found.only(~each[0].ruled_out[found.rows])
        enough = len(strict.rows) >= _ENOUGH and strict.set_aside == loose.set_aside
        if enough or not (len(found.rows) and foods.isdisjoint(loose.set_aside)):
            return strict
    elif not found.categories:
        treats = scope.details(lambda part: part.treats)[found.rows]
        found = found if treats.all() else found.only(~treats)
    grades = np.array([diet.grade[found.rows] for diet in each], dtype=np.int32)
    unmet = grades == OUT
    poor = several & (asker.view.column("average", found.rows) < POOR_BELOW)
    fit = _ranks(found.tier, np.where(unmet, 0, grades).max(axis=0) > 0)
    # The gap keeps a place that is shut ahead of those that suit fewer.
    tier = _ranks(poor, unmet.sum(axis=0)) * (int(fit.max()) + SHUT) + fit
    named = {*public, *typed.values(), *kept}

    def evidence(row: int) -> str:
        said = loose.evidence(row).split(" · ") if loose.evidence else []
        return " · ".join(dict.fromkeys(filter(None, [*_suitability(each, row, named), *said])))

    unsaid = [diet for diet in diets if diet not in typed.values()]
    warning = advice(query.without(typed).clauses)
    found = replace(
        found,
        heading=", ".join(dict.fromkeys([found.heading, *map(term, typed.values())])),
        tier=tier,
        suits_all=~unmet.any(axis=0) if several else None,
        evidence=evidence,
        notes=tuple(
            filter(None, [advice(query.clauses), *(n for n in found.notes if n != warning)])
        ),
        standing_applied=(*found.standing_applied, *map(term, unsaid)),
        standing_diets=(*found.standing_diets, *unsaid),
    )
    return with_opening(scope, query, found)


def _yielding(query: Query, asker: Asker, kept: set[str]) -> tuple[dict[Clause, str], list[str]]:
    """The typed diets that may give way, and those with the stored ones. The `kept` may not."""
    groups = (group for group in query.groups(q.Feature) if len(group) == 1)
    asked = {c: c.meaning.name for (c,) in groups if c.is_diet and isinstance(c.meaning, q.Feature)}
    firm = {*kept, *(diet for clause, diet in asked.items() if clause.allergy)}
    typed = {clause: diet for clause, diet in asked.items() if diet not in firm}
    firm.update(feature.name for clause, feature in query.each(q.Feature) if clause.negated)
    stored = () if query.waives("diet") else asker.standing.diets
    return typed, [*dict.fromkeys([*typed.values(), *(d for d in stored if d not in firm)])]


def _with_those_nearby(loose: Found, strict: Found) -> Found:
    """`loose`, and the places that suit all and lie a little beyond its radius."""
    if loose.distance_km is None or strict.distance_km is None or strict.set_aside:
        return loose
    more = ~np.isin(strict.rows, loose.rows) & (strict.distance_km <= NEARBY_KM)
    relevance = loose.relevance
    if relevance is not None:
        theirs = np.zeros(len(strict.rows)) if strict.relevance is None else strict.relevance
        relevance = np.concatenate([relevance, theirs[more]])
    return replace(
        loose,
        rows=np.concatenate([loose.rows, strict.rows[more]]),
        tier=np.concatenate([loose.tier, np.full(np.count_nonzero(more), loose.tier.max())]),
        distance_km=np.concatenate([loose.distance_km, strict.distance_km[more]]),
        relevance=relevance,
        setback=None,
        detour=None,
    )


def _ranks(*keys: Ints | Bools) -> Ints:
    """One tier that sorts as these keys do in turn."""
    tier = np.zeros(len(keys[0]), dtype=np.int32)
    for key in keys:
        tier = tier * (int(key.max()) + 1) + key.astype(np.int32)
    return tier


def _suitability(diets: list[Catering], row: int, named: Collection[str]) -> list[str]:
    if unmet := [each for each in diets if each.grade[row] == OUT]:
        if all(each.diet in named for each in unmet):
            names = joined([term(each.diet) for each in unmet], "or")
            return [tr("Not known to have {diets} food", diets=names)]
        if len(unmet) == len(diets):
            return [tr("Not known to suit the diets here")]
        return [tr("Not known to suit {some} of the {all} diets", some=len(unmet), all=len(diets))]
    likely = [each for each in diets if each.grade[row]]
    if not all(each.diet in named for each in diets):
        return [
            tr("Likely to suit every diet here") if likely else tr("Listed for every diet here")
        ]
    return [each.evidence(row) for each in diets]
