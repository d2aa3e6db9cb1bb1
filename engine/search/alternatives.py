"""The looser searches that are offered when a search finds nothing."""

from collections.abc import Iterator
from dataclasses import replace

from engine.search import query as q
from engine.search.execution import Attempt
from engine.search.filters.exclusions import allergy_notes
from engine.search.index import Scope
from engine.search.interpretation import interpret
from engine.search.parsing.tokens import is_too_long
from engine.search.query import Clause, Query
from engine.search.results import Alternative, Search
from engine.search.rewriting import rewrite

_MOST_OFFERED = 3
_MOST_TRIES = 7


def alternatives(
    scope: Scope, search: Search, query: Query, attempt: Attempt
) -> tuple[Alternative, ...]:
    """Up to three looser searches. Each has been run, and is known to find places."""
    if attempt.blocked_by_standing:
        waiver = Clause(q.Waiver("all"), text="without my preferences")
        waived, offer = rewrite(scope, search, replace(query, clauses=(waiver, *query.clauses)))
        if not is_too_long(offer.text) and interpret(scope, waived).passed:
            return (Alternative("Without my preferences", offer),)
    offered: dict[str, Alternative] = {}
    tried: set[Search] = set()
    for candidate in _looser_queries(query, attempt):
        looser, offer = rewrite(scope, search, _with_allergies(candidate, query))
        if offer in tried or is_too_long(offer.text):
            continue
        tried.add(offer)
        found = interpret(replace(scope, asked_metro=offer.metro), looser).found
        if len(found.rows) and (allergy_notes(looser) or not allergy_notes(query)):
            offered.setdefault(found.heading, Alternative(found.heading, offer))
        enough = len(offered) >= (1 if attempt.lacking else _MOST_OFFERED)
        if enough or len(tried) == _MOST_TRIES:
            break
    return tuple(offered.values())


def _looser_queries(query: Query, attempt: Attempt) -> Iterator[Query]:
    """The query with parts left out, the smallest change first."""
    yield from map(query.without, attempt.droppable)
    words = [clause for clause, _ in query.each(q.Word) if not clause.negated]
    foods = [clause for clause, _ in query.each(q.Food) if not clause.negated]
    if words and foods:
        yield query.without(words)
    if len(foods) > 1:
        either = [replace(food, either=True) for food in foods]
        yield replace(query, clauses=(*either, *query.without(foods + words).clauses))
        yield from (query.without([food, *words]) for food in reversed(foods))
    if foods or words:
        anywhere = [] if attempt.droppable else [Clause(q.Waiver("area"), text="anywhere")]
        yield replace(query, clauses=(*(foods or words), *anywhere))
    if not words:
        yield query.without(foods)
        yield replace(query, clauses=())


def _with_allergies(looser: Query, query: Query) -> Query:
    """A looser query with any allergy or refused ingredient that it dropped put back."""
    dropped = [c for c in query.clauses if c.is_dietary and c not in looser.clauses]
    fields = {
        clause.field for clause in (*looser.fields, *(c for c in query.fields if c.is_dietary))
    }
    kept = tuple(clause for clause in query.fields if clause.field in fields)
    return Query(looser.words, (*looser.clauses, *dropped), kept)
