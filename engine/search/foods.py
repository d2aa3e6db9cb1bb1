"""The places that serve a cuisine or a dish, going by categories, names, tips and reviews."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.core.text import fold
from engine.search import query as q
from engine.search.index import Scope
from engine.search.lexicon import WORDS
from engine.search.query import Clause, Query
from engine.search.subject import OUT, Subject, count_mentions, often, tiers

_STAPLES = frozenset(WORDS["staples"])
_SHOPS = ("Grocery", "Convenience Stores", "Drugstores", "Gas Stations", "Shopping", "Automotive")
_MOST_SPELLINGS = 3
_UNDESCRIBED = 4
"""The tier of ramen that nobody called spicy."""


def by_food(scope: Scope, query: Query) -> Subject:
    """The places that serve every food asked for. Other words are looked for in names and tips."""
    subject = Subject("", np.zeros(len(scope.asker.view), dtype=np.int8))
    labels = []
    for group in query.groups(q.Food):
        foods = [c.meaning for c in group if isinstance(c.meaning, q.Food) and not c.negated]
        if foods:
            either = reduce(np.minimum, [_serving(scope, food, subject) for food in foods])
            subject.tier = np.maximum(subject.tier, either)
            labels.append(" or ".join(food.label for food in foods))
    subject.label = " + ".join(dict.fromkeys(labels))
    for run in query.runs_of_words(negated=False):
        _narrow(scope, query, run, subject)
    if not subject.label:
        subject.tier = _not_for_a_meal(scope, query).view(np.int8)
    elif namesakes := scope.main.names.spelt(query.words):
        subject.tier[namesakes] = min(subject.tier.min(), OUT - 1)  # A place called Panini's.
    return subject


def having(scope: Scope, food: q.Food) -> Bools:
    """Places of the food's categories, or named after it."""
    return scope.in_categories(food.categories) | _called(scope, food)


def _not_for_a_meal(scope: Scope, query: Query) -> Bools:
    """The places to list last when no food is named: shops, or for a meal all non-restaurants."""
    restaurants = scope.in_categories(("Restaurants",))
    if any(filler.venue for _, filler in query.each(q.Filler)):
        return ~restaurants
    if query.fields or any(not isinstance(c.meaning, q.Filler | q.Negation) for c in query.clauses):
        return scope.in_categories(_SHOPS) & ~restaurants
    return scope.mask()


def _serving(scope: Scope, food: q.Food, subject: Subject) -> Ints:
    listed, called = scope.in_categories(food.categories), _called(scope, food)
    if not food.is_dish and listed.any():
        # A name counts only where the source gives no cuisine: not for "Wine Depot", a shop.
        return tiers(listed | called & scope.column(lambda part: part.unlabelled))
    mentions = count_mentions(scope, food.words[:_MOST_SPELLINGS])
    mentioned, known_for = mentions > 0, often(mentions)
    own = tuple(name for name in food.categories if fold(name) in food.words)
    best = scope.in_categories(own) | listed & (called | known_for)
    if mentioned.any():
        subject.dish, subject.mentions = food.words[0], mentions
    if food.words[0] in _STAPLES and listed.any():
        return tiers(best, listed & mentioned | called, listed, known_for)
    tier = tiers(best, called | known_for, listed & mentioned, mentioned)
    if ((tier < OUT) & ~scope.closed()).any():
        if not food.is_dish:
            subject.notes.append(f"No place is listed as {food.label}; these go by names and tips.")
        return tier
    if not listed.any():
        return tier
    kinds = [name for name in food.categories if scope.in_categories((name,)).any()]
    subject.notes.append(f"{_unmentioned(scope, food.words[0])} These are {kinds[0]} places.")
    return tiers(listed)


def _narrow(scope: Scope, query: Query, run: Sequence[Clause], subject: Subject) -> None:
    """Keep the places whose names or tips have these words, as in "spicy" ramen or "paczki"."""
    start, end = run[0].start, run[-1].end
    phrase = " ".join(query.words[start:end])
    mentions = count_mentions(scope, [phrase])
    called = scope.column(lambda part: part.names.with_words(fold(phrase).split()))
    tier = tiers(called | often(mentions), mentions > 0)
    describes = all(clause.meaning == q.Word(describes=True) for clause in run)
    otherwise = _UNDESCRIBED if subject.label and (describes or query.is_sentence) else OUT
    if not ((tier < OUT) & (subject.tier < OUT)).any():
        tier = np.full_like(tier, OUT)
        otherwise = _UNDESCRIBED if query.is_spoken_refusal else otherwise
    elif mentions.any():
        subject.dish, subject.mentions = phrase, mentions
    narrowed = np.minimum(tier, otherwise)
    narrowed = np.where(np.maximum(narrowed, subject.tier) < OUT, narrowed + subject.tier, OUT)

    # With the food beside them, the words may be one dish: "fish tacos", "polish boy".
    beside = [food for food, _ in query.each(q.Food) if end == food.start or start == food.end]
    whole = ""
    if beside:
        whole = " ".join(query.words[min(start, beside[-1].start) : max(end, beside[-1].end)])
    together = count_mentions(scope, [whole] if beside else [])
    if together.any():
        subject.dish, subject.mentions = whole, together
        narrowed = np.minimum(tiers(often(together), together > 0), np.minimum(narrowed + 2, OUT))
    elif (tier == OUT).all():
        subject.notes.append(_unmentioned(scope, phrase, subject.label))
    subject.tier = narrowed
    if whole and len(query.each(q.Food)) == 1 and (together.any() or describes):
        subject.label = whole.capitalize()
    elif not subject.label:
        subject.label = f"“{phrase}”" if otherwise == OUT or (tier < OUT).any() else ""
    elif otherwise == OUT or (tier < OUT).any():
        subject.label += f" with “{phrase}”"


def _unmentioned(scope: Scope, phrase: str, among: str = "") -> str:
    where = f" under {among}" if among else ""
    if scope.text.has_text:
        return f"Nothing{where} has “{phrase}” in its name, tips or reviews."
    return f"Nothing{where} is named “{phrase}”, and this data has no tips or reviews to search."


def _called(scope: Scope, food: q.Food) -> Bools:
    return scope.column(lambda part: part.called(food.words))
