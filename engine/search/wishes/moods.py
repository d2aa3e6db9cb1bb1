"""How well places suit a mood, going by their categories, features and prices."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.core.arrays import Bools
from engine.core.places import DIETS
from engine.language.lexicon import CATEGORIES
from engine.search import query as q
from engine.search.filters.conditions import condition_of
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.subject import Subject, count_mentions, often
from engine.search.vocabulary import STAND_INS
from engine.search.wishes.mood_rules import RULES

# What each sign is worth, in predicted stars.
_KIND, _FIRST_FEATURE, _OTHER_FEATURE, _WRONG_PRICE = map(np.float32, (0.7, 0.8, 0.25, -0.8))
_DAWN, _MORNING_ENDS, _LATE = 5 * 60, 11 * 60, 22 * 60 + 30


def apply_mood(scope: Scope, mood: q.Mood, subject: Subject) -> Bools:
    """Weigh the subject's places by a mood. Returns those that have a sign of suiting it."""
    kinds = scope.in_categories(mood.kinds)
    features = [scope.with_feature(name) for name in mood.features]
    signs = kinds | features[0] if features else kinds
    stars = _KIND * kinds
    for at, having in enumerate(features):
        stars += (_OTHER_FEATURE if at else _FIRST_FEATURE) * having
    if mood.prices:
        price = scope.details(lambda part: part.catalogue.price)
        stars += _WRONG_PRICE * ((price > 0) & (price < mood.prices[0]) | (price > mood.prices[1]))
    if mood.sit_down and not subject.categories:
        subject.keep(~scope.in_categories(CATEGORIES["not_sit_down"]))
    if mood.rule:
        choice = RULES[mood.rule](scope)
        chosen = choice.passes & kinds if mood.rule == "different" else choice.passes
        chosen = chosen if subject.has_any(chosen) else choice.passes
        if not subject.has_any(chosen):
            return scope.mask()
        subject.keep(signs := chosen)
        subject.notes.append(choice.note)
        subject.evidence += filter(None, [choice.evidence])
        stars += 0 if choice.stars is None else choice.stars
    if stars.any():
        subject.weigh(stars)

    def evidence(row: int) -> str:
        listed = [name for name, having in zip(mood.features, features, strict=True) if having[row]]
        if listed:
            return f"Listed as: {', '.join(listed)}"
        return f"{mood.label.capitalize()}, going by its kind" if kinds[row] else ""

    subject.evidence.append(evidence)
    return signs


def refuse_mood(scope: Scope, mood: q.Mood, subject: Subject) -> None:
    """Leave out the places that have a sign of a mood."""
    signs = scope.in_categories(mood.kinds) | often(count_mentions(scope, mood.words[:1]))
    if mood.rule in ("famous", "gem", "small"):
        signs = RULES[mood.rule](scope).passes
    subject.keep(~signs)


def stand_ins(scope: Scope, query: Query) -> Iterator[tuple[Clause, q.Mood, str]]:
    """Each filter that the data lacks and a mood can stand in for, with why it is needed."""
    for clause in query.clauses:
        if clause.meaning == q.Sort("price") and condition_of(scope, q.Price(1, 1)).lacking:
            yield clause, STAND_INS["cheap"], "This data has no prices."
        if not clause.negated and (mood := _stand_in(clause)):
            if isinstance(clause.meaning, q.Elsewhere):
                yield clause, mood, f"I cannot place “{clause.meaning.label}” on the map."
            elif (condition := condition_of(scope, clause.meaning)).lacking:
                yield clause, mood, condition.lacking


def _stand_in(clause: Clause) -> q.Mood | None:
    match clause.meaning:
        case q.Feature(name) if name not in DIETS:
            mood = STAND_INS.get(name, q.Mood(name))
            return replace(mood, label=name, words=mood.words or (name, clause.text))
        case q.Price(lowest, highest) if lowest > 2 or (lowest, highest) in ((1, 1), (1, 2)):
            return STAND_INS["dear" if lowest > 2 else "cheap"]
        case When(start=int(start)) if start >= _LATE:
            return STAND_INS["late"]
        case When(start=int(start), minutes=minutes) if start + minutes <= _MORNING_ENDS:
            return STAND_INS["early"] if start >= _DAWN else None
        case q.AlwaysOpen():
            return STAND_INS["late"]
        case q.Elsewhere(label, landmark=True):
            return q.Mood(f"near {label}", words=(label.lower(),))
    return None
