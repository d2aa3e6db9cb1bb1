"""Reads the idioms that refuse a food, or that only seem to: "give Thai a miss", "I miss Thai"."""

from collections.abc import Sequence
from itertools import pairwise

from engine.language.lexicon import pattern, word_set
from engine.reading.phrases import Phrases
from engine.search import query as q
from engine.search.hours import When
from engine.search.query import Clause

_TALK = (q.Filler, q.Word, q.Negation, q.Mood, q.Elsewhere)


def mark_idioms(phrases: Phrases, clauses: Sequence[Clause]) -> None:
    """Mark the foods that an idiom refuses, and turn the idiom's own words into filler."""
    for part in _parts(phrases, clauses):
        foods = [clause for clause in part if isinstance(clause.meaning, q.Food)]
        foods = foods or [clause for clause in part if clause.meaning == q.Chains(wanted=True)]
        talk = [clause for clause in part if _is_talk(clause)]
        if not (foods and talk) or any(clause.allergy for clause in part):
            continue
        words = " ".join("X" if clause in foods else clause.text for clause in part)
        if (sentence := pattern("food_list").sub("X", words)).count("X") > 1:
            continue
        refused = any(food.negated for food in foods)
        if refused and pattern("longing").search(sentence):
            _settle(foods, talk, refused=False)
        elif not _has_an_object(part) and _refuses(sentence) and not _is_a_name(phrases, part):
            _settle(foods, talk, refused=True)
            for too, price in pairwise(part):  # "Sushi is too expensive" asks for less.
                price.negated |= too.text in word_set("too") and isinstance(price.meaning, q.Price)


def _settle(foods: Sequence[Clause], talk: Sequence[Clause], refused: bool) -> None:
    for clause in talk:
        clause.meaning, clause.negated = q.Filler(), False
    if refused:
        talk[0].meaning = q.Negation(spoken=True)
    for food in foods:
        food.negated = refused


def _is_talk(clause: Clause) -> bool:
    """Whether a clause may be part of an idiom, as the day is in "we had Thai on Monday"."""
    if isinstance(clause.meaning, When):
        return clause.implied and clause.text not in word_set("present")
    return isinstance(clause.meaning, _TALK) and clause.text not in word_set("listing")


def _has_an_object(part: Sequence[Clause]) -> bool:
    """Whether something is refused already, as in "Thai, I hate crowds"."""
    spoken = any(isinstance(c.meaning, q.Negation) and c.meaning.spoken for c in part)
    return any(c.negated and (spoken or not isinstance(c.meaning, _TALK)) for c in part)


def _refuses(sentence: str) -> bool:
    negative = not word_set("negative_words").isdisjoint(sentence.split())
    against = pattern("against").search(sentence) or (
        negative and pattern("approval").search(sentence)
    )
    return bool(against) and not (
        pattern("wanting").search(sentence) or pattern("longing").search(sentence)
    )


def _parts(phrases: Phrases, clauses: Sequence[Clause]) -> Sequence[Sequence[Clause]]:
    """The sentences that have a food. The only one takes in the rest: "Thai? Ugh"."""
    parts: list[list[Clause]] = [[]]
    for clause in clauses:
        if clause.start in phrases.pauses or (clause.text in word_set("so") and len(parts[-1]) > 1):
            parts.append([])
        parts[-1].append(clause)
    with_food = [part for part in parts if any(isinstance(c.meaning, q.Food) for c in part)]
    if len(with_food) != 1:
        return with_food or [clauses]
    return [[clause for part in parts[parts.index(with_food[0]) :] for clause in part]]


def _is_a_name(phrases: Phrases, part: Sequence[Clause]) -> bool:
    words = phrases.words[part[0].start : part[-1].end]
    return any(not match.fit.added for match in phrases.scope.matches(words, fuzzy=False))
