"""One person's predictions, chances, order and reasons."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import LIKED_STARS, History
from engine.core.matrices import entries
from engine.models.base import Explanation, Model, Predictor
from engine.models.default import Default
from engine.models.default.personal import Personal
from engine.ranking.atlas import Atlas
from engine.ranking.questions import choose_questions
from engine.ranking.signals import Habits, combine

WORTH_CITING = 0.003
"""The weakest neighbour weight that is given as a reason."""
EXPLAINED_RATINGS = 5
"""How many ratings are left out, one at a time, to explain another model's prediction."""


class Scorer:
    """Rows are the catalogue's, then the history's added places.

    The person is fitted when first asked about, since many commands predict nothing.
    """

    def __init__(
        self,
        model: Default,
        atlas: Atlas,
        blend: Floats,
        added_zones: Ints,
        history: History,
        other: Model | None,
    ) -> None:
        self._model, self._atlas, self._blend, self._added_zones = model, atlas, blend, added_zones
        self._history, self._other = history, other

    def predict(self, rows: Ints) -> Floats:
        return self._predictor.predict(rows)

    def chances(self, rows: Ints) -> Floats:
        """(rows, 5): the chance of each star."""
        sheet, opinions = self._personal.sheet(), self._personal.opinions
        return self._model.chances_of(
            sheet, opinions, np.zeros_like(rows), rows, self.predict(rows)
        )

    def rank_score(self, rows: Ints) -> Floats:
        """The order of a list, higher first. A row's value does not depend on the other rows."""
        sheet, habits, rows = self._personal.sheet(), self._habits, rows.astype(np.intp, copy=False)
        # Not yet limited to 5, so that a generous person's best places do not all tie.
        predicted = self.predict(rows) if self._other else self._personal.unlimited(rows)
        signals = habits.signals(sheet, rows, predicted[:, None])
        return combine(signals, habits.weights(self._blend))[:, 0]

    def because(self, rows: Ints) -> Ints:
        """For each of a few rows, the liked place whose visitors lift it most, else -1."""
        liked = self._history.places[self._history.stars >= LIKED_STARS]
        source, other, strength = entries(self._atlas.neighbours, self._atlas.listed(liked))
        (links,) = ((other == rows[:, None]).any(axis=0) & (strength >= WORTH_CITING)).nonzero()
        links = links[strength[links].argsort(kind="stable")]
        strongest = dict(zip(other[links].tolist(), liked[source[links]].tolist(), strict=True))
        return np.array([strongest.get(row, -1) for row in rows.tolist()], dtype=np.int64)

    def telling(self, candidates: Ints, skipped: Ints, count: int) -> Ints:
        """The candidates that `!start` asks about next. `skipped` is oldest first."""
        sheet, habits = self._personal.sheet(), self._habits
        asked = np.concatenate([skipped, self._history.places])
        rows = candidates[~np.isin(candidates, asked, kind="table")]
        weights = habits.weights(self._blend)
        return choose_questions(self._atlas, sheet, habits, weights, rows, skipped, count)

    def explain(self, rows: Ints) -> list[Explanation]:
        explanations = self._personal.explain(rows)
        if self._other is None:
            return explanations
        suspects = [explanation.rated[:EXPLAINED_RATINGS] for explanation in explanations]
        return list(self._explain_by_omission(self._other, rows, suspects))

    def _explain_by_omission(
        self, model: Model, rows: Ints, suspects: list[Ints]
    ) -> Iterator[Explanation]:
        """A rating's effect is what leaving it out changes; the rest counts as generosity."""
        history = self._history

        @cache
        def without(place: int) -> Floats:
            kept = history.places != place
            fewer = replace(history, places=history.places[kept], stars=history.stars[kept])
            return model.add(fewer).predict(rows)

        crowds = model.add(History(added=history.added)).predict(rows).tolist()
        for at, predicted in enumerate(self.predict(rows).tolist()):
            effects = np.array([predicted - without(place)[at] for place in suspects[at].tolist()])
            order = np.argsort(-np.abs(effects), kind="stable")
            generosity = predicted - crowds[at] - float(effects.sum())
            rated = suspects[at][order]
            yield Explanation(predicted, crowds[at], generosity, 0.0, rated, effects[order], 0.0)

    @cached_property
    def _personal(self) -> Personal:
        return self._model.add(self._history)

    @cached_property
    def _predictor(self) -> Predictor:
        return self._other.add(self._history) if self._other else self._personal

    @cached_property
    def _habits(self) -> Habits:
        people = self._personal.opinions.people
        return Habits(self._atlas, self._personal.sheet(), self._added_zones, people)
