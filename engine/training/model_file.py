"""Training: everything that the bot needs to know, worked out once and written to one file."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from engine.core.dataset import Dataset
from engine.core.environment import one_blas_thread, return_free_memory
from engine.core.progress import Progress, silent
from engine.evaluation.metrics import rmse, rmse_interval
from engine.models.average import Average
from engine.models.default import Default
from engine.models.neighbors import Neighbors
from engine.models.validation import ValidationSplit
from engine.ranking import Ranker
from engine.ranking.blend import fit_blend
from engine.recommender.contributions import Contributions
from engine.store.model import MEMBER_SCORES, ModelInfo, ModelWriter
from engine.training.member_scores import Scores, scores_table, updated_scores

__all__ = ["ModelInfo", "train"]

MIN_TO_SCORE = 50
MAX_TO_SCORE = 100_000
LOADED_AT_START = (
    "blend",
    "chance_head",
    "constants",
    "member_prior",
    MEMBER_SCORES,
    "places",
    "place_profiles",
    "place_similarities",
    "place_zones",
    "zone_similarities",
    "zones",
)
"""Every table that a reply needs. Each gets a checksum, so that damage shows at once."""


def train(
    data: Dataset,
    target: Path,
    members: Contributions | None = None,
    earlier: Scores | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> ModelInfo:
    """Write a new model file. Members' ratings update the `earlier` scores, and nothing else."""
    with closing(ModelWriter(target)) as writer, one_blas_thread():
        return_free_memory()
        info = _write_default(
            writer, data, members or Contributions(), earlier or {}, seed, progress
        )
        return_free_memory()
        progress("Comparing reviewers", 0)
        for part in Neighbors.table_parts(data):
            writer.write(part)
        writer.write_categories(data.catalogue.categories)
        progress("Comparing reviewers", 1)
        writer.write_info(info)
    return info


def _write_default(
    writer: ModelWriter,
    data: Dataset,
    members: Contributions,
    earlier: Scores,
    seed: int,
    progress: Progress,
) -> ModelInfo:
    """Fit and write the default model and its ranking."""
    progress("Learning tastes", 0)
    # The steps of `fit_default`, in an order that never holds two models.
    validation = ValidationSplit.split(data.ratings.latest(), seed)
    return_free_memory()
    inner = Default.fit_part(data, validation.kept, seed)
    head, accuracy = inner.fit_head(validation, seed), _accuracy(inner, validation)
    return_free_memory()
    progress("Learning tastes", 1)
    progress("Learning the order", 0)
    blend, ratings = fit_blend(inner, validation, seed), validation.whole
    del inner, validation  # The next step needs their memory.
    return_free_memory()
    model = Default.fit_part(data, ratings, seed, head=head)
    return_free_memory()
    ranker = Ranker.fit(model, blend, ratings, seed)
    return_free_memory()
    scores = scores_table(updated_scores(earlier, members, model))
    stars, weights = (scores[name].astype(float) for name in ("stars", "weight"))
    model = model.with_members(scores["place"].astype(int), stars, weights)
    tables = {**model.tables(), **ranker.tables(), MEMBER_SCORES: scores}
    del tables["ratings"]  # The catalogue holds them already.
    writer.write(tables, packed=LOADED_AT_START)
    progress("Learning the order", 1)
    learned = int(scores["ratings"].sum())
    return ModelInfo(
        datetime.now(UTC), seed, len(ratings), learned, *accuracy, members.from_messages
    )


def _accuracy(
    inner: Default, validation: ValidationSplit
) -> tuple[float | None, float | None, bool]:
    """The model's RMSE, the plain average's, and whether the model clearly loses."""
    kept, withheld = validation.kept, validation.withheld
    if len(withheld) < MIN_TO_SCORE:
        return None, None, False
    test = withheld.take(withheld.reviewer % (1 + len(withheld) // MAX_TO_SCORE) == 0)
    ours = inner.predict(test.reviewer, test.place)
    plain = Average.of(kept.place, kept.stars, inner.catalogue).predict(test.reviewer, test.place)
    # Written so that a model that predicts NaN loses too.
    loses = not rmse_interval(ours, plain, test).low <= 0
    return rmse(ours, test.stars), rmse(plain, test.stars), loses
