"""The conditions that leave out refused cuisines, ingredients and names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.core.display import listed
from engine.core.text import fold
from engine.language.formats import joined
from engine.language.frequency import is_chat
from engine.language.translation import term, tr, trn
from engine.search import query as q
from engine.search.filters.conditions import Condition
from engine.search.filters.diets import catering
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.subject import OUT, count_mentions, quoted, refused
from engine.search.wishes.foods import having

_KINDS_NAMED = 4
_PLACES_NAMED = 2


def exclusions(scope: Scope, query: Query) -> Iterator[Condition]:
    wanted = [food for clause, food in query.each(q.Food) if not clause.negated]
    for clause in query.clauses:
        if isinstance(clause.meaning, q.Food) and clause.negated:
            yield _without_food(scope, clause, clause.meaning, wanted)
        elif isinstance(clause.meaning, q.Ingredient) and clause.negated:
            yield _without_ingredient(scope, clause, clause.meaning, wanted)
    for run in query.runs_of_words(negated=True):
        if run[0].allergy or len(run) > 1 or not is_chat(run[0].text):
            yield from _without_names(scope, run)
    shown = (scope.asker.view.row_of(p.place_id) for c, p in query.each(q.Listed) if c.negated)
    if rows := [row for row in shown if row is not None]:
        yield _without_places(scope, rows)


def advice(clauses: Sequence[Clause]) -> str:
    """The advice to ask the restaurant, if there is an allergy or a diet among these."""
    if allergies := [clause for clause in clauses if clause.allergy]:
        if not (about := listed([*dict.fromkeys(filter(None, map(need_name, allergies)))])):
            return tr(
                "I can't see ingredients. With an allergy, ask the restaurant about it first."
            )
        return tr(
            "I can't see ingredients. With an allergy, ask the restaurant about {allergens}.",
            allergens=about,
        )
    needs = [
        # Translators: {diet} is "vegan", "halal" or the like. It fills {needs} below.
        tr("{diet} food", diet=need_name(c)) if c.is_diet and not c.is_dietary else need_name(c)
        for c in clauses
        if c.is_need and label_of(c)
    ]
    if not (about := listed([*dict.fromkeys(needs)])):
        return ""
    return tr("I can't see ingredients, so ask the restaurant about {needs}.", needs=about)


def need_name(need: Clause) -> str:
    """An allergy or a diet as it is shown, such as "pork" or "vegan"."""
    return term(label_of(need))


def need_as_wish(need: Clause) -> str:
    """Such as "no pork" or "vegan"."""
    return _free_of(need_name(need)) if need.negated else need_name(need)


def _free_of(name: str) -> str:
    return tr("no {ingredient}", ingredient=name)


def label_of(need: Clause) -> str:
    """The English name of an allergy or a diet, which tells it from others."""
    match need.meaning:
        case q.Ingredient(label) | q.Feature(label):
            return label
    return need.text


def _asked_categories(wanted: Sequence[q.Food], unwanted: str) -> set[str]:
    """The categories that the query asks for by name, or for a dish other than the refused one."""
    others = (food for food in wanted if food.label.lower() != unwanted.lower())
    return {name for food in others for name in food.categories[: None if food.is_dish else 1]}


def _without_food(
    scope: Scope, clause: Clause, food: q.Food, wanted: Sequence[q.Food]
) -> Condition:
    """Leave out a cuisine, or those that serve a dish. "Italian but not pasta" keeps Italian."""
    if food.is_dish and (asked := _asked_categories(wanted, food.label)):
        food = replace(
            food, categories=tuple(name for name in food.categories if name not in asked)
        )
    return Condition(refused(food.shown), ~having(scope, food), [clause])


def _without_ingredient(
    scope: Scope, clause: Clause, ingredient: q.Ingredient, wanted: Sequence[q.Food]
) -> Condition:
    """Leave out the kinds of place built on an ingredient, apart from a kind that is asked for."""
    label, name = ingredient.label, term(ingredient.label)
    diet = catering(scope, ingredient.diet) if ingredient.diet else None
    if diet and clause.allergy and (diet.grade < OUT).any():
        suited = Condition(_free_of(name), diet.grade < OUT, [clause], implies=ingredient.diet)
        return replace(suited, grade=diet.grade, evidence=diet.evidence)
    asked = _asked_categories(wanted, label)
    suitable = scope.with_feature(ingredient.diet)
    risky = scope.column(lambda part: part.called(ingredient.words)).copy()
    left_out: list[str] = []
    kept: list[str] = []
    for kind in ingredient.cuisines:
        places = having(scope, kind)
        if not asked.isdisjoint(kind.categories):
            kept += [food.shown for food in wanted if set(food.categories) & set(kind.categories)]
        elif places.any():
            risky |= places
            left_out.append(kind.label)
    if kept:
        note = tr(
            "You asked for {cuisines}, where {ingredient} can be hard to avoid.",
            cuisines=listed([*dict.fromkeys(kept)]),
            ingredient=name,
        )
        suitable = suitable | (count_mentions(scope, [f"{label} free"]) > 0) & ~risky
    elif left_out and not wanted:
        kinds = [*map(term, left_out[:_KINDS_NAMED])]
        # Translators: It ends a list of cuisines: "Thai, Chinese and the like".
        kinds += [tr("the like")] * (len(left_out) > _KINDS_NAMED)
        note = tr(
            "To avoid {ingredient} I left out {cuisines}.", ingredient=name, cuisines=listed(kinds)
        )
        if suitable.any():
            note += " " + tr(
                "Places known to be {diet} stay in, and come first.", diet=term(ingredient.diet)
            )
    elif clause.is_need:
        note = ""
    else:
        note = tr("I can't see ingredients, so check the menu for {ingredient}.", ingredient=name)
    is_cuisine = label.title() in left_out
    heading = refused(term(label.title())) if is_cuisine else _free_of(name)
    return Condition(
        heading,
        ~risky | suitable,
        [clause],
        note=note,
        grade=(~suitable).view(np.int8) if suitable.any() else None,
    )


def _without_names(scope: Scope, run: Sequence[Clause]) -> list[Condition]:
    """Words joined by "and" are one name if a place has it, and else several."""
    whole = _without_name(scope, run)
    gap = next((at for at in range(1, len(run)) if run[at - 1].end < run[at].start), 0)
    if not (gap and whole.lacking):
        return [whole]
    for clause in run:
        clause.implied = False
    return [_without_name(scope, run[:gap]), *_without_names(scope, run[gap:])]


def _without_name(scope: Scope, run: Sequence[Clause]) -> Condition:
    phrase = " ".join(clause.text for clause in run)
    words = fold(phrase).split()
    named = scope.column(lambda part: part.names.with_words(words))
    if run[0].allergy:
        return Condition(_free_of(quoted(phrase)), ~named, run)
    if not named.any():
        whole = [match for match in scope.matches(words) if match.fit.whole]
        named = scope.mask(row for match in whole for row in match.rows.tolist())
    if named.any():
        return Condition(refused(quoted(phrase)), ~named, run)
    for clause in run:
        clause.implied = True
    lacking = tr("No cuisine or name here is “{words}”.", words=phrase)
    return Condition(refused(quoted(phrase)), ~named, run, lacking)


def _without_places(scope: Scope, rows: Sequence[int]) -> Condition:
    names = [*dict.fromkeys(scope.asker.view.place(row).name for row in rows)]
    if len(names) <= _PLACES_NAMED:
        label = refused(joined(names, "or"))
    else:
        label = trn("not {count} place shown", "not {count} places shown", len(names))
    return Condition(label, ~scope.with_chains(rows))
