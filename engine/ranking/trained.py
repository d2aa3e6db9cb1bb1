"""The default model with its ranking: fitted in memory, or opened from a file for serving."""

import os
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from engine.core.arrays import Floats, Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, History
from engine.core.errors import ForkcastError
from engine.core.members import Rating
from engine.models.base import Model
from engine.models.default import Default
from engine.models.registry import model_class
from engine.ranking import Ranker, Scorer
from engine.ranking.blend import fit_blend
from engine.store.catalogue import RatingReader, read_dataset
from engine.store.disk import explaining_faults, publish
from engine.store.model import MEMBER_SCORES, ModelFile, ModelInfo, ModelWriter

__all__ = ["Scorer", "Trained", "fit_default"]


def fit_default(data: Dataset, seed: int = 0, **settings: float) -> tuple[Default, Ranker]:
    """The default model, exactly as `Default.fit` fits it, and its ranking."""
    model, inner, validation = Default.fit_validated(data, seed, **settings)
    return model, Ranker.fit(model, fit_blend(inner, validation, seed), validation.whole, seed)


class Trained:
    """Predictions, chances, order and similar places. Safe to use from any thread."""

    def __init__(
        self,
        stored: ModelFile,
        model: Default,
        ranker: Ranker,
        other: Model | None,
        files: ExitStack,
    ) -> None:
        self.info = stored.info
        self._last_serials: dict[int, int] = {}
        if MEMBER_SCORES in stored:
            scores = stored[MEMBER_SCORES]
            held = (
                scores[name][scores["ratings"] > 0].tolist() for name in ("place", "last_serial")
            )
            self._last_serials.update(zip(*held, strict=True))
        self.name = other.name if other else Default.name
        self.model, self.ranker, self._other, self._files = model, ranker, other, files
        self._stranger = Scorer(ranker, History(), other)

    @classmethod
    def open(
        cls, model_path: Path, catalogue_path: Path, catalogue: Catalogue, name: str = "default"
    ) -> Self:
        """Open a model file. A model `name` that is not stored yet is fitted into its own file."""
        kind = model_class(name)
        with ExitStack() as files:
            stored = files.enter_context(closing(ModelFile(model_path)))
            if len(stored["place_zones"]["place"]) != len(catalogue):
                raise ForkcastError(
                    f"The model in {model_path} was trained on another catalogue. "
                    "Run `forkcast train` to build a new one."
                )
            reader = files.enter_context(closing(RatingReader(catalogue_path)))
            model = Default(stored, catalogue, reader.ratings_by)
            ranker = Ranker.from_tables(stored, model)
            other = None
            if name == "neighbors":
                other = kind.from_tables(stored, catalogue)
            elif name != Default.name:
                path = model_path.with_name(f"{model_path.stem}-{name}.db")
                own = _open_or_fit(kind, path, catalogue_path, stored.info)
                other = kind.from_tables(files.enter_context(closing(own)), catalogue)
            trained = cls(stored, model, ranker, other, kept := ExitStack())
            kept.push(files.pop_all())  # Only now, so that a damaged table closes them.
            return trained

    def predict(self, reviewers: Ints, places: Ints) -> Floats:
        return (self._other or self.model).predict(reviewers, places)

    def has_learned(self, row: int, rating: Rating) -> bool:
        """Whether a member's rating of a place is part of the model."""
        usable = self.info.from_messages or rating.given != "message"
        return usable and rating.serial <= self._last_serials.get(row, -1)

    def is_guess(self, row: int) -> bool:
        """Whether the data has neither an average nor a review of a place."""
        return bool(self.model.features().guessed.take(row, mode="clip"))

    def scorer(self, history: History) -> Scorer:
        particular = history.liked or history.disliked or history.added or history.shifts
        if len(history.places) or particular or history.reviewer is not None:
            return Scorer(self.ranker, history, self._other)
        return self._stranger

    def close(self) -> None:
        self._files.close()


def _open_or_fit(kind: type[Model], path: Path, catalogue_path: Path, info: ModelInfo) -> ModelFile:
    """The file of a published method. It is only a cache, so a damaged one is fitted again."""
    try:
        return ModelFile(path)
    except ForkcastError:
        tables = kind.fit(read_dataset(catalogue_path, words=False), info.seed).tables()
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    with explaining_faults(path.parent, f"The {kind.name} model was not saved."):
        try:
            with closing(ModelWriter(draft)) as writer:
                writer.write(tables)
                writer.write_info(
                    ModelInfo(info.trained_at, info.seed, info.ratings, 0, None, None, False)
                )
            publish(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    return ModelFile(path)
