"""Words such as "cheaper" and "too far", which mean something only beside an earlier search."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

from engine.core.geo import KM_PER_MILE
from engine.core.places import MINUTES_PER_DAY
from engine.language.lexicon import table
from engine.reading.times import at_period, combined
from engine.reading.tokens import Line
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.vocabulary import lexicon_terms, stem

_LATER_MINUTES = 120
_ACROSS_TOWN_KM = {"km": 15.0, "mi": 10 * KM_PER_MILE}


def comparatives(plain: Line) -> list[tuple[str, int, int]]:
    """Each word such as "cheaper" or "too far": its kind, and where it stands."""
    if not plain.says("comparative"):
        return []
    return [
        (kind, *span) for kind in table("comparatives") for span in plain.find("comparatives", kind)
    ]


def changes(
    scope: Scope,
    plain: Line,
    compared: Sequence[tuple[str, int, int]],
    old: Query,
    seen: Sequence[int],
) -> list[Clause]:
    """The clauses that mean something only after a search, whose rows `seen` are compared with."""
    found = [Clause(_absolute(scope, kind, old, seen), first, end) for kind, first, end in compared]
    found += (
        Clause(lexicon_terms()[stem([phrase])].meaning, *span, text=phrase)
        for phrase in table("rewordings")
        for span in plain.find("rewordings", phrase)
    )
    found += (Clause(q.Filler(), *span) for span in plain.find("changing"))
    return found


def _is_a_centre(meaning: q.Meaning) -> bool:
    """Whether it is part of a town, so that "further" still means that town."""
    if isinstance(meaning, q.Inside):
        return meaning.near or meaning.regions[0].kind not in ("state", "metro", "town")
    return isinstance(meaning, q.Near | q.NearMe | q.Downtown)


def _absolute(scope: Scope, kind: str, old: Query, seen: Sequence[int]) -> q.Meaning:
    usual = median_low(
        [price for row in seen if (price := scope.asker.view.place(row).price)] or [2]
    )
    match kind:
        case "cheaper":
            return q.Price(1, max(1, usual - 1))
        case "dearer":
            return q.Price(min(usual + 1, 4), 4)
        case "closer" | "better":
            return q.Sort("distance" if kind == "closer" else "average")
        case "further":
            wider = (replace(within, km=2 * within.km) for _, within in old.each(q.Within))
            around = (c for c in old.clauses if _is_a_centre(c.meaning) and not c.negated)
            units = scope.asker.units
            across_town = q.Within(_ACROSS_TOWN_KM[units], units)
            return next(wider, across_town if any(around) else q.Waiver("area"))
    when = next((when for clause, when in old.each(When) if not clause.negated), When(""))
    today, later = scope.asker.now.date(), kind == "later"
    if when.start is None or when.minutes > MINUTES_PER_DAY // 2:
        return combined(when, at_period(table("much")[kind][0]), today)
    minute = round((when.start + (_LATER_MINUTES if later else -_LATER_MINUTES)) / 30) * 30
    return combined(when, When("after" if later else "at", minute), today)
