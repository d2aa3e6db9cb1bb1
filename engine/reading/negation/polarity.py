"""Finds refusals that no listed phrase covers, by where a negative word stands beside a food.

"Don't send me to a sushi place" and "sushi won't work" each get one negation that reaches the food.
"""

from collections.abc import Sequence
from itertools import pairwise

from engine.language.frequency import is_english
from engine.language.lexicon import pattern, word_set
from engine.reading.phrases import Phrases
from engine.search import query as q
from engine.search.query import Clause
from engine.search.vocabulary import ingredients

_FORWARD = q.Negation(spoken=True)
_BACKWARD = q.Negation(forward=False, backward=True, spoken=True)
_LONGEST_GAP, _LONGEST_TAIL = 6, 4
_PLAIN = (q.Filler, q.Word, q.Negation)


def widen_negations(phrases: Phrases, clauses: list[Clause]) -> list[Clause]:
    """The clauses, with the words from a negative verb to its food joined as one negation."""
    at = 0
    while at < len(clauses):
        if _is_edible(clauses[at]):
            if (start := _negated_from(phrases, clauses, at)) is not None:
                clauses[start:at] = [_joined(clauses[start:at], _FORWARD)]
                at = start + 1
            elif (end := _negated_until(phrases, clauses, at)) is not None:
                clauses[at + 1 : end] = [_joined(clauses[at + 1 : end], _BACKWARD)]
        at += 1
    return clauses


def _negated_from(phrases: Phrases, clauses: Sequence[Clause], food: int) -> int | None:
    """Where a negative verb starts that has nothing but plain talk between it and the food."""
    for at in range(food - 1, -1, -1):
        clause, gap = clauses[at], clauses[at + 1 : food]
        words = phrases.words[clause.end : clauses[food].start]
        if clause.end in phrases.pauses or len(words) > _LONGEST_GAP or not _is_talk(clause):
            return None
        if _is_negative(clause, words):
            # In "not crowded sushi", the word before the food is what is refused.
            adjective = gap and isinstance(gap[-1].meaning, q.Word)
            wished = not word_set("wishing").isdisjoint(words[1:]) and word_set(
                "daring"
            ).isdisjoint(words)
            blocked = not word_set("other_objects").isdisjoint(
                [*words, *map(" ".join, pairwise(words))]
            )
            bare = clause.meaning == q.Negation()
            return None if (adjective and bare) or (wished and bare) or blocked else at
        if isinstance(clause.meaning, q.Negation) or clause.text in word_set("breaks"):
            return None
    return None


def _negated_until(phrases: Phrases, clauses: Sequence[Clause], food: int) -> int | None:
    """Where a short verdict on the food ends: "won't work", "again? no", "'s out"."""
    end = food + 1
    while end < len(clauses) and clauses[end].text not in word_set("breaks"):
        if clauses[end].start in phrases.pauses and clauses[end].text not in word_set("bare_no"):
            break
        end += 1
    tail = clauses[food + 1 : end]
    words = [word for clause in tail for word in clause.text.split()]
    if not 0 < len(words) <= _LONGEST_TAIL:
        return None
    said, before = " ".join(words), clauses[food - 1].text
    opens = not food or clauses[food].start in phrases.pauses or before in word_set("opens_is_out")
    if opens and pattern("is_out").fullmatch(f"{clauses[food].text} {said}"):
        return food + 2
    if verdict := pattern("turned_down").fullmatch(said):
        alone = tail[-1].start in phrases.pauses or phrases.line.says("yes")
        return end if alone or verdict["again"] else None
    talk = all(_is_talk(c) or isinstance(c.meaning, q.Mood) for c in tail)
    listed = any(isinstance(c.meaning, q.Negation) and c.meaning.spoken for c in tail)
    negative = tail[0].text == words[0] and pattern("will_not").match(said)
    return end if negative and talk and not listed else None


def _is_negative(clause: Clause, following: Sequence[str]) -> bool:
    """Whether a word is negative. One like "stop" is so in "stop suggesting", not in "stop for"."""
    if clause.text in word_set("aversions"):
        return not following or bool(pattern("averse_to").match(following[0]))
    return clause.text in word_set("negative_words") and clause.meaning != q.Filler()


def _is_edible(clause: Clause) -> bool:
    if isinstance(clause.meaning, q.Word):
        return ingredients().longest([clause.text]) is not None
    return isinstance(clause.meaning, q.Food) or clause.meaning == q.Chains(wanted=True)


def _is_talk(clause: Clause) -> bool:
    if _is_edible(clause) or clause.meaning == q.Word(describes=True):
        return False
    if clause.text in word_set("anywhere"):
        return True
    return isinstance(clause.meaning, _PLAIN) and all(map(is_english, clause.text.split()))


def _joined(clauses: Sequence[Clause], meaning: q.Negation) -> Clause:
    text = " ".join(clause.text for clause in clauses)
    return Clause(meaning, clauses[0].start, clauses[-1].end, text=text)
