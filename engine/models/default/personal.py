"""One person's predictions from the default model, and why each is what it is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import entries, sum_by
from engine.models.base import Explanation
from engine.models.default.opinions import Opinions
from engine.models.default.sheet import Sheet
from engine.models.default.variational import TERMS

FEW_PLACES = 200
"""Up to this many, looking up each trait's weight is quicker than laying all the weights out."""


@dataclass(frozen=True, slots=True)
class Personal:
    sheet: Callable[[], Sheet]
    """Looked up for each answer, so that a cached person keeps no copy of the places alive."""
    opinions: Opinions

    def predict(self, places: Ints) -> Floats:
        return self.unlimited(places).clip(1, 5)

    def unlimited(self, places: Ints) -> Floats:
        """The predictions before they are limited to 1 to 5."""
        if len(places) > FEW_PLACES:
            return self.opinions.grid(self.sheet(), places)[:, 0]
        return self.opinions.pairs(self.sheet(), np.zeros(len(places), np.int64), places)

    def explain(self, places: Ints) -> list[Explanation]:
        """prediction = crowd + x . prior + sum over ratings j of (x V x_j) pull_j + x . leaning_j.

        The first trait is the same for every place, so its part is the person's generosity.
        """
        sheet, opinions, count = self.sheet(), self.opinions, len(places)
        place, trait, value = entries(sheet.traits, places)
        slot, held = opinions.find(trait)
        x = np.zeros((count, len(opinions.slots)))
        x[place[held], slot[held]] = value[held]
        crowd = sheet.crowd[places]
        unlimited = crowd + x @ opinions.weights
        predicted = unlimited.clip(1, 5)

        # The first TERMS slots are the terms, where only a reviewer has a prior.
        generosity = x[:, 0] * opinions.weights[0] + x[:, 1:TERMS] @ opinions.prior[1:TERMS]
        stated = x[:, TERMS:] @ opinions.prior[TERMS:]
        x[:, 0] = 0
        effects = (opinions.design @ (x * opinions.variance).T).T * opinions.pull
        if opinions.leaning.any():
            cuisines, ratings = opinions.cuisines, len(opinions.pull)
            leaned = x[:, cuisines.slot] * opinions.leaning
            effects += [sum_by(cuisines.rating, parts, ratings) for parts in leaned]
        order = (-np.abs(effects)).argsort()
        return list(
            map(
                Explanation,
                *(part.tolist() for part in (predicted, crowd, generosity, stated)),
                opinions.people.place[order],
                effects[np.arange(count)[:, None], order],
                (predicted - unlimited).tolist(),
            )
        )
