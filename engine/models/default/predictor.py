"""One person's predictions from the default model, and why each is what it is."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import sum_by
from engine.models.base import Explanation
from engine.models.default.chances import regression_inputs, star_chances
from engine.models.default.features import PlaceFeatures
from engine.models.default.posterior import Posterior
from engine.models.default.variational import TERMS
from engine.models.people import People


@dataclass(frozen=True, slots=True)
class DefaultPredictor:
    """One person, fitted."""

    features: PlaceFeatures
    posterior: Posterior
    chance_head: Floats

    @property
    def people(self) -> People:
        return self.posterior.people

    def predict(self, places: Ints) -> Floats:
        return self.unclipped(places).clip(1, 5)

    def unclipped(self, places: Ints) -> Floats:
        """The predictions before they are limited to 1 to 5."""
        return self.posterior.grid(self.features, places)[:, 0]

    def chances(self, places: Ints, predicted: Floats) -> Floats:
        """(places, 5): the chance of each star, about the given predictions."""
        persons = np.zeros_like(places)
        inputs = regression_inputs(self.features, self.posterior, persons, places, predicted)
        return star_chances(self.chance_head, inputs)

    def explain(self, places: Ints) -> list[Explanation]:
        """Each prediction, split into its terms. With x the place's features, it is

            baseline + x . prior + sum over ratings j of ((x V x_j) dual_j + x . shift_j)

        The first feature is the same for every place, so its part is the person's generosity.
        """
        features, posterior, count = self.features, self.posterior, len(places)
        place, feature, value = features.matrix.entries(places)
        slot, held = posterior.find(feature)
        x = np.zeros((count, len(posterior.slots)))
        x[place[held], slot[held]] = value[held]
        baseline, server = features.baseline(places), features.server(places)
        unclipped = baseline + x @ posterior.weights
        predicted = unclipped.clip(1, 5)

        # The first TERMS slots are the terms, where only a reviewer has a prior.
        generosity = x[:, 0] * posterior.weights[0] + x[:, 1:TERMS] @ posterior.prior[1:TERMS]
        stated = x[:, TERMS:] @ posterior.prior[TERMS:]
        x[:, 0] = 0
        effects = (posterior.design @ (x * posterior.variance).T).T * posterior.dual
        if len((shifts := posterior.shifts).slot):
            shifted = x[:, shifts.slot] * shifts.stars
            effects += [sum_by(shifts.rating, parts, len(posterior.dual)) for parts in shifted]
        order = (-np.abs(effects)).argsort()
        return list(
            map(
                Explanation,
                *(part.tolist() for part in (predicted, baseline - server, generosity, stated)),
                posterior.people.place[order],
                effects[np.arange(count)[:, None], order],
                (predicted - unclipped).tolist(),
                server.tolist(),
            )
        )
