"""Allergies and diets. They outlast the search that names them, until the member lifts them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

from engine.core.text import fold
from engine.language.frequency import is_everyday
from engine.language.lexicon import table, word_set
from engine.search import query as q
from engine.search.filters.exclusions import label_of
from engine.search.query import Clause, Query
from engine.search.vocabulary import meaning_of, stem

Needs: TypeAlias = tuple[Clause, ...]
"""They cover no words and hold no rows, so any query can take them."""

_MOST = 30


def stated(query: Query) -> list[Clause]:
    needs = [
        c for c in query.clauses if c.is_need and not isinstance(c.meaning, q.Word | q.Unreadable)
    ]
    needs += (
        replace(run[0], text=" ".join(clause.text for clause in run))
        for run in query.runs_of_words(negated=True)
        if run[0].allergy and not _is_talk(query, run[0])
    )
    return [replace(need, start=0, end=0, field="") for need in needs]


def _is_talk(query: Query, word: Clause) -> bool:
    """As the last word of "I forget my allergy sometimes" is."""
    named = word_set("before_an_allergen").intersection(query.words[: word.start][-1:])
    return is_everyday(word.text) and word.start < word.end and not named


def updated(needs: Needs, query: Query, new: Sequence[Clause]) -> Needs:
    """Those that a query leaves standing, and the `new` ones. An allergy stays an allergy."""
    own = {label_of(need) for need in needs if need.own}
    new = [replace(need, own=True) if label_of(need) in own else need for need in new]
    keys = {_key(need) for need in new}
    kept = (n for n in needs if n.allergy or not (_key(n) in keys or _lifts(query, n)))
    return joined(tuple(kept), new)


def joined(needs: Needs, new: Iterable[Clause]) -> Needs:
    """Each of both once, with allergies first. One with no name gives way to any that has one."""
    merged: dict[str, Clause] = {}
    for need in sorted((*needs, *new), key=lambda need: (not need.allergy, not need.own)):
        merged.setdefault(label_of(need), need)
    if any(need.allergy and label for label, need in merged.items()):
        merged.pop("", None)
    return tuple(merged.values())[:_MOST]


def missing(needs: Needs, query: Query) -> list[Clause]:
    """The needs that a query does not state itself."""
    own = {(label_of(need), need.allergy) for need in stated(query)}
    return [need for need in needs if (label_of(need), need.allergy) not in own]


def avoided(needs: Iterable[Clause]) -> frozenset[str]:
    """The stems of the words by which a dish is known to be off limits."""
    return frozenset().union(
        *(_avoided(label_of(need), *(_words(need) if need.negated else ())) for need in needs)
    )


@lru_cache(256)
def _avoided(need: str, *named: str) -> frozenset[str]:
    words = [*named]
    for label in table("avoided").get(need, [need]):
        ingredient = meaning_of(q.Ingredient, label)
        related = ingredient.words if isinstance(ingredient, q.Ingredient) else ()
        words += [*related, *(d for w in (label, *related) for d in table("made_with").get(w, ()))]
    return frozenset(stem(word.split()) for word in words)


def breaks(text: str, avoiding: frozenset[str]) -> bool:
    said = f" {stem(fold(text).split())} " if avoiding and text else ""
    return bool(said) and any(f" {word} " in said for word in avoiding)


def _words(need: Clause) -> Sequence[str]:
    return need.meaning.words if isinstance(need.meaning, q.Ingredient | q.Food) else [need.text]


def _key(need: Clause) -> str:
    """A newer need replaces an older of the same key, as "vegetarian is fine" does "vegan"."""
    return label_of(need).replace("vegan", "vegetarian")


def _lifts(query: Query, need: Clause) -> bool:
    """Whether a query waives a diet, refuses it, or asks for an ingredient that was refused."""
    if query.waives("diet") or any(
        c.negated and c.meaning == need.meaning and need.is_diet for c in query.clauses
    ):
        return True
    return need.negated and any(wish.text in _words(need) for wish in query.wishes)
