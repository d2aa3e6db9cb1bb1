"""Drops the unknown words around a spoken refusal, which would else be searched for as names."""

from collections.abc import Collection, Sequence

from engine.language.lexicon import word_set
from engine.search import query as q
from engine.search.query import Clause


def ignore_small_talk(clauses: Sequence[Clause], pauses: Collection[int]) -> None:
    """Turn "Dave" and "awfully" in "Dave is awfully allergic to nuts" into filler.

    An unknown word is kept where a wish is expected: after a word like "want", before a food, or
    where it opens a sentence that is not about a person.
    """
    wishing = False
    for at, clause in enumerate(clauses):
        following = clauses[at + 1] if at + 1 < len(clauses) else None
        if not at or clause.start in pauses:
            wishing = _opens_with_a_wish(clauses[at:], pauses)
        if clause.negated or clause.allergy or isinstance(clause.meaning, q.Negation):
            wishing = False
        elif clause.text in word_set("wishing") | word_set("asking"):
            wishing = True
        elif clause.text in word_set("owners"):
            wishing = False
        elif isinstance(clause.meaning, q.Word):
            describes = (
                following and isinstance(following.meaning, q.Food) and not following.negated
            )
            if clause.text in word_set("small_talk") or not (wishing or describes):
                clause.meaning = q.Filler()
        elif (
            clause.text.removesuffix("s") in word_set("people")
            and following
            and _is_verb(following, pauses)
        ):
            clause.meaning, clause.implied = q.Filler(), False  # "My kid hates fish" is no filter.


def _opens_with_a_wish(clauses: Sequence[Clause], pauses: Collection[int]) -> bool:
    """Whether a sentence starts with a food, a filter, or unknown words that no verb follows."""
    first = clauses[0]
    if first.meaning == q.Filler() and first.text not in word_set("opening_filler"):
        return False
    if not isinstance(first.meaning, q.Word | q.Filler):
        return True
    after = next((clause for clause in clauses[1:] if not isinstance(clause.meaning, q.Word)), None)
    return after is None or not _is_verb(after, pauses)


def _is_verb(clause: Clause, pauses: Collection[int]) -> bool:
    """Whether a clause says something about the words before it, as "is" and "hates" do."""
    spoken = isinstance(clause.meaning, q.Negation) and clause.meaning.spoken
    return clause.start not in pauses and (spoken or clause.text in word_set("verbs"))
