"""One generation of data, loaded and ready to answer."""

from dataclasses import replace
from functools import cached_property

import msgspec
import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import View
from engine.core.dataset import SECONDS_PER_DAY, History
from engine.core.errors import ForkcastError
from engine.core.members import Holdings, Member, Preferences, Rating, Server, Snapshot
from engine.core.text import fold
from engine.models.neighbors import SimilarReviewers, similar_reviewers
from engine.models.scales import average_ranks
from engine.ranking.ranker import MOST_SIMILAR
from engine.ranking.top import top_n
from engine.ranking.trained import Trained
from engine.reading.needs import Needs
from engine.recommender.list_order import sort_scores
from engine.recommender.loaded import LoadedCatalogue
from engine.recommender.profile import Profile, rows_of
from engine.recommender.worker import compute
from engine.search.query import Clause, Like, Query
from engine.search.results import Asker, Standing
from engine.search.wishes.same_business import same_business
from engine.store.generations import Generation

MOST_RATERS = 150
"""How many of a place's latest raters are compared with a member."""


class Recommender:
    """Slow to make, then safe to use from any thread."""

    def __init__(
        self, generation: Generation, model: str = "default", after: "Recommender | None" = None
    ) -> None:
        """It shares the catalogue of the recommender that it comes `after`, if that is the same."""
        same = after is not None and after.generation.catalogue == generation.catalogue
        self.generation: Generation = generation
        self.loaded: LoadedCatalogue = (
            after.loaded.share() if after and same else LoadedCatalogue(generation.catalogue)
        )
        self.catalogue, self.reader = self.loaded.catalogue, self.loaded.reader
        self.info, self.finder = self.loaded.info, self.loaded.finder
        try:
            self.trained = Trained.open(
                generation.model, generation.catalogue, self.catalogue, model
            )
        except BaseException:
            self.loaded.close()
            raise
        self.has_prices = bool(self.catalogue.price.any())

    def close(self) -> None:
        self.trained.close()
        self.loaded.close()

    async def with_current_areas(self, member: Member, server: Server) -> tuple[Member, Server]:
        """The member and the server, with the home and the area under today's metro names."""
        metros, preferences = self.loaded.metros, member.preferences
        if metros.is_outdated(preferences.home):
            home = await compute(metros.updated, preferences.home)
            preferences = msgspec.structs.replace(preferences, home=home)
            member = msgspec.structs.replace(member, preferences=preferences)
        if metros.is_outdated(server.area):
            server = msgspec.structs.replace(
                server, area=await compute(metros.updated, server.area)
            )
        return member, server

    def profile(
        self,
        preferences: Preferences,
        holdings: Holdings,
        view: View | None = None,
        reviewer_id: str | None = None,
        member: str = "",
        before: Profile | None = None,
    ) -> Profile:
        """With `reviewer_id`, that reviewer's ratings in the data set come before the member's.

        `member` is their id, which keeps their own ratings out of the view's crowd.
        """
        reviewer = None
        if reviewer_id is not None:
            reviewer = int(self.reader.reviewer_rows([reviewer_id])[0])
            if reviewer < 0:
                raise ForkcastError(
                    f"No reviewer has the id {reviewer_id}. Give a user_id from the reviews."
                )
            ratings = (*self._reviewer_ratings(reviewer), *holdings.ratings)
            holdings = msgspec.structs.replace(holdings, ratings=ratings)
        view = view or self.loaded.plain_view
        return Profile.build(
            self.trained,
            self.loaded.linker,
            self.loaded.facts,
            view,
            preferences,
            holdings,
            reviewer,
            member,
            before,
        )

    def reviewer_history(self, reviewer: int) -> History:
        theirs = self.reader.ratings_by(rows_of([reviewer])).latest()
        return History(theirs.place, theirs.stars, reviewer=reviewer)

    def similar(
        self, profile: Profile, row: int, asker: Asker, limit: int, needs: Needs = ()
    ) -> tuple[list[int], tuple[str, ...]]:
        """Open places like this one, one a chain, and the preferences that narrowed them.

        Its own chain, and places that the member disliked, are left out. Those that they have
        rated come last.
        """
        view = profile.view
        among = None
        applied: tuple[str, ...] = ()
        standing = replace(asker.standing, within_km=None)
        if needs or standing != Standing():
            passing = self.finder.find(
                Query(clauses=needs),
                replace(asker, home=None, area=None, standing=standing),
                loosen=False,
            )
            among, applied = passing.rows, passing.standing_applied
        place = view.place(row)
        if place.cuisines or self.info.ratings or not self.loaded.reviews.known_for(row):
            ties = self.loaded.facts.prominence
            candidates = self.trained.ranker.similar(row, view.added, among, ties)
        else:
            candidates = self._with_its_dishes(profile, asker, place.id, among)
        own = same_business(self.finder.scope(asker), row)
        seen, left_out = set[str](), {*own.nonzero()[0].tolist(), *profile.disliked.tolist()}
        treats = self.finder.scope(asker).details(lambda part: part.treats)
        rows: list[int] = []
        for other in candidates.tolist():
            if len(rows) == limit:
                break
            theirs = view.place(other)
            # With no cuisine in common, only the source or those who go to both can liken them.
            likened = theirs.id in place.related or (
                self.info.ratings and treats[other] <= treats[row]
            )
            unlike = place.cuisines and not (likened or {*place.cuisines} & {*theirs.cuisines})
            business = theirs.chain or fold(theirs.name)
            if not (other in left_out or unlike or view.is_closed(other) or business in seen):
                seen.add(business)
                rows.append(other)
        return sorted(rows, key=profile.ratings.__contains__), applied

    def _with_its_dishes(
        self, profile: Profile, asker: Asker, place_id: str, among: Ints | None
    ) -> Ints:
        """The places most like one that has neither a cuisine nor raters to go by."""
        anyone = replace(asker, home=None, area=None, standing=Standing())
        found = self.finder.find(Query(clauses=(Clause(Like(place_id)),)), anyone, loosen=False)
        barred = None if among is None else ~np.isin(found.rows, among)
        return found.rows[top_n(sort_scores(found, profile), MOST_SIMILAR, barred)]

    def similar_reviewers(self, profile: Profile, row: int) -> SimilarReviewers | None:
        """What reviewers with this member's taste in the place's cuisine gave it."""
        known = profile.history.places < len(self.catalogue)
        if row >= len(self.catalogue) or not known.any():
            return None
        raters = self.reader.ratings_of(row)
        if profile.history.reviewer is not None:
            raters = raters.take(raters.reviewer != profile.history.reviewer)
        raters = raters.take(np.argsort(raters.day, kind="stable")[-MOST_RATERS:])
        theirs = self.reader.ratings_by(np.unique(raters.reviewer))
        history = History(profile.history.places[known], profile.history.stars[known])
        return similar_reviewers(history, row, self.catalogue, raters, theirs)

    def has_crowd(self, view: View, row: int) -> bool:
        """Whether anyone's opinion stands behind a prediction for this place."""
        return not self.trained.is_guess(row) or bool(view.crowd.raters([row]))

    def average_rank(self, row: int) -> float | None:
        """The share of its source's places with a lower average; None if it has no average."""
        rated = row < len(self.catalogue) and self.catalogue.places[row].average is not None
        return float(self._average_ranks[row]) if rated else None

    @cached_property
    def _average_ranks(self) -> Floats:
        return average_ranks(self.catalogue)

    def _reviewer_ratings(self, reviewer: int) -> list[Rating]:
        theirs = self.reader.ratings_by(rows_of([reviewer])).latest()
        rated = zip(theirs.day.tolist(), theirs.place.tolist(), theirs.stars.tolist(), strict=True)
        return [
            Rating(Snapshot.of(self.catalogue.places[row]), stars, "import", day * SECONDS_PER_DAY)
            for day, row, stars in sorted(rated)
        ]
