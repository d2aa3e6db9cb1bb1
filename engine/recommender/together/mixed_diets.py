"""A table with several diets, which few places suit at once."""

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
from engine.search.query import Query
from engine.search.results import Asker, Found
from engine.search.subject import OUT

POOR_BELOW = 3.25
"""A place with a lower average comes last, whomever it suits."""
NEARBY_KM = 3.0
"""A place that suits every diet is worth going this far, if the search has a centre."""

Look = Callable[[Query, Asker], Found]


def for_all_diets(
    look: Look, finder: Finder, query: Query, asker: Asker, public: Collection[str]
) -> Found:
    """What `look` finds. Under several diets, the places that suit only some of them follow.

    An allergy never gives way. A row names only the diets that were typed, or are `public`.
    """
    strict = look(query, asker)
    groups = (group for group in query.groups(q.Feature) if len(group) == 1)
    typed = {c: c.meaning.name for (c,) in groups if c.is_diet and isinstance(c.meaning, q.Feature)}
    typed = {clause: diet for clause, diet in typed.items() if not clause.allergy}
    refused = {feature.name for clause, feature in query.each(q.Feature) if clause.negated}
    stored = () if query.waives("diet") else asker.standing.diets
    diets = [*dict.fromkeys([*typed.values(), *(diet for diet in stored if diet not in refused)])]
    allergens = [food for clause, food in query.each(q.Ingredient) if clause.allergy]
    kept = {food.diet for food in allergens if food.diet}
    # An allergy that is not named may be the reason for a diet: "gluten free, severe allergy".
    unnamed = not all(food.label for food in allergens)
    if len(kept.union(diets)) < 2 or len(strict.named) or unnamed:
        return strict
    loose = look(query.without(typed), replace(asker, standing=replace(asker.standing, diets=())))
    if not len(loose.rows):
        return strict
    found, scope = _with_those_nearby(loose, strict), finder.scope(asker)
    each = [catering(scope, diet) for diet in dict.fromkeys([*diets, *sorted(kept)])]
    grades = np.array([diet.grade[found.rows] for diet in each], dtype=np.int32)
    unmet = grades == OUT
    poor = asker.view.column("average", found.rows) < POOR_BELOW
    if not found.categories:
        poor |= scope.details(lambda part: part.treats)[found.rows]
    keys = (poor, unmet.sum(axis=0), found.tier, np.where(unmet, 0, grades).max(axis=0) > 0)
    named = {*public, *typed.values(), *kept}

    def evidence(row: int) -> str:
        said = loose.evidence(row) if loose.evidence else ""
        return " · ".join(filter(None, [_suitability(each, row, named), said]))

    unsaid = [diet for diet in diets if diet not in typed.values()]
    warning = advice(query.without(typed).clauses)
    return replace(
        found,
        heading=", ".join(dict.fromkeys([found.heading, *map(term, typed.values())])),
        tier=_ranks(*keys),
        evidence=evidence,
        notes=tuple(
            filter(None, [advice(query.clauses), *(n for n in found.notes if n != warning)])
        ),
        standing_applied=(*found.standing_applied, *map(term, unsaid)),
        standing_diets=(*found.standing_diets, *unsaid),
    )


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
    )


def _ranks(*keys: Ints | Bools) -> Ints:
    """One tier that sorts as these keys do in turn."""
    tier = np.zeros(len(keys[0]), dtype=np.int32)
    for key in keys:
        tier = tier * (int(key.max()) + 1) + key.astype(np.int32)
    return tier


def _suitability(diets: list[Catering], row: int, named: Collection[str]) -> str:
    unmet = [each.diet for each in diets if each.grade[row] == OUT]
    if not unmet:
        sure = not any(each.grade[row] for each in diets)
        return tr("Listed for every diet here") if sure else tr("Likely to suit every diet here")
    if set(unmet) <= set(named):
        return tr("Not known to have {diets} food", diets=joined([*map(term, unmet)], "or"))
    if len(unmet) == len(diets):
        return tr("Not known to suit the diets here")
    return tr("Not known to suit {some} of the {all} diets", some=len(unmet), all=len(diets))
