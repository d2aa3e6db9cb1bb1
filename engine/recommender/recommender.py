"""One generation of data, loaded and ready to answer."""

from dataclasses import replace
from itertools import islice

import msgspec
import numpy as np

from engine.catalogue import Catalogue, View
from engine.dataset import SECONDS_PER_DAY
from engine.errors import ForkcastError
from engine.members import Correction, Holdings, Preferences, Rating, Snapshot
from engine.models.base import History
from engine.models.neighbors import Kindred, kindred
from engine.recommender.corrections import corrected_view
from engine.recommender.linking import Linker
from engine.recommender.ordering import one_per_chain
from engine.recommender.palate import Palate, rows_of
from engine.search.finder import Finder
from engine.search.results import Asker, Standing
from engine.store.catalogue import CatalogueInfo, CatalogueReader, read_catalogue, read_info
from engine.store.generations import Generation
from engine.trained import Trained

MOST_RATERS = 150
"""How many of a place's latest raters are compared with a member."""


class Recommender:
    """Slow to make, then safe to use from any thread."""

    def __init__(
        self, generation: Generation, model: str = "default", after: "Recommender | None" = None
    ) -> None:
        """A retrain leaves the catalogue as it was, so that is taken over from the one `after`."""
        if after is not None and after.generation.catalogue != generation.catalogue:
            after = None
        self.generation: Generation = generation
        self.info: CatalogueInfo = after.info if after else read_info(generation.catalogue)
        self.catalogue: Catalogue = (
            after.catalogue if after else read_catalogue(generation.catalogue)
        )
        self.trained = Trained.open(generation.model, generation.catalogue, self.catalogue, model)
        self.reader: CatalogueReader = (
            after.reader if after else CatalogueReader(generation.catalogue)
        )
        self.finder: Finder = after.finder if after else Finder(self.catalogue, self.reader)
        self.linker: Linker = after.linker if after else Linker(self.catalogue)
        self.owns_catalogue = True
        if after:
            after.owns_catalogue = False
        self.has_prices = bool(self.catalogue.price.any())
        self._open_rows = np.flatnonzero(~self.catalogue.closed)

    def close(self) -> None:
        self.trained.close()
        if self.owns_catalogue:
            self.reader.close()

    def palate(
        self,
        preferences: Preferences,
        holdings: Holdings,
        corrections: tuple[Correction, ...] = (),
        reviewer_id: str | None = None,
    ) -> Palate:
        """With `reviewer_id`, that reviewer's ratings in the data set come before the member's."""
        reviewer = None
        if reviewer_id is not None:
            reviewer = int(self.reader.reviewer_rows([reviewer_id])[0])
            if reviewer < 0:
                raise ForkcastError(
                    f"No reviewer has the id {reviewer_id}. Give a user_id from the reviews."
                )
            ratings = (*self._reviewer_ratings(reviewer), *holdings.ratings)
            holdings = msgspec.structs.replace(holdings, ratings=ratings)
        view = corrected_view(self.catalogue, self.linker, corrections)
        return Palate.build(
            self.trained, self.linker, view, corrections, preferences, holdings, reviewer
        )

    def reviewer_history(self, reviewer: int) -> History:
        theirs = self.reader.ratings_by(rows_of([reviewer])).latest()
        return History(theirs.place, theirs.stars, reviewer=reviewer)

    def best(self, history: History, limit: int) -> list[tuple[int, float]]:
        """Rows and predictions in `!find`'s order, without rated or closed places."""
        taste = self.trained.taste(history)
        cost = -taste.appeal(self._open_rows)
        cost[np.isin(self._open_rows, history.places)] = np.inf
        every_branch = np.full(len(cost), -1)
        rows = self._open_rows[list(islice(one_per_chain(cost, every_branch), limit))]
        return list(zip(rows.tolist(), taste.predict(rows).tolist(), strict=True))

    def similar(
        self, palate: Palate, row: int, asker: Asker, limit: int
    ) -> tuple[list[int], tuple[str, ...]]:
        """Open places like this one, one a chain, and the preferences that narrowed them.

        Its own chain, and places that the member disliked, are left out.
        """
        view = palate.view
        candidates = self.trained.similar(row, view.added)
        applied: tuple[str, ...] = ()
        standing = Standing(asker.standing.diets, asker.standing.budget)
        if standing != Standing():
            passing = self.finder.find("", replace(asker, home=None, area=None, standing=standing))
            candidates = candidates[np.isin(candidates, passing.rows)]
            applied = passing.standing_applied
        chains, left_out = {view.place(row).chain}, {row, *palate.disliked.tolist()}
        rows: list[int] = []
        for other in candidates.tolist():
            if len(rows) == limit:
                break
            chain = view.place(other).chain
            if not (other in left_out or view.is_closed(other) or (chain and chain in chains)):
                chains.add(chain)
                rows.append(other)
        return rows, applied

    def kindred(self, palate: Palate, row: int) -> Kindred | None:
        """What reviewers with this member's taste in the place's cuisine gave it."""
        known = palate.history.places < len(self.catalogue)
        if row >= len(self.catalogue) or not known.any():
            return None
        raters = self.reader.ratings_of(row)
        if palate.history.reviewer is not None:
            raters = raters.take(raters.reviewer != palate.history.reviewer)
        raters = raters.take(np.argsort(raters.day, kind="stable")[-MOST_RATERS:])
        theirs = self.reader.ratings_by(np.unique(raters.reviewer))
        history = History(palate.history.places[known], palate.history.stars[known])
        return kindred(history, row, self.catalogue, raters, theirs)

    def tip(self, row: int) -> str | None:
        return self.reader.tip(row) if row < len(self.catalogue) else None

    def has_crowd(self, view: View, row: int) -> bool:
        """Whether anyone's opinion stands behind a prediction for this place."""
        if view.place(row).average is not None:
            return True
        return row < len(self.catalogue) and self.info.ratings > 0

    def _reviewer_ratings(self, reviewer: int) -> list[Rating]:
        theirs = self.reader.ratings_by(rows_of([reviewer])).latest()
        rated = zip(theirs.day.tolist(), theirs.place.tolist(), theirs.stars.tolist(), strict=True)
        return [
            Rating(Snapshot.of(self.catalogue.places[row]), stars, "import", day * SECONDS_PER_DAY)
            for day, row, stars in sorted(rated)
        ]
