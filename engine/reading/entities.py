"""Reads a line from left to right, taking the longest known phrase at each word."""

from collections.abc import Sequence
from itertools import pairwise

from engine.language.frequency import is_adverb, is_chat
from engine.language.lexicon import CATEGORIES, EMPTY_WORDS, word_set
from engine.reading.likeness import read_likeness
from engine.reading.locations.areas import read_location
from engine.reading.locations.streets import read_address, read_corner
from engine.reading.negation import mark_negation
from engine.reading.phrases import Phrases, is_unknown, regions_of
from engine.reading.tokens import Line
from engine.reviews.word_kinds import DISH, INGREDIENT, kinds_of
from engine.search import query as q
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.vocabulary import MOOD_OF, REGIMENS

_LONGEST_EXCLUDED_NAME = 5


def read_entities(phrases: Phrases) -> Query:
    """A clause for each run of words. Which of them are a name is left to `with_name`."""
    clauses: list[Clause] = []
    excluding = negated = False
    girlfriends = dict(phrases.line.find("girlfriend"))
    while (at := clauses[-1].end if clauses else 0) < len(phrases.words):
        clause = phrases.given.get(at) or (excluding and _excluded_name(phrases, at))
        clause = clause or _clause(phrases, at)
        clause.text = clause.text or " ".join(phrases.words[at : clause.end])
        clauses.append(clause)
        if at in girlfriends:
            clause.meaning = q.Filler()
        if isinstance(clause.meaning, q.Negation):
            excluding = clause.meaning.forward and not clause.meaning.allergy
        elif not isinstance(clause.meaning, q.Filler):
            excluding, negated = False, excluding
        elif clause.text in word_set("either"):
            excluding |= negated
    _read_intensifiers(clauses)
    clauses = mark_negation(phrases, clauses)
    _read_regimens(clauses)
    _refuse_whole_names(phrases.scope, clauses)
    _read_moods(clauses)
    _read_dish_names(phrases.scope, clauses)
    _join_alternatives(clauses)
    _join_foods(clauses)
    _read_side_orders(clauses)
    _read_own_diets(phrases.line, clauses)
    return Query(tuple(phrases.words), (*clauses, *_nearest_first(clauses)))


def _clause(phrases: Phrases, at: int) -> Clause:
    known = phrases.known(at)
    if known and known.end == at + 2 and isinstance(known.meaning, q.Feature):
        mood = phrases.known(at + 1)
        if mood and isinstance(mood.meaning, q.Mood) and mood.end > known.end + 1:
            return Clause(q.Filler(), at, at + 1)  # "take out of town guests"
    if like := read_likeness(phrases, at):
        return like
    if point := read_address(phrases, at) or (regions_of(known) and read_corner(phrases, at)):
        return point
    if known is None or known.end == at + 1:
        known = read_location(phrases, at) or phrases.guess_pair(at) or known
    return known or phrases.guess(at) or Clause(q.Word(), at, at + 1)


def _nearest_first(clauses: Sequence[Clause]) -> list[Clause]:
    """The order that "closest to the station" asks for, beside its location."""
    located = (c for c in clauses if isinstance(c.meaning, q.Near | q.Inside | q.Downtown))
    asked = (c for c in located if c.text.partition(" ")[0] in word_set("nearest_first"))
    return [Clause(q.Sort("distance"), c.end, c.end) for c in asked if not c.negated][:1]


def _excluded_name(phrases: Phrases, at: int) -> Clause | None:
    """A clause for a name of several words, so that "not taco shack" keeps other tacos."""
    for end in range(min(len(phrases.words), at + _LONGEST_EXCLUDED_NAME), at + 1, -1):
        known = phrases.known(at)
        if known and known.end >= end:
            break
        if phrases.words[end - 1] in word_set("both"):
            continue
        if any(is_unknown(phrases.known(word)) for word in range(at, end)):
            words = phrases.words[at:end]
            if any(not match.fit.added for match in phrases.scope.matches(words, fuzzy=False)):
                return Clause(q.Word(), at, end)
    return None


def _refuse_whole_names(scope: Scope, clauses: Sequence[Clause]) -> None:
    """In "Oasis Bagels never again", one place is refused, and not every bagel."""
    for first, last in pairwise(clauses):
        ends_a_name = last.negated and not last.allergy and isinstance(last.meaning, q.Food)
        unknown = isinstance(first.meaning, q.Word | q.Filler) and first.text not in EMPTY_WORDS
        if (
            ends_a_name
            and unknown
            and first.meaning != q.Word(describes=True)
            and not first.negated
        ):
            words = f"{first.text} {last.text}".split()
            if any(match.fit.whole for match in scope.matches(words, fuzzy=False)):
                first.negated, first.meaning, last.meaning = True, q.Word(), q.Word()


