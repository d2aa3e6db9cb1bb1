"""Joins a change to the query before it."""

from dataclasses import replace

from engine.language.frequency import is_everyday
from engine.search import query as q
from engine.search.parsing.fields import field_of
from engine.search.query import Clause, Query

SAYS_NOTHING = (q.Filler, q.Negation)


def is_subject(clause: Clause) -> bool:
    """Whether a clause says what to eat, or names a place."""
    unknown = clause.meaning == q.Word() and not is_everyday(clause.text)
    named = unknown or isinstance(clause.meaning, q.Food | q.Like)
    return named and not clause.negated and not clause.allergy


def kind_of(clause: Clause) -> object:
    """Clauses of one kind cannot both hold, so the newer replaces the older."""
    match meaning := clause.meaning:
        case q.Feature(name):
            return "vegetarian" if name == "vegan" else name
        case q.Food() | q.Ingredient():
            return meaning
        case q.Word():
            return clause.text
        case q.Waiver(kind):
            return "where" if kind == "area" else kind
        case q.Chains() | q.MinAverage():
            return type(meaning)
    return field_of(meaning) or meaning


def merged(old: Query, new: Query, swaps: bool, either: bool) -> Query:
    """With `swaps` a new food replaces the old. With `either` it is an alternative to it."""
    said = [clause for clause in new.clauses if not isinstance(clause.meaning, SAYS_NOTHING)]
    foods = [c for c in said if is_subject(c) and isinstance(c.meaning, q.Food)]
    either = either and bool(foods) and "with" not in new.words
    replaced: tuple[type, ...] = ()
    if swaps and not either and (foods or all(map(is_subject, said))):
        replaced += (q.Food, q.Word, q.Like)
    if swaps and any(isinstance(c.meaning, q.Mood) and not c.negated for c in said):
        replaced += (q.Mood,)

    def gives_way(clause: Clause) -> bool:
        if clause.is_dietary or not said:
            return False
        if not clause.negated and isinstance(clause.meaning, replaced):
            return True
        rivals = [other for other in said if kind_of(other) == kind_of(clause)]
        if kind_of(clause) == "where":
            return any(
                not (other.negated or clause.negated) or other.meaning == clause.meaning
                for other in rivals
            )
        return bool(rivals)

    kept = old.without([clause for clause in (*old.clauses, *old.fields) if gives_way(clause)])
    shift = len(old.words) + 1
    added = [replace(c, start=c.start + shift, end=c.end + shift) for c in new.clauses]
    clauses = [*kept.clauses, *added]
    if either:
        clauses.sort(key=lambda clause: not isinstance(clause.meaning, q.Food))
        clauses = [replace(c, either=True) if isinstance(c.meaning, q.Food) else c for c in clauses]
    # As a field, a diet would override one that the text adds.
    diets = [clause for clause in kept.fields if clause.is_diet]
    moved = [replace(clause, field="", start=-2, end=-1) for clause in diets]
    return Query((*old.words, ",", *new.words), (*clauses, *moved), kept.without(diets).fields)
