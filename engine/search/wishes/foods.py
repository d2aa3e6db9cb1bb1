"""The places that serve a cuisine, a dish, or the same food as a named place."""

from functools import reduce

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.text import fold
from engine.language.formats import joined
from engine.language.lexicon import CATEGORIES, word_set
from engine.language.translation import term, tr, trc
from engine.search import query as q
from engine.search.index import Scope
from engine.search.query import Query
from engine.search.subject import IN_THE_NAME, OFTEN, OUT, Subject, count_mentions, often, tiers
from engine.search.wishes.same_business import same_business

_STAPLES = word_set("staples")
_LIGHT = frozenset((*CATEGORIES["treats"], *CATEGORIES["light_meals"], *CATEGORIES["shops"]))
_PLENTY = 40
"""Among this many places of a cuisine, a coffee shop that is listed under it comes last."""
_POOR = 3.0
_MAIN_STARS = np.float32(0.8)
"""What being its main business is worth, where nearness is asked for."""
_TALKED_OF = 0.15
"""A cuisine is a place's main business if this share of its reviews name it."""
_MOST_SPELLINGS = 3
_DISHES = 3
_COMPOUND_FROM = 7
"""A dish with this many letters counts at the start of a longer word: Schnitzelhaus."""
_VAGUE = frozenset(
    {"Fast Food", "Bars", *CATEGORIES["sidelines"], *CATEGORIES["venues"], *CATEGORIES["shops"]}
)
_BETTER_BY, _HIGHEST_NEEDED = 0.25, 4.5


def by_food(scope: Scope, query: Query) -> tuple[Subject, list[str]]:
    """The places that serve every food asked for, and the dishes to rank them by in reviews."""
    subject = Subject("", np.zeros(len(scope.asker.view), dtype=np.int8))
    labels: list[str] = []
    dishes: list[str] = []
    near = any(map(_is_near, query.clauses))
    for group in query.groups(q.Food):
        foods = [c.meaning for c in group if isinstance(c.meaning, q.Food) and not c.negated]
        if foods:
            serving = [_serving(scope, food, subject, dishes, near) for food in foods]
            subject.tier = np.maximum(subject.tier, reduce(np.minimum, serving))
            subject.categories += [name for food in foods for name in food.categories]
            labels.append(joined([*dict.fromkeys(food.shown for food in foods)], "or"))
    subject.label = " + ".join(dict.fromkeys(labels))
    if labels and (namesakes := scope.main.names.spelt(query.words)):
        subject.tier[namesakes] = min(subject.tier.min(), OUT - 1)  # A place called Panini's.
    return subject, dishes


def having(scope: Scope, food: q.Food) -> Bools:
    """Places of the food's categories, or named after it."""
    return scope.in_categories(food.categories) | _called(scope, food)


def unmentioned(scope: Scope, phrase: str) -> str:
    if scope.text.has_text:
        return tr("Nothing has “{words}” in its name, tips or reviews.", words=phrase)
    return tr(
        "Nothing is named “{words}”, and this data has no tips or reviews to search.", words=phrase
    )


