"""What the ranking needs of a rating model."""

from typing import Protocol

from scipy import sparse

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import History
from engine.core.matrices import Stacked
from engine.core.tallies import Shifts
from engine.models.base import Explanation, Predictor
from engine.models.people import People


class PlaceColumns(Protocol):
    """One row for each place of the catalogue, and then for each added place."""

    @property
    def crowd(self) -> Stacked[Floats]:
        """The prediction for someone with no ratings, on the common scale."""

    @property
    def terms(self) -> Floats:
        """(places, terms): the dense features of the catalogue's places. The first is constant."""

    @property
    def shifts(self) -> Shifts:
        """What one person's server adds."""

    @property
    def cuisines(self) -> Stacked[sparse.csr_array]:
        """(places, categories). Each row that has any is of length 1."""

    @property
    def chain(self) -> Stacked[Ints]:
        """The catalogue's chain code, or -1."""

    def merit(self, places: Ints) -> Floats:
        """`crowd` with `shifts`."""

    def baseline(self, places: Ints) -> Floats:
        """`merit`, on the scale of each place's own average."""

    def guess(self, places: Ints) -> Floats:
        """How far above the mean a place is put for its kind alone; 0 if it has been reviewed."""

    def on_common_scale(self, places: Ints, predicted: Floats) -> Floats:
        """Predictions, with places along the first axis, made fit to compare across sources."""


class FittedPerson(Predictor, Protocol):
    """One person's predictions, with their chances and explanations."""

    @property
    def people(self) -> People:
        """Their ratings and stated likes."""

    @property
    def features(self) -> PlaceColumns:
        """The places as they see them."""

    def tastes(self) -> tuple[Floats, Floats]:
        """Their weights on `features.terms`; then on each cuisine, each chain and no chain."""

    def unclipped(self, places: Ints) -> Floats:
        """The predictions before they are limited to 1 to 5."""

    def chances(self, places: Ints, predicted: Floats) -> Floats:
        """(places, 5): the chance of each star, about the given predictions."""

    def explain(self, places: Ints) -> list[Explanation]:
        """Each prediction, split into its terms."""


class RatingModel(Protocol):
    """A fitted model that a ranking can be built on."""

    catalogue: Catalogue

    def features(self, added: Catalogue = ...) -> PlaceColumns:
        """The places, with those that were added after training."""

    def unseen_reviews(self) -> Floats:
        """(places,): how many reviews the source counts that the catalogue does not hold."""

    def people(self, reviewers: Ints) -> People:
        """Reviewers with their training ratings."""

    def predict_grid(self, people: People, places: Ints) -> Floats:
        """(places, people): predictions, before they are limited to 1 to 5."""

    def add(self, history: History) -> FittedPerson:
        """Fit one more person."""
