"""Why a search did not find a place."""

from collections.abc import Sequence
from dataclasses import replace

from engine.search import query as q
from engine.search.filters.conditions import conditions
from engine.search.filters.exclusions import exclusions
from engine.search.finder import Finder
from engine.search.location.search_area import SearchArea
from engine.search.query import Query
from engine.search.results import Asker, Standing


def missed(
    finder: Finder, query: Query, asker: Asker, row: int, shown: Sequence[int]
) -> list[str] | None:
    """The labels of the wishes that a place is not known to meet, and those `shown` do.

    None if only the asker's standing preferences keep it out, and empty if no one wish does.
    """
    asker = replace(asker, standing=Standing())
    if row in finder.find(query, asker).rows:
        return None
    scope = finder.scope(asker, query.metro)
    where = SearchArea(scope, query)
    unmet = [
        condition.label
        for condition in (*conditions(scope, query), *exclusions(scope, query), *where.conditions)
        if not condition.passes[row] and condition.passes[list(shown)].all()
    ]
    others = [c for c in query.clauses if c.negated or not isinstance(c.meaning, q.Wish)]
    kind = finder.find(replace(query.without(others), metro=""), Asker(asker.view, asker.now))
    if query.wishes and row not in kind.rows:
        unmet.insert(0, kind.heading)
    elif not unmet and (where.label or where.metro):
        unmet.append(where.label or where.metro)
    return list(dict.fromkeys(filter(None, unmet)))