def _serving(scope: Scope, food: q.Food, subject: Subject, dishes: list[str], near: bool) -> Ints:
    listed, called = scope.in_categories(food.categories), _called(scope, food)
    if not food.is_dish and listed.any():
        # A name counts only where the source gives no cuisine: not for "Wine Depot", a shop.
        listed = listed | called & scope.details(lambda part: part.unlabelled)
        if food.label in CATEGORIES["headings"]:
            return tiers(scope.in_categories((food.label,)), listed)
        meals = listed
        if food.label not in _LIGHT and np.count_nonzero(listed) >= _PLENTY:
            meals = listed & ~scope.details(lambda part: part.treats)
        main = _is_main(scope, food, called)
        if near:  # A tier would beat any distance.
            subject.weigh(_MAIN_STARS * main)
        return tiers(meals & (main | near), meals, listed)
    if len(food.words[0]) >= _COMPOUND_FROM and food.words[0].isalpha():
        called = called | scope.mask(scope.main.names.completing(food.words[:1])[0])
    # A poor place does not lead on the strength of its name.
    poor = called & (scope.column(lambda part: part.catalogue.average) <= _POOR)
    called = called & ~poor
    spellings = food.words[:_MOST_SPELLINGS]
    mentions = count_mentions(scope, spellings)
    mentioned, known_for = mentions > 0, often(mentions)
    own = (food.label, *(name for name in food.categories if fold(name) in food.words))
    best = scope.in_categories(own) | listed & (called | known_for)
    if mentioned.any():
        dishes.append(max(spellings, key=lambda words: len(scope.mentions(words)[0])))
    if food.words[0] in _STAPLES and listed.any():
        return tiers(best, listed & mentioned | called, listed | poor, known_for)
    tier = tiers(best, called | known_for, listed & mentioned, mentioned | poor)
    if not listed.any() and mentioned.any():
        tier = tiers(tier < OUT)  # Reviews are all there is, and they give a finer order.
        subject.weigh(IN_THE_NAME * (best | called))
    if ((tier < OUT) & ~scope.closed()).any():
        if not food.is_dish:
            subject.notes.append(
                tr(
                    "No place is listed as {cuisine}; these go by names and tips.",
                    cuisine=food.shown,
                )
            )
        elif not scope.text.has_text and listed.any():
            unknown = tier == OUT
            guess = tr("May have {dish}, going by its kind", dish=term(food.words[0]))
            subject.evidence.append(lambda row: guess if unknown[row] else "")
            return tiers(best, called, listed | poor)
        return tier
    if not listed.any():
        return tier
    kinds = [name for name in food.categories if scope.in_categories((name,)).any()]
    instead = tr("These are {cuisine} places.", cuisine=term(kinds[0]))
    subject.notes.append(f"{unmentioned(scope, term(food.words[0]))} {instead}")
    return tiers(listed)


def _is_near(clause: q.Clause) -> bool:
    match clause.meaning:
        case q.Inside(near=near):
            return near and not clause.negated
    return isinstance(clause.meaning, q.Near | q.NearMe | q.Within) and not clause.negated


def _is_main(scope: Scope, food: q.Food, called: Bools) -> Bools:
    """Where a cuisine is the main business, or is what reviewers talk of. No poor place leads."""
    main = called | ~scope.details(lambda part: part.on_the_side(food))
    rows, times = max(map(scope.mentions, food.words[:_MOST_SPELLINGS]), key=lambda m: len(m[0]))
    main[rows[(times >= OFTEN) & (times >= _TALKED_OF * scope.text.texts[rows])]] = True
    return main & ~(scope.column(lambda part: part.catalogue.average) < _POOR)


def _called(scope: Scope, food: q.Food) -> Bools:
    return scope.column(lambda part: part.called(food.words))


def apply_likeness(scope: Scope, like: q.Like, subject: Subject) -> list[str]:
    """Keep other places that share its cuisine, unless the search names a food itself.

    If it has no cuisine, returns its dishes, to rank the others by in reviews.
    """
    if (row := scope.asker.view.row_of(like.place_id)) is None:
        return []
    place, own = scope.asker.view.place(row), same_business(scope, row)
    subject.keep(~own)
    cuisines = tuple(name for name in place.cuisines if name not in _VAGUE) or place.cuisines
    if cuisines and not subject.categories:
        shared = sum(scope.in_categories((name,)).view(np.int8) for name in cuisines)
        subject.keep(np.asarray(shared > 0))
        subject.tier = np.maximum(subject.tier, 2 * np.asarray(shared) < len(cuisines))
        subject.categories += cuisines
    # Translators: A heading. {food} is a cuisine, a dish or "Places".
    subject.label = tr("{food} like {place}", food=subject.label or tr("Places"), place=place.name)
    if like.better:
        _keep_better(scope, own, place.name, subject)
    return [] if cuisines else [fold(dish.words) for dish in scope.text.known_for(row)[:_DISHES]]


def _keep_better(scope: Scope, own: Bools, name: str, subject: Subject) -> None:
    average = scope.column(lambda part: part.catalogue.average)
    known = average[own & ~np.isnan(average)]
    better = average >= min(known.mean() + _BETTER_BY, _HIGHEST_NEEDED) if len(known) else own
    if subject.has_any(better):
        subject.keep(better)
        subject.label += ", " + tr("better rated")
    else:
        reason = tr("None is known to be better rated than {place}.", place=name)
        subject.give_up(trc("wish", "better"), reason, named=False)
