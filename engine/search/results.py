"""The values that go into a search and come out of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Literal, TypeAlias

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.catalogue import View
from engine.core.geo import Area
from engine.search.hours import When
from engine.search.query import Order, Query

Grade: TypeAlias = Literal["exact", "part", "slips", "loose"]


@dataclass(frozen=True, slots=True)
class Standing:
    """A member's preferences: filters that apply unless the query says otherwise."""

    diets: tuple[str, ...] = ()
    budget: int | None = None
    """The highest price, 1 to 4."""
    within_km: float | None = None
    """From their home."""
    no_chains: bool = False


@dataclass(frozen=True, slots=True)
class Asker:
    """Who is searching, from where and when."""

    view: View
    now: datetime
    """On the asker's own clock, by which a day such as "tomorrow" is read."""
    home: Area | None = None
    """A search that uses more of this than its metro area is marked private."""
    area: Area | None = None
    """The server's default."""
    units: str = "km"
    private: bool = True
    """Whether the answer goes to the asker alone. If not, only `near me` and the like use the
    home's position, and `standing.within_km` does not apply."""
    rated: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int32))
    """Rows that `somewhere new` leaves out."""
    standing: Standing = Standing()


@dataclass(frozen=True, slots=True)
class Alternative:
    """Another search to offer."""

    label: str
    query: Query


@dataclass(frozen=True, slots=True)
class Found:
    """The places that pass a query, in no order, every branch of a chain included."""

    heading: str
    """How the query was understood, such as "Mexican in Tempe, open now"."""
    rows: Ints
    tier: Ints
    """For each row, how well it matches. A lower tier is listed first, whatever the prediction."""
    distance_km: Floats | None = None
    """For each row, when the query has a centre."""
    near: bool = False
    """Nearness was asked for, so distance weighs as it does for someone about to go."""
    categories: tuple[str, ...] = ()
    """The categories that make a place match."""
    relevance: Floats | None = None
    """For each row, how many predicted stars its fit to the words of the search is worth."""
    only_refuses: bool = False
    """The relevance is only that of refused words, so the list may still span cuisines."""
    evidence: Callable[[int], str] | None = None
    """For a place's row, a line on why it matches; empty if its cuisine says it all."""
    named: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int32))
    """Rows asked for by name. They are listed even if closed or disliked."""
    order: Order = "best"
    notes: tuple[str, ...] = ()
    """Filters that could not be applied, or why nothing passed. They never cite `standing`."""
    set_aside: tuple[str, ...] = ()
    """The wishes that these places may not meet. The notes say so."""
    standing_applied: tuple[str, ...] = ()
    """The preferences that shaped the result, such as "vegan" and "$$ or less", as shown."""
    standing_diets: tuple[str, ...] = ()
    """Those of them that are diets, by their names in DIETS."""
    standing_notes: tuple[str, ...] = ()
    """Like `notes`, about preferences."""
    alternatives: tuple[Alternative, ...] = ()
    metros: tuple[str, ...] = ()
    """The metro areas to choose from, when results span several and nothing picked one."""
    when: When | None = None
    """When the asker means to go, if that can be told."""
    setback: Ints | None = None
    """For each row, the half tiers that it drops for being shut then, or for perhaps being so."""
    detour: Floats | None = None
    """For each row, the doublings of distance that it loses for being remote, or perhaps shut."""
    suits_all: Bools | None = None
    """For each row, whether it is known or likely to suit every one of several diets."""
    private: bool = False
    """The result gives away where the asker lives."""

    def suits_none(self, rows: Sequence[int]) -> bool:
        """Whether there are several diets, and none of these rows suits them all."""
        return self.suits_all is not None and not np.isin(rows, self.rows[self.suits_all]).any()

    def only(self, kept: Bools) -> "Found":
        by_row = {
            each.name: values[kept]
            for each in fields(self)
            if each.name != "named" and isinstance(values := getattr(self, each.name), np.ndarray)
        }
        return replace(self, **by_row)  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Support:
    """Whether a place has a feature or caters for a diet."""

    verdict: Literal["yes", "likely", "no", "unknown"]
    evidence: str = ""
    """Why it is likely, such as "Thai places usually do"."""


@dataclass(frozen=True, slots=True)
class Named:
    """The places that a name may mean, the likeliest first. Closed places are included."""

    name: str
    """The text that was taken as the name."""
    rows: tuple[int, ...]
    certain: bool
    """The first row is meant beyond doubt, so a rating may be recorded against it."""
    stars: float | None = None
    """The score that followed the name, on the scale of 1 to 5."""
    grade: Grade = "loose"
    """How the words fit the first row: its whole name, the distinctive part of it, either of those
    through slips, or only loosely, as when words were ignored or could be any place's."""
    tied: int = 0
    """How many leading rows are equally meant: a chain's branches, or rivals for the name."""
    ordinary: bool = False
    """Every word also means something in a search, as "pizza" and "cheap eats" do."""
