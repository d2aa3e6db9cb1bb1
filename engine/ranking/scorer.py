"""One person's predictions, chances, order and explanations."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import History
from engine.core.matrices import Stacked
from engine.models.base import Explanation, Model, Predictor
from engine.models.default.predictor import DefaultPredictor
from engine.ranking.ranker import Ranker
from engine.ranking.signals import VisitProfile, combine
from engine.ranking.start_places import choose_questions
from engine.ranking.top import page_order, top_n, whole_pages

EXPLAINED_RATINGS = 5
"""How many ratings are left out, one at a time, to explain another model's prediction."""


class Scorer:
    """Answers for one person. Rows are the catalogue's, then the history's added places.

    The person is fitted when first asked about, since many commands predict nothing. What is kept
    then grows with their ratings, and not with the catalogue.
    """

    def __init__(self, ranker: Ranker, history: History, other: Model | None = None) -> None:
        """With `other`, the predictions are that model's; chances and order are built on them."""
        self._ranker, self._history, self._other = ranker, history, other

    def predict(self, rows: Ints) -> Floats:
        predicted, shifts = self._predictor.predict(rows), self._history.shifts
        return (predicted + shifts.take(rows)).clip(1, 5) if self._other and shifts else predicted

    def comparable(self, rows: Ints) -> Floats:
        """Predictions to sort by: on the common scale, and not limited to 5, where they tie."""
        predicted = self.predict(rows) if self._other else self._person.unclipped(rows)
        return self.on_common_scale(rows, predicted)

    def on_common_scale(self, rows: Ints, predicted: Floats) -> Floats:
        return self._person.features.on_common_scale(rows, predicted)

    def comparable_average(self, rows: Ints) -> Floats:
        """The published averages, all on one scale; NaN for a place with none."""
        return Stacked(self._ranker.comparable_averages, self._history.added.average).take(rows)

    def chances(self, rows: Ints, predicted: Floats | None = None) -> Floats:
        """(rows, 5): the chance of each star. Pass their predictions if they are at hand."""
        return self._person.chances(rows, self.predict(rows) if predicted is None else predicted)

    def rank_score(self, rows: Ints) -> Floats:
        """The order of a list, higher first. A row's value does not depend on the other rows."""
        rows = rows.astype(np.intp, copy=False)
        return self._visits.rank_scores(rows, self.comparable(rows)[:, None], self._weights)[:, 0]

    def visit_score(self, rows: Ints) -> Floats:
        """The rank score without the prediction's worth: how likely they are to go, and like it."""
        signals = self._visits.signals(rows, self.comparable(rows)[:, None])
        return combine(signals, self._weights)[:, 0]

    def best(self, rows: Ints, count: int) -> Ints:
        """The first `count` of `rows` by rank score, each page from the highest prediction down."""
        best = rows[top_n(self.rank_score(rows), whole_pages(count))]
        return best[page_order(self.comparable(best))][:count]

    def guess(self, rows: Ints) -> Floats:
        """The part of each prediction that only its kind of place accounts for."""
        return self._person.features.guess(rows) * (self._other is None)

    def questions(self, candidates: Ints, skipped: Ints, count: int) -> Ints:
        """The candidates that `!start` asks about next. `skipped` is oldest first."""
        asked = np.concatenate([skipped, self._history.places])
        rows = candidates[~np.isin(candidates, asked, kind="table")]
        return choose_questions(self._visits, self._weights, rows, skipped, count)

    def explain(self, rows: Ints) -> list[Explanation]:
        explanations = self._person.explain(rows)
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
        alone = self._predictor.predict(rows).tolist()
        for at, predicted in enumerate(self.predict(rows).tolist()):
            effects = np.array([alone[at] - without(place)[at] for place in suspects[at].tolist()])
            order = np.argsort(-np.abs(effects), kind="stable")
            generosity = alone[at] - crowds[at] - float(effects.sum())
            rated, server = suspects[at][order], predicted - alone[at]
            yield Explanation(
                predicted, crowds[at], generosity, 0.0, rated, effects[order], 0.0, server
            )

    @cached_property
    def _person(self) -> DefaultPredictor:
        return self._ranker.model.add(self._history)

    @cached_property
    def _predictor(self) -> Predictor:
        return self._other.add(self._history) if self._other else self._person

    @cached_property
    def _visits(self) -> VisitProfile:
        return self._ranker.visits(self._person, self._history.added)

    @cached_property
    def _weights(self) -> Floats:
        return self._visits.weights(self._ranker.blend)
