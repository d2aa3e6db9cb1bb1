"""Joins the wishes of a line to those of the last search."""

from collections.abc import Sequence
from dataclasses import replace

from engine.language.frequency import is_english, is_everyday
from engine.language.lexicon import CATEGORIES, pattern, word_set
from engine.reading.dialogue import Reading
from engine.reading.times import combined
from engine.reading.wishes import is_a_meal, meaningful
from engine.reviews.word_kinds import FOOD, INGREDIENT, kinds_of
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query, field_of
from engine.search.vocabulary import stem

_FOR_ANY_FOOD = ("where", "within", "price", "open")
_NEVER_REFUSED = ("order", "open")
"""In a follow-up, "not Sunday" only drops the time."""
_FEWEST_PLACES = 3
_ATMOSPHERES = tuple(map(q.Feature, ("quiet", "romantic", "upscale", "casual")))
_BETWEEN_MEALS = {*CATEGORIES["treats"], *CATEGORIES["drinks"], *CATEGORIES["light_meals"]}


def merged(reading: Reading, old: Query, new: Query, altered: bool) -> list[Clause] | None:
    """The clauses of the old search as the new line changes it, or None if that starts afresh."""
    scope, plain = reading.scope, reading.sentence.plain
    changing = reading.given_a_wish
    named = new.name.clauses if new.name and new.name.matches[0].fit.whole else ()
    new = _without_chat(scope, new, named, compares=changing)
    said = [c for c in meaningful(new) if c.negated or not isinstance(c.meaning, q.Listed)]
    wishes = [clause for clause in said if not isinstance(clause.meaning, q.Filler)]
    is_name = bool(named) and new.name is not None and new.name.standing in ("only", "likely")
    swaps = plain.says("swapping") and not plain.says("afresh")
    if not (altered or changing or swaps or plain.says("adding")):
        if is_name or any(isinstance(clause.meaning, q.Like) for clause in wishes):
            return None
        lasting = lasting_subjects(reading, old, wishes)
        old = old.without([c for c in old.clauses if lasting and not _lasts(c, lasting)])
        if lasting and not old.clauses:
            return None
    foods = [c for c in wishes if is_subject(c) and isinstance(c.meaning, q.Food)]
    either = bool(foods) and plain.says("or_else")
    replaced: tuple[type, ...] = ()
    narrows = any(_narrows(scope, food, kept) for food in foods for kept, _ in old.each(q.Food))
    only = bool(foods) and plain.says("only")
    if wishes and (only or plain.says("swapping") or not plain.says("adding")):
        if not (either or narrows) and (foods or is_name or all(map(is_subject, wishes))):
            replaced += (q.Food, q.Word, q.Like, q.Listed, q.Filler)
        replaced += (q.Mood,) * any(isinstance(c.meaning, q.Mood) and not c.negated for c in wishes)
    replaced += (q.Food,) * plain.says("something_lighter")
    towns = [c for c in wishes if isinstance(c.meaning, q.Inside) and not c.negated]
    if towns and not foods and plain.says("another_choice") and any(old.each(q.Inside)):
        towns[0].either, wishes = True, [clause for clause in wishes if clause not in towns]
    kept = [c for c in old.clauses if not _gives_way(c, wishes, replaced)]
    if plain.says("instead") and any(map(_is_an_atmosphere, wishes)):
        kept = [clause for clause in kept if not _is_an_atmosphere(clause)]
    if any(map(is_a_meal, said)):
        kept = [clause for clause in kept if not is_a_meal(clause)]
    refused = {stem(c.text.split()) for c in new.clauses if c.negated}  # "No oysters after all."
    kept = [c for c in kept if not (is_subject(c) and stem(c.text.split()) in refused)]
    features = {feature for clause, feature in old.each(q.Feature) if not clause.negated}
    said = [
        c
        for c in said
        if not (c.negated and (c.meaning in features or kind_of(c) in _NEVER_REFUSED))
    ]
    novel = [c for c in said if isinstance(c.meaning, q.Mood) and c.meaning.rule == "different"]
    if novel and (foods := [c for c in kept if is_subject(c) and isinstance(c.meaning, q.Food)]):
        kept = [replace(c, negated=True, either=False) if c in foods else c for c in kept]
        said = [clause for clause in said if clause not in novel]
    for _, when in [*old.each(When)][:1]:
        said = [_on_the_day(clause, when, scope) for clause in said]
    shift = len(old.words) + 1
    clauses = [*kept, *(replace(c, start=c.start + shift, end=c.end + shift) for c in said)]
    if either:
        clauses.sort(key=lambda clause: not isinstance(clause.meaning, q.Food))
        clauses = [replace(c, either=isinstance(c.meaning, q.Food) or c.either) for c in clauses]
    return clauses


