"""Writes a parsed query back as a search."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.search import query as q
from engine.search.index import Scope
from engine.search.parsing.parser import parse
from engine.search.query import Clause, Query
from engine.search.results import Search


def rewrite(scope: Scope, search: Search, query: Query) -> tuple[Query, Search]:
    """The search that asks for a query, and how that search will be read when it is run.

    The two readings can differ, since words that were apart may mean something else side by side.
    """
    words = " ".join(clause.text for clause in _in_plain_words(query)) or "anything"
    text = words.replace(" , ", ", ").removeprefix(", ")
    kept = {clause.field: getattr(search, clause.field) for clause in query.fields}
    written = Search(text, without=search.without, **kept)
    return replace(parse(text, scope), fields=query.fields), written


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