def _read_intensifiers(clauses: Sequence[Clause]) -> None:
    """In "not crazy expensive" it is the price that is refused."""
    said = [clause for clause in clauses if clause.text not in word_set("before_an_intensifier")]
    for cue, word, quality in zip(said, said[1:], said[2:], strict=False):
        strengthens = word.text in word_set("intensifiers") or is_adverb(word.text)
        graded = isinstance(quality.meaning, q.Price | q.Feature | q.Mood | q.Word)
        if (
            isinstance(cue.meaning, q.Negation)
            and word.meaning == q.Word()
            and strengthens
            and graded
        ):
            word.meaning = q.Filler()


def _read_regimens(clauses: Sequence[Clause]) -> None:
    """A word like "diabetic" refuses its ingredient by itself, unless it is denied."""
    for at, clause in enumerate(clauses):
        if isinstance(clause.meaning, q.Ingredient) and clause.meaning in REGIMENS.values():
            clause.negated = not at or clauses[at - 1].text not in word_set("denial")
            clause.meaning = clause.meaning if clause.negated else q.Filler()


def _read_moods(clauses: Sequence[Clause]) -> None:
    """Settle the words whose meaning depends on the next: "spicy" alone, "family recipes"."""
    for at, clause in enumerate(clauses):
        beside = [
            other.meaning for other in clauses[max(0, at - 1) : at + 2] if other is not clause
        ]
        after = clauses[at + 1] if at + 1 < len(clauses) else None
        if clause.negated:
            continue
        if clause.text in word_set("modifiers") and after and after.meaning == q.Word():
            if not is_chat(after.text):
                clause.meaning = q.Word()
        elif clause.meaning == q.Word(describes=True) and clause.text in MOOD_OF:
            dish = any(isinstance(m, q.Food) for m in beside)
            if not dish and not (after and after.meaning == q.Word() and not is_chat(after.text)):
                clause.meaning = MOOD_OF[clause.text]


def _join_alternatives(clauses: Sequence[Clause]) -> None:
    """Mark each wish that "or" joins to one of its own kind."""
    previous, either = None, False
    for clause in clauses:
        if isinstance(clause.meaning, q.Filler):
            either |= clause.text in word_set("either")
        elif not isinstance(clause.meaning, q.Negation):
            alike = (
                previous and not previous.negated and type(previous.meaning) is type(clause.meaning)
            )
            clause.either = bool(either and alike and not clause.negated)
            previous, either = clause, False


def _join_foods(clauses: Sequence[Clause]) -> None:
    """Foods side by side are a list ("thai, greek or indian") or one dish ("fish tacos")."""
    foods = {c: c.meaning for c in clauses if isinstance(c.meaning, q.Food)}
    listing = False
    for second, first in pairwise(reversed(clauses)):
        if second not in foods and not isinstance(second.meaning, q.Filler):
            listing = False
        listing |= second.either
        if not first.negated and first in foods and second in foods:
            ingredient = first.text in word_set("ingredients")
            if listing and not (ingredient and foods[second].is_dish):
                second.either = True
            elif foods[first] == foods[second]:
                continue
            elif (foods[first].is_dish or ingredient) and not first.either:
                first.meaning = q.Word(describes=True)


def _read_dish_names(scope: Scope, clauses: Sequence[Clause]) -> None:
    """A food before a dish that the lexicon lacks is part of its name: "bread pudding"."""
    for first, second in pairwise(clauses):
        if not (isinstance(first.meaning, q.Food) and second.meaning == q.Word()):
            continue
        plain = not (first.negated or second.negated) and kinds_of(first.text) & INGREDIENT
        a_dish = plain and kinds_of(second.text) & DISH
        if a_dish and len(scope.mentions(f"{first.text} {second.text}")[0]):
            first.meaning = q.Word()


def _read_own_diets(line: Line, clauses: Sequence[Clause]) -> None:
    """In "I'm vegan and gluten free", both are someone's."""
    diets = [clause for clause in clauses if clause.is_diet]
    starts = {end for _, end in line.find("before_own_diet")} if diets else set()
    for diet in diets:
        diet.own = diet.start in starts
        starts |= {diet.end, line.past("both", diet.end)} if diet.own else set()


def _read_side_orders(clauses: Sequence[Clause]) -> None:
    """In "Italian with wine" or "Thai that serves dessert", the second food is no cuisine."""
    asked = serving = False
    for clause in clauses:
        serving |= asked and clause.text in word_set("serving")
        if isinstance(clause.meaning, q.Food) and not clause.negated:
            if serving and not clause.either and not clause.meaning.is_dish:
                drink = clause.meaning.label in CATEGORIES["drinks"]
                clause.meaning = q.Feature("alcohol") if drink else q.Word(describes=True)
                clause.implied = drink
            asked = True
