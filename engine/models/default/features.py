"""Each place's baseline prediction, and the features that a person's weights apply to."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from engine.core.arrays import Bools, Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.matrices import Stacked, sum_rows
from engine.core.places import BROAD_CATEGORIES
from engine.core.server_crowd import NO_SHIFTS, Shifts
from engine.models.added import memberships
from engine.models.default.variational import TERMS


@dataclass(frozen=True, slots=True)
class PlaceFeatures:
    """A person's prediction is `baseline(places) + matrix @ their weights`."""

    crowd: Stacked[Floats]
    """(places,): the prediction for someone with no ratings, on the common scale."""
    matrix: Stacked[sparse.csr_array]
    """(places, features). The columns are TERMS for quality and factors, scaled so that people's
    weights on them are standard normal; one for each category; each chain; and each place."""
    cuisines: Stacked[sparse.csr_array]
    """(places, categories): the category columns alone. Each row that has any is of length 1."""
    chain: Stacked[Ints]
    """(places,): the catalogue's chain codes."""
    stars: Floats
    """(places + 1, 5): how many held ratings gave each star. The last row is for added places."""
    cuisine_sums: Floats
    """(categories + 1, 1 + TERMS + 1): the sums of crowd, terms and 1 over each cuisine's places,
    and lastly their means over all places."""
    offset: Floats | None
    """(places + 1,): what puts a prediction on the scale of the place's own average, if any is
    not on the common scale."""
    guessed: Bools
    """(places + 1,): the data has neither an average nor a review of it."""
    shifts: Shifts = NO_SHIFTS
    """What one person's server adds."""

    @classmethod
    def build(
        cls,
        catalogue: Catalogue,
        crowd: Floats,
        terms: Floats,
        stars: Floats,
        offset: Floats,
        guessed: Bools,
    ) -> "PlaceFeatures":
        cuisines = _cuisines(catalogue, catalogue)
        matrix = _matrix(terms, cuisines, catalogue.chain, catalogue, first_row=0)
        own = np.column_stack([crowd, terms, np.ones(len(crowd))])
        return cls(
            Stacked(crowd, crowd[:0]),
            Stacked(matrix, matrix[:0]),
            Stacked(cuisines, cuisines[:0]),
            Stacked(catalogue.chain, catalogue.chain[:0]),
            np.pad(stars, ((0, 1), (0, 0))),
            np.vstack([cuisines.T @ own, own.mean(axis=0)]),
            np.append(offset, np.median(offset)) if offset.any() else None,
            np.append(guessed, True),
        )

    @property
    def width(self) -> int:
        """The number of features."""
        return self.matrix.bottom.shape[1]

    def __len__(self) -> int:
        return len(self.crowd.top) + len(self.crowd.bottom)

    def merit(self, places: Ints) -> Floats:
        """What the crowd and the server make of these places, on the common scale."""
        crowd = self.crowd.take(places)
        return crowd + self.server(places) if self.shifts else crowd

    def server(self, places: Ints) -> Floats:
        """The server's part of that."""
        return self.shifts.take(places) + self.shifts.level * self.guessed.take(places, mode="clip")

    def baseline(self, places: Ints) -> Floats:
        """`merit`, each on the scale of its own average."""
        merit = self.merit(places)
        return merit if self.offset is None else merit + self.offset.take(places, mode="clip")

    def guess(self, places: Ints) -> Floats:
        """How far above the mean a place is put for its kind alone; 0 if it has been reviewed."""
        above = self.crowd.take(places) - self.cuisine_sums[-1, 0]
        return np.where(self.guessed.take(places, mode="clip"), above, 0)

    def on_common_scale(self, places: Ints, predicted: Floats) -> Floats:
        """Predictions, with places along the first axis, made fit to compare across sources."""
        if self.offset is None:
            return predicted
        return np.asarray(predicted.T - self.offset.take(places, mode="clip")).T

    def stars_of(self, places: Ints) -> Floats:
        return self.stars.take(places, axis=0, mode="clip")

    def with_added(self, added: Catalogue, catalogue: Catalogue) -> "PlaceFeatures":
        """These features, with rows below them for places that training never saw.

        Each gets the mean of its chain's branches, or else of the places that share its cuisines.
        """
        cuisines = _cuisines(added, catalogue)
        code_of = {name: code for code, name in enumerate(catalogue.chains)} if added.chains else {}
        chain = np.array([code_of.get(place.chain, -1) for place in added.places], np.int32)
        sums = cuisines @ self.cuisine_sums[:-1] + 3 * self.cuisine_sums[-1]
        for row in np.flatnonzero(chain >= 0).tolist():
            branches = np.flatnonzero(catalogue.chain == chain[row])
            terms = sum_rows(self.matrix.top, branches)[:TERMS]
            sums[row] = self.crowd.take(branches).sum(), *terms, len(branches)
        means = sums[:, :-1] / sums[:, -1:]
        matrix = _matrix(means[:, 1:], cuisines, chain, catalogue, first_row=len(catalogue))
        return replace(
            self,
            crowd=Stacked(self.crowd.top, means[:, 0].copy()),
            matrix=Stacked(self.matrix.top, matrix),
            cuisines=Stacked(self.cuisines.top, cuisines),
            chain=Stacked(self.chain.top, chain),
        )


def _cuisines(places: Catalogue, catalogue: Catalogue) -> sparse.csr_array:
    cuisines = memberships(places, catalogue, excluded=BROAD_CATEGORIES)
    counts = np.diff(cuisines.indptr)
    cuisines.data /= np.sqrt(np.repeat(counts, counts))
    return cuisines


def _matrix(
    terms: Floats, cuisines: sparse.csr_array, chain: Ints, catalogue: Catalogue, first_row: int
) -> sparse.csr_array:
    size, branches = len(chain), np.flatnonzero(chain >= 0).astype(np.int32)
    chains = sparse.csr_array(
        (np.ones(len(branches)), (branches, chain[branches].astype(np.int32))),
        shape=(size, len(catalogue.chains)),
    )
    themselves = sparse.eye_array(size, first_row + size, k=first_row, format="csr")
    return sparse.hstack([sparse.csr_array(terms), cuisines, chains, themselves], format="csr")
