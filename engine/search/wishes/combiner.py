"""Puts a search's foods, moods and other words together as one subject."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.arrays import Bools
from engine.language.frequency import is_chat, is_english
from engine.language.lexicon import CATEGORIES
from engine.language.translation import term, tr
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.subject import (
    IN_THE_NAME,
    OUT,
    Subject,
    as_asked,
    count_mentions,
    mentioning,
    often,
    quoted,
    refused,
    tiers,
)
from engine.search.wishes.foods import apply_likeness, by_food, unmentioned
from engine.search.wishes.free_words import (
    Reviewed,
    asks_for_places,
    is_a_mood,
    is_a_question,
    named_after,
    plain_words,
    read_dishes,
    read_reviews,
    refused_runs,
    runs_of_wishes,
)
from engine.search.wishes.moods import apply_mood, refuse_mood, stand_ins

_UNSUITED = 4
"""The tiers that ramen drops when nobody called it spicy."""


def by_wish(scope: Scope, query: Query) -> Subject:
    """The places that serve every food asked for, weighed by the moods and the other words."""
    subject, dishes = by_food(scope, query)
    for _, like in query.each(q.Like):
        dishes += apply_likeness(scope, like, subject)
    has_food = bool(subject.label)
    dishes += _unlisted_needs(scope, query)
    moods = [(clause, mood, "") for clause, mood in query.each(q.Mood) if not clause.negated]
    moods += stand_ins(scope, query) if scope.loosen else ()
    runs = runs_of_wishes(query)
    unwanted = refused_runs(scope, query)
    reviewed = _read(scope, query, runs, dishes, moods, bool(unwanted))
    labels: list[str] = []
    if reviewed and not (has_food or moods or unwanted or reviewed.having or dishes):
        # No word marks places out. Only a request for places is still scored as a whole.
        if reviewed.words and asks_for_places(query):
            runs, labels = [], [quoted(" ".join(reviewed.words))]
        else:
            reviewed = None
    if reviewed:
        subject.weigh(reviewed.stars)
        subject.evidence.append(reviewed.evidence)
    suited = [_suit_mood(scope, *mood, subject, labels) for mood in moods]
    suited += _suit_words(scope, query, runs, reviewed, subject, labels)
    if signs := [places for places in suited if places is not None]:
        signs += [reviewed.close] if reviewed and reviewed.close is not None else []
        otherwise = _UNSUITED if has_food and scope.loosen else OUT
        unsuited = ~np.logical_or.reduce(signs)
        subject.tier = np.minimum(subject.tier, OUT - otherwise * unsuited.view(np.int8))
        subject.tier += otherwise * unsuited.view(np.int8)
        _lift_whole_dish(scope, query, subject, labels)
    subject.only_refuses = bool(unwanted) and not (has_food or labels)
    for run in unwanted if reviewed else ():
        subject.answered += run
        labels.append(refused(quoted(" ".join(clause.text for clause in run))))
    _leave_out_services(scope, subject)
    for clause, mood in query.each(q.Mood):
        if clause.negated:
            refuse_mood(scope, mood, subject)
            labels.append(refused(as_asked(clause)))
    if not has_food:
        weighed = subject.relevance is not None and not subject.only_refuses
        subject.tier = np.maximum(subject.tier, _not_for_a_meal(scope, query, weighed))
    label = ", ".join(dict.fromkeys(filter(None, [subject.label, *labels])))
    subject.label = label[:1].upper() + label[1:]
    return subject


def _unlisted_needs(scope: Scope, query: Query) -> list[str]:
    """The words of reviews that stand for a diet that no place lists, or an unnamed allergy."""
    diets = [feature.name for clause, feature in query.each(q.Feature) if clause.is_diet]
    words = [diet for diet in diets if not scope.with_feature(diet).any()]
    words += ["allergy" for _, ingredient in query.each(q.Ingredient) if not ingredient.label]
    return [word for word in words if len(scope.mentions(word)[0])]


def _read(
    scope: Scope,
    query: Query,
    runs: Sequence[str],
    dishes: Sequence[str],
    moods: Sequence[tuple[Clause, q.Mood, str]],
    refuses: bool,
) -> Reviewed | None:
    """What reviews say of everything that categories and filters do not answer."""
    question = is_a_question(query)
    phrases = list(dishes)
    for clause, mood, _ in moods:
        in_the_line = not isinstance(clause.meaning, When | q.AlwaysOpen | q.Sort)
        if not (question and in_the_line and is_a_mood(clause.text.split())):
            phrases += mood.words[: 1 if runs or len(moods) > 1 else 2]
    worded = any(mood.words for _, mood, _ in moods)
    cuisines = any(not food.is_dish for _, food in query.each(q.Food))
    left_over = asks_for_places(query) and not (cuisines or dishes or moods) and plain_words(query)
    needs = any(c.is_diet or c.allergy for c in query.clauses)
    if runs or worded or refuses or left_over or (dishes and (cuisines or needs) and question):
        return read_reviews(scope, query, runs, phrases) or read_dishes(scope, dishes)
    return read_dishes(scope, dishes)


def _suit_mood(
    scope: Scope, clause: Clause, mood: q.Mood, lacking: str, subject: Subject, labels: list[str]
) -> Bools | None:
    """The places that suit a mood, or None if it had to be set aside."""
    if lacking and subject.label:
        mood = replace(mood, kinds=())  # Among Chinese places, "Diners" does not mean cheap.
    signs = apply_mood(scope, mood, subject)
    reviewed = mentioning(scope, mood.words)
    if not subject.has_any((signs | reviewed) & ~scope.closed()):
        if not lacking:
            wish = as_asked(clause)
            subject.give_up(wish, tr("Nothing here is known for “{wish}”.", wish=wish))
        return None
    if lacking:
        subject.answered.append(clause)
        reason = lacking.removesuffix(".")
        if subject.has_any(reviewed):
            # Translators: {reason} is a sentence without its full stop.
            subject.notes.append(tr("{reason}, so these go by reviews.", reason=reason))
        else:
            subject.notes.append(tr("{reason}, so these go by the kind of place.", reason=reason))
    labels.append(term(mood.label))
    subject.categories += mood.kinds
    return signs | reviewed


def _suit_words(
    scope: Scope,
    query: Query,
    runs: Sequence[str],
    reviewed: Reviewed | None,
    subject: Subject,
    labels: list[str],
) -> list[Bools]:
    """For each run of words that is found, the places that have it. Others are set aside."""
    suited, missing = [], []
    for run in runs:
        having = named_after(scope, run)
        if subject.has_any(having):
            subject.weigh(IN_THE_NAME * having)
        if reviewed and run in reviewed.having:
            having = having | reviewed.having[run]
        if subject.has_any(having & ~scope.closed()):
            suited.append(having)
            labels.append(quoted(run))
        elif not all(map(is_chat, run.split())):
            missing.append(run)
    if not missing:
        return suited
    if labels and query.is_sentence and all(map(is_english, " ".join(missing).split())):
        return suited  # In a question that was understood, these are its wording.
    listed = ", ".join(missing)
    reason = unmentioned(scope, listed)
    if subject.label or mentioning(scope, missing).any():
        reason = tr("I cannot tell which places go with “{words}”.", words=listed)
    if scope.loosen and not (subject.label or labels) and _is_all_unknown(query):
        subject.set_aside.append(listed)
        if query.is_sentence:
            reason = tr("I found nothing for “{words}”.", words=listed)
        hint = tr("Try a cuisine, a dish or a name, or one of these.")
        subject.notes.append(f"{reason} {hint}")
        return suited
    described = all(word.describes for clause, word in query.each(q.Word) if not clause.negated)
    in_passing = bool(subject.label) and (query.is_sentence or described)
    if scope.loosen or in_passing or query.is_spoken_refusal:
        subject.give_up(listed, reason)
    else:
        subject.keep(scope.mask())
        subject.notes.append(reason)
        labels.append(quoted(listed))
    return suited


def _is_all_unknown(query: Query) -> bool:
    return all(isinstance(c.meaning, q.Word | q.Filler) for c in query.clauses)


def _lift_whole_dish(scope: Scope, query: Query, subject: Subject, labels: list[str]) -> None:
    """With the food beside them, words may be one dish: "fish tacos", "polish boy"."""
    foods = [clause for clause in query.wishes if isinstance(clause.meaning, q.Food)]
    if len(foods) != 1 or any(query.each(q.Like)):
        return
    for run in query.runs_of_words(negated=False):
        start, end = run[0].start, run[-1].end
        label = quoted(" ".join(query.words[start:end]))
        if label in labels and (end == foods[0].start or start == foods[0].end):
            whole = " ".join(query.words[min(start, foods[0].start) : max(end, foods[0].end)])
            if (together := count_mentions(scope, [whole])).any():
                later = np.minimum(subject.tier + 2, OUT)
                lifted = tiers(often(together), together > 0)
                if not is_a_question(query) or kinds_of(run[-1].text) & FOOD:
                    subject.tier = np.minimum(lifted, later)
                subject.label = whole
                labels.remove(label)
            return


def _leave_out_services(scope: Scope, subject: Subject) -> None:
    """A party planner or a personal chef is no place to eat, unless one is asked for."""
    if {*CATEGORIES["services"], *CATEGORIES["sidelines"]}.isdisjoint(subject.categories):
        subject.keep(~scope.details(lambda part: part.services))


def _not_for_a_meal(scope: Scope, query: Query, weighed: bool) -> Bools:
    """The places to list last when no food is named: shops, or for a meal all non-restaurants.

    So are places for a treat, for a meal or a newcomer, unless the search has `weighed` them.
    """
    restaurants = scope.in_categories(("Restaurants",))
    meal = any(mood.rule or mood.sit_down for _, mood in query.each(q.Mood))
    meal |= any(filler.venue for _, filler in query.each(q.Filler))
    last = scope.mask()
    if meal:
        last = ~restaurants
    elif any(not isinstance(c.meaning, q.Filler | q.Negation) for c in query.clauses):
        last = scope.in_categories(CATEGORIES["shops"]) & ~restaurants
    features = any(not (c.negated or c.is_diet) for c, _ in query.each(q.Feature))
    if (meal or scope.expects_a_meal) and not (weighed or features):
        last = last | scope.details(lambda part: part.treats)
    return last