def lasting_subjects(reading: Reading, old: Query, wishes: Sequence[Clause]) -> tuple[str, ...]:
    """The subjects on which the last search holds, if a line begins another. Else none."""
    plain, shown = reading.sentence.plain, reading.dialogue.shown
    if any(map(is_subject, wishes)):
        return _FOR_ANY_FOOD * any(map(is_subject, old.clauses))
    if plain.says("afterthought") or any(c.negated or c.allergy for c in wishes):
        return ()
    foods = {name for _, food in old.each(q.Food) for name in food.categories}
    moods = (clause.meaning for clause in wishes if isinstance(clause.meaning, q.Mood))
    occasions = (mood for mood in moods if pattern("occasion").match(mood.label))
    if plain.says("anew") and any(foods.isdisjoint(mood.kinds) for mood in occasions):
        return ("where", "within")
    # After a place that the search did not list, only "cheaper" or "what about" returns to it.
    moved_on = not shown.compared and shown.subject not in (None, *shown.numbered.values())
    between_meals = (food.label in _BETWEEN_MEALS for _, food in old.each(q.Food))
    a_meal = plain.says("any_meal") and any(between_meals)
    return _FOR_ANY_FOOD * (moved_on or a_meal or plain.says("afresh"))


def _is_an_atmosphere(clause: Clause) -> bool:
    return not clause.negated and (
        isinstance(clause.meaning, q.Mood) or clause.meaning in _ATMOSPHERES
    )


def _lasts(clause: Clause, subjects: Sequence[str]) -> bool:
    refused = clause.negated and isinstance(clause.meaning, q.Food) and "price" in subjects
    return refused or field_of(clause.meaning) in subjects


def _narrows(scope: Scope, food: Clause, dish: Clause) -> bool:
    """Whether a new food goes with a dish, as shrimp does with tacos."""
    new, old = food.meaning, dish.meaning
    if not (isinstance(new, q.Food) and isinstance(old, q.Food) and old.is_dish) or dish.negated:
        return False
    if kinds_of(food.text) & INGREDIENT:
        return len(scope.mentions(f"{food.text} {dish.text}")[0]) >= _FEWEST_PLACES
    return new.label in CATEGORIES["light_meals"] and new.label in old.categories


def _on_the_day(clause: Clause, old: When, scope: Scope) -> Clause:
    if not isinstance(clause.meaning, When):
        return clause
    return replace(clause, meaning=combined(old, clause.meaning, scope.asker.now.date()))


def _gives_way(clause: Clause, wishes: Sequence[Clause], replaced: tuple[type, ...]) -> bool:
    if not clause.negated and isinstance(clause.meaning, replaced):
        return True
    if isinstance(clause.meaning, q.Waiver) and any(wish.is_diet for wish in wishes):
        return clause.meaning.kind in ("diet", "all")
    rivals = [wish for wish in wishes if kind_of(wish) == kind_of(clause)]
    if kind_of(clause) == "where":  # Refused towns add up.
        return any(not (c.negated or clause.negated) or c.meaning == clause.meaning for c in rivals)
    return bool(rivals)


def is_subject(clause: Clause) -> bool:
    """Whether a clause says what to eat, or names a place."""
    unknown = clause.meaning == q.Word() and not is_everyday(clause.text)
    unknown = unknown and (not is_english(clause.text) or bool(kinds_of(clause.text) & FOOD))
    named = unknown or isinstance(clause.meaning, q.Food | q.Like | q.Listed)
    style = isinstance(clause.meaning, q.Food) and clause.meaning.label in CATEGORIES["styles"]
    return named and not style and not clause.negated and not clause.allergy


def kind_of(clause: Clause) -> object:
    """Clauses of one kind cannot both hold, so the newer replaces the older."""
    match meaning := clause.meaning:
        case q.Feature() | q.Food() | q.Ingredient():
            return meaning
        case q.Word() | q.Filler():
            return clause.text
        case q.Waiver(kind):
            return "where" if kind == "area" else kind
        case q.Chains() | q.MinAverage():
            return type(meaning)
    return field_of(meaning) or meaning


def _without_chat(scope: Scope, query: Query, name: Sequence[Clause], compares: bool) -> Query:
    """Beside a change that is understood, other words are taken to be the reason for it."""
    asked = {at + 1 for at, word in enumerate(query.words) if word in word_set("asked_after")}
    words = [c for c in query.clauses if c.meaning == q.Word() and not c.allergy]
    words = [clause for clause in words if clause.start not in asked and clause not in name]
    if all(isinstance(c.meaning, q.Filler | q.Negation) for c in query.without(words).clauses):
        return query

    def is_aside(word: str) -> bool:
        if compares or is_english(word):
            return True
        return word not in scope.main.names.words and not len(scope.mentions(word)[0])

    chat = [clause for clause in words if all(map(is_aside, clause.text.split()))]
    return replace(query.without(chat), name=query.name if name else None)
