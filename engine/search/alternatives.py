"""The looser searches that are offered when a search finds nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.search import query as q
from engine.search.exclusions import allergy_notes
from engine.search.execution import Attempt
from engine.search.index import Scope
from engine.search.interpretation import interpret
from engine.search.parsing.parser import parse
from engine.search.parsing.tokens import is_too_long
from engine.search.query import Clause, Query
from engine.search.results import Alternative, Search

_MOST_OFFERED = 3
_MOST_TRIES = 7


def alternatives(
    scope: Scope, search: Search, query: Query, attempt: Attempt
) -> tuple[Alternative, ...]:
    """Up to three looser searches. Each has been run, and is known to find places."""
    if attempt.blocked_by_standing:
        waiver = Clause(q.Waiver("all"), text="without my preferences")
        waived, offer = _rewrite(scope, search, replace(query, clauses=(waiver, *query.clauses)))
        if not is_too_long(offer.text) and interpret(scope, waived).passed:
            return (Alternative("Without my preferences", offer),)
    offered: dict[str, Alternative] = {}
    tried: set[Search] = set()
    for candidate in _looser_queries(query, attempt):
        looser, offer = _rewrite(scope, search, _with_allergies(candidate, query))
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


def _rewrite(scope: Scope, search: Search, query: Query) -> tuple[Query, Search]:
    """The search that asks for a query, and how that search will be read when it is run.

    The two readings can differ, since words that were apart may mean something else side by side.
    """
    words = " ".join(clause.text for clause in _in_plain_words(query)) or "anything"
    text = words.replace(" , ", ", ").removeprefix(", ")
    kept = {clause.field: getattr(search, clause.field) for clause in query.fields}
    return replace(parse(text, scope), fields=query.fields), Search(text, **kept)


def _in_plain_words(query: Query) -> Sequence[Clause]:
    """The clauses that mean something, with refusals last so that none spreads to a wish."""
    # A filler beside an unknown word may be part of a name, as in "bowl of heaven".
    edges = {edge for c, _ in query.each(q.Word) if not c.negated for edge in (c.start, c.end)}
    clauses: list[Clause] = []
    for clause in sorted(query.clauses, key=lambda clause: (clause.allergy, clause.negated)):
        last = clauses[-1] if clauses else Clause(q.Negation())
        alike = type(last.meaning) is type(clause.meaning)
        if isinstance(clause.meaning, q.Negation):
            continue
        if isinstance(clause.meaning, q.Filler) and not edges & {clause.start, clause.end}:
            continue
        same_name = alike and isinstance(clause.meaning, q.Word) and last.end == clause.start
        if clause.negated and not (same_name and last.negated):
            cue = "cant have" if clause.allergy else "avoid" if clause.is_dietary else "not"
            clauses.append(Clause(q.Negation(), text=f", {cue}"))
        elif clause.either and alike:
            clauses.append(Clause(q.Filler(), text="or"))
        elif last.end != clause.start and _would_merge(last, clause):
            clauses.append(Clause(q.Filler(), text="and"))
        clauses.append(replace(clause, text=_wording(clause)))
    return clauses


def _wording(clause: Clause) -> str:
    """Words for a clause that mean the same wherever they stand."""
    match clause.meaning:
        case q.Ingredient(label):
            return label or ", food allergy"
        case q.Near():  # "Of" introduces a place only after other words: "within a mile of".
            return re.sub("^(?:of|from) ", "near ", clause.text)
    return "or" if clause.text == "/" else clause.text


def _would_merge(first: Clause, second: Clause) -> bool:
    """Whether two clauses side by side would be read as one dish, or as one location."""
    leads = isinstance(first.meaning, q.Food | q.NearMe) and not second.negated
    return leads and isinstance(second.meaning, q.Food | q.Word)
