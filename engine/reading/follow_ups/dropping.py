"""The wishes that a line takes back, of the last search or of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.language.lexicon import meanings
from engine.reading.follow_ups.merging import is_subject, kind_of
from engine.reading.tokens import Line
from engine.search import query as q
from engine.search.query import Clause, Query


def dropped(plain: Line, new: Query, held: Sequence[Clause]) -> tuple[list[Clause], list[Clause]]:
    """The clauses of "forget the patio", and those of the `held` ones that it drops."""
    said: list[Clause] = []
    gone: list[Clause] = []
    for first, end in _dropping(plain):
        inside = [clause for clause in new.clauses if first <= clause.start < end]
        named = set(filter(None, map(meanings("wish_kinds").get, plain.words[first:end])))
        kinds = {*map(kind_of, inside), *named}
        wishes = (c for c in held if not (c.allergy or isinstance(c.meaning, q.Filler)))
        hit = [
            clause
            for clause in wishes
            if kind_of(clause) in kinds
            or (
                isinstance(clause.meaning, q.Feature)
                and clause.meaning.name.split()[-1] in plain.words[first:end]
            )
            or (clause.is_need and "diet" in kinds)
            or (is_subject(clause) and "food" in kinds)
        ]
        # "Forget sushi" refuses it, but "no need for a patio" only asks for less.
        wished = any(isinstance(c.meaning, q.Food | q.Chains | q.Mood) for c in inside)
        needless = wished and (first, end) in _needless(plain)
        if (
            hit
            or named
            or needless
            or any(isinstance(c.meaning, q.Feature | q.Price) for c in inside)
        ):
            said, gone = said + inside, gone + hit
    for first, _ in plain.find("is_fine"):  # "Italian is fine" lifts "not Italian".
        fine = [clause for clause in new.clauses if clause.end == first and not clause.negated]
        refused = (c for c in held if c.negated or c.meaning == q.Chains(wanted=False))
        if hit := [c for c in refused if fine and not c.is_need and kind_of(c) == kind_of(fine[0])]:
            said, gone = said + fine, gone + hit
    return said, gone


def _dropping(plain: Line) -> Iterator[tuple[int, int]]:
    for first, end in plain.find("dropping"):
        if plain.opens_a_clause(first):
            yield first, next(at for at in _breaks(plain) if at >= end)
    yield from _needless(plain)


def _needless(plain: Line) -> Iterator[tuple[int, int]]:
    """Where a line says that something does not matter."""
    for first, end in plain.find("disowning"):
        yield first, next(at for at in _breaks(plain) if at >= end + (end < len(plain)))
    for first, end in plain.find("dropped"):
        yield max(at for at in _breaks(plain) if at < first or not at), end


def _breaks(plain: Line) -> list[int]:
    return sorted({0, len(plain), *plain.pauses, *(at for at, _ in plain.find("ends_dropping"))})


def switched(plain: Line, query: Query, old: Query) -> Query:
    """In "no more tacos, Thai", the food after the comma is wanted."""
    refused = [c for c in query.clauses if c.negated and not c.allergy]
    if len(refused) != 2 or refused[1].start not in plain.pauses:
        return query
    first, last = refused
    had = any(clause.meaning == first.meaning for clause in old.wishes)
    if not (isinstance(last.meaning, q.Food) and (had or plain.says("switching"))):
        return query
    clauses = (replace(c, negated=False) if c is last else c for c in query.clauses)
    return replace(query, clauses=tuple(clauses))


def corrected(plain: Line, query: Query) -> list[Clause]:
    """The clauses that a line takes back: "Greek, no wait, Lebanese"."""
    taken: list[Clause] = []
    for first, end in plain.find("second_thought"):
        wishes = [c for c in query.clauses if not isinstance(c.meaning, q.Filler | q.Word)]
        before = [clause for clause in wishes if clause.end <= first][-1:]
        after = [clause for clause in wishes if clause.start >= end][:1]
        alike = before and after and type(before[0].meaning) is type(after[0].meaning)
        if alike and not (before[0].is_need or before[0].negated or after[0].negated):
            taken += before
    return taken
