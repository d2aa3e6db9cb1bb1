"""One member's ratings and preferences, linked to the places that they can see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from rapidfuzz import fuzz, process

from engine.core.arrays import Ints
from engine.core.catalogue import View
from engine.core.dataset import History
from engine.core.members import (
    DISLIKED_BELOW,
    Holdings,
    Preferences,
    Rating,
    Snapshot,
    Want,
)
from engine.core.text import fold
from engine.ranking.trained import Scorer, Trained
from engine.recommender.linker import Linker, history_of
from engine.recommender.reasons.place_facts import PlaceFacts
from engine.search.results import Standing

SIMILAR_NAME = 80


def rows_of(rows: Iterable[int]) -> Ints:
    return np.fromiter(rows, dtype=np.int32)


@dataclass(frozen=True, slots=True)
class Profile:
    view: View
    linker: Linker
    facts: PlaceFacts
    preferences: Preferences
    holdings: Holdings
    links: tuple[int | None, ...]
    """The row of each of `holdings.ratings`; None where the view has no such place."""
    ratings: dict[int, Rating]
    """The newest rating of each row."""
    wants: dict[int, Want]
    history: History
    scorer: Scorer

    @classmethod
    def build(
        cls,
        trained: Trained,
        linker: Linker,
        facts: PlaceFacts,
        view: View,
        preferences: Preferences,
        holdings: Holdings,
        reviewer: int | None = None,
        member: str = "",
        before: "Profile | None" = None,
    ) -> Self:
        """The ratings of their profile `before`, in the same view, are not linked again."""
        pairs = zip(before.holdings.ratings, before.links, strict=True) if before else ()
        known = {rating.serial: row for rating, row in pairs}
        links = tuple(
            [
                known.get(rating.serial) or linker.row(rating.place, view)
                for rating in holdings.ratings
            ]
        )
        ratings = {
            row: rating
            for row, rating in zip(links, holdings.ratings, strict=True)
            if row is not None
        }
        wanted = ((linker.row(want.place, view), want) for want in holdings.wants)
        wants = {row: want for row, want in wanted if row is not None}
        history = replace(
            history_of(ratings),
            liked=preferences.liked,
            disliked=preferences.disliked,
            added=view.added,
            reviewer=reviewer,
            shifts=view.crowd.shifts(member),
        )
        scorer = trained.scorer(history)
        return cls(
            view, linker, facts, preferences, holdings, links, ratings, wants, history, scorer
        )

    def with_crowd(self, trained: Trained, view: View, member: str) -> Self:
        """The same member in a view that differs from theirs only in its crowd."""
        history = replace(self.history, shifts=view.crowd.shifts(member))
        return replace(self, view=view, history=history, scorer=trained.scorer(history))

    @property
    def disliked(self) -> Ints:
        """The rows that they rated low, or have hidden."""
        low = self.history.places[self.history.stars < DISLIKED_BELOW]
        return np.concatenate([low, *map(self._called, self.preferences.hidden)])

    def hiding(self, rows: Sequence[int]) -> list[str]:
        """Those of their hidden names that cover any of these rows."""
        return [name for name in self.preferences.hidden if np.isin(rows, self._called(name)).any()]

    def standing_for_chain(self, row: int) -> int:
        """The branch that keeps their rating of a whole chain: one of no visit, or a new one."""

        def fitness(branch: int) -> tuple[bool, bool, bool, int]:
            rating, reviews = self.ratings.get(branch), self.view.place(branch).review_count
            undated = rating is not None and not rating.dated
            return undated, rating is None, not self.view.is_closed(branch), reviews

        return int(max([row, *self._called(self.view.place(row).name).tolist()], key=fitness))

    def _called(self, name: str) -> Ints:
        """The places of this name, and the rest of their chains."""
        catalogue, added = self.view.catalogue, enumerate(self.view.added.places)
        named = rows_of(self.linker.matcher.match(name, guess=False).rows)
        chains = catalogue.chain[named]
        branches = np.flatnonzero(np.isin(catalogue.chain, chains[chains >= 0]))
        own = rows_of(len(catalogue) + at for at, place in added if fold(place.name) == fold(name))
        return np.concatenate([named, branches, own], dtype=np.int32)

    @property
    def standing(self) -> Standing:
        prefers = self.preferences
        return Standing(prefers.diets, prefers.budget, prefers.within_km, prefers.no_chains)

    def row_of(self, place: Snapshot) -> int | None:
        return self.linker.row(place, self.view)

    def has_namesake(self, row: int) -> bool:
        return len(self.linker.matcher.match(self.view.place(row).name, guess=False).rows) > 1

    def serials(self, row: int) -> list[int]:
        """Every stored rating of a row. An import that merges two places leaves it with two."""
        pairs = zip(self.links, self.holdings.ratings, strict=True)
        return [rating.serial for linked, rating in pairs if linked == row and rating.serial]

    def predict(self, row: int) -> float:
        return float(self.scorer.predict(rows_of([row]))[0])

    def ratings_named(self, name: str, rows: Sequence[int]) -> tuple[list[Rating], bool]:
        """Their ratings that a name may mean, and whether it is beyond doubt which.

        `rows` is what search made of the name. Their own names are tried too, because a rating
        may have no place in this catalogue.
        """
        stored = [rating for rating in self.holdings.ratings if rating.serial]
        names = [fold(rating.place.name) for rating in stored]
        typed = fold(name)
        exact = [rating for rating, own in zip(stored, names, strict=True) if own == typed]
        if exact:
            return exact, len(exact) == 1
        close = process.extract(typed, names, scorer=fuzz.WRatio, score_cutoff=SIMILAR_NAME)
        found = [self.ratings[row] for row in rows if row in self.ratings]
        return list(dict.fromkeys(found + [stored[index] for _, _, index in close])), False
