"""Puts a search's foods, moods and other words together as one subject."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Bools
from engine.search import query as q
from engine.search.index import Scope
from engine.search.lexicon import CATEGORIES
from engine.search.query import Clause, Query
from engine.search.subject import OUT, Subject, count_mentions, mentioning, often, tiers
from engine.search.wishes.foods import by_food, unmentioned
from engine.search.wishes.likeness import apply_likeness
from engine.search.wishes.moods import apply_mood, refuse_mood, stand_ins
from engine.search.wishes.words import Reviewed, named_after, phrases, read_reviews, words_of

_UNSUITED = 4
"""The tiers that ramen drops when nobody called it spicy."""
_IN_THE_NAME = np.float32(0.6)
"""The predicted stars that a word of the search is worth in a place's name."""


def by_wish(scope: Scope, query: Query) -> Subject:
    """The places that serve every food asked for, weighed by the moods and the other words."""
    subject, dishes = by_food(scope, query)
    for _, like in query.each(q.Like):
        apply_likeness(scope, like, subject)
    _leave_out_services(scope, subject)
    has_food = bool(subject.label)
    moods = [(clause, mood, "") for clause, mood in query.each(q.Mood) if not clause.negated]
    moods += stand_ins(scope, query) if scope.loosen else ()
    runs = phrases(query)
    reviewed = None
    if runs or moods or dishes:
        more = [*dishes, *(words for _, mood, _ in moods for words in mood.words)]
        reviewed = read_reviews(scope, query, runs, more)
        if reviewed and runs and not any(_is_found(query, run, reviewed) for run in runs):
            reviewed = read_reviews(scope, query, [], more)
    if reviewed:
        subject.weigh(reviewed.stars)
        subject.evidence.append(reviewed.evidence)

    labels: list[str] = []
    suited = [_suit_mood(scope, *mood, subject, labels) for mood in moods]
    suited += _suit_words(scope, query, runs, reviewed, subject, labels)
    if signs := [places for places in suited if places is not None]:
        otherwise = _UNSUITED if has_food and scope.loosen else OUT
        unsuited = ~np.logical_or.reduce(signs)
        subject.tier = np.minimum(subject.tier, OUT - otherwise * unsuited.view(np.int8))
        subject.tier += otherwise * unsuited.view(np.int8)
        _lift_whole_dish(scope, query, runs, subject, labels)
    for clause, mood in query.each(q.Mood):
        if clause.negated:
            refuse_mood(scope, mood, subject)
            labels.append(f"not {clause.text}")
    if not has_food:
        subject.tier = np.maximum(subject.tier, _not_for_a_meal(scope, query))
    label = ", ".join(dict.fromkeys(filter(None, [subject.label, *labels])))
    subject.label = label[:1].upper() + label[1:]
    return subject


def _suit_mood(
    scope: Scope, clause: Clause, mood: q.Mood, lacking: str, subject: Subject, labels: list[str]
) -> Bools | None:
    """The places that suit a mood, or None if it had to be set aside."""
    signs = apply_mood(scope, mood, subject)
    reviewed = mentioning(scope, mood.words)
    if not subject.has_any((signs | reviewed) & ~scope.closed()):
        if not lacking:
            among = f"{subject.label} places" if subject.label else "places"
            subject.give_up(clause.text, f"This data does not say which {among} suit that.")
        return None
    if lacking:
        subject.answered.append(clause)
        going_by = "reviews" if subject.has_any(reviewed) else "the kind of place"
        subject.notes.append(f"{lacking.removesuffix('.')}, so these go by {going_by}.")
    labels.append(mood.label)
    subject.categories += mood.kinds
    return signs | reviewed


def _suit_words(
    scope: Scope,
    query: Query,
    runs: Sequence[Sequence[Clause]],
    reviewed: Reviewed | None,
    subject: Subject,
    labels: list[str],
) -> list[Bools]:
    """For each run of words that is found, the places that have it. Others are set aside."""
    suited, missing = [], []
    for run in runs:
        phrase = words_of(query, run)
        having = named_after(scope, phrase)
        if subject.has_any(having):
            subject.weigh(_IN_THE_NAME * having)
        if reviewed and _is_found(query, run, reviewed):
            found = [clause.text for clause in run if clause.text in reviewed.found]
            having = having | mentioning(scope, found)
        if subject.has_any(having & ~scope.closed()):
            suited.append(having)
            labels.append(f"“{phrase}”")
        else:
            missing.append((phrase, all(c.meaning == q.Word(describes=True) for c in run)))
    if missing:
        listed = ", ".join(phrase for phrase, _ in missing)
        reason = unmentioned(scope, listed, subject.label)
        if any(mentioning(scope, [phrase]).any() for phrase, _ in missing):
            reason = f"Reviews say too little of “{listed}”."
        elif subject.label and not scope.text.has_text:
            reason = f"This data has no tips or reviews to search for “{listed}”."
        aside = bool(subject.label) and (query.is_sentence or all(d for _, d in missing))
        if scope.loosen or aside or query.is_spoken_refusal:
            subject.give_up(listed, reason)
        else:
            subject.keep(scope.mask())
            subject.notes.append(reason)
            labels.append(f"“{listed}”")
    return suited


def _is_found(query: Query, run: Sequence[Clause], reviewed: Reviewed) -> bool:
    """Whether reviews tell which places suit a run of words."""
    words = {clause.text for clause in run}
    # In a bare "golden pagoda", one word that no review has shows that it is a name.
    a_name = not query.is_sentence and not words.isdisjoint(reviewed.unknown)
    return not a_name and not words.isdisjoint(reviewed.found)


def _lift_whole_dish(
    scope: Scope,
    query: Query,
    runs: Sequence[Sequence[Clause]],
    subject: Subject,
    labels: list[str],
) -> None:
    """With the food beside them, words may be one dish: "fish tacos", "polish boy"."""
    foods = [clause for clause, _ in query.each(q.Food) if not clause.negated]
    if len(foods) != 1:
        return
    for run in runs:
        if run[-1].end == foods[0].start or run[0].start == foods[0].end:
            start, end = min(run[0].start, foods[0].start), max(run[-1].end, foods[0].end)
            whole = " ".join(query.words[start:end])
            together = count_mentions(scope, [whole])
            if together.any() and (label := f"“{words_of(query, run)}”") in labels:
                later = np.minimum(subject.tier + 2, OUT)
                subject.tier = np.minimum(tiers(often(together), together > 0), later)
                subject.label = whole
                labels.remove(label)
            return


def _leave_out_services(scope: Scope, subject: Subject) -> None:
    """A party planner or a personal chef is no place to eat, unless one is asked for."""
    if {*CATEGORIES["services"], *CATEGORIES["sidelines"]}.isdisjoint(subject.categories):
        subject.keep(~scope.details(lambda part: part.services))


def _not_for_a_meal(scope: Scope, query: Query) -> Bools:
    """The places to list last when no food is named: shops, or for a meal all non-restaurants."""
    restaurants = scope.in_categories(("Restaurants",))
    meal = any(mood.rule or mood.sit_down for _, mood in query.each(q.Mood))
    if meal or any(filler.venue for _, filler in query.each(q.Filler)):
        return ~restaurants
    if query.fields or any(not isinstance(c.meaning, q.Filler | q.Negation) for c in query.clauses):
        return scope.in_categories(CATEGORIES["shops"]) & ~restaurants
    return scope.mask()
