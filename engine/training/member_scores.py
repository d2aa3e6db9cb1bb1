"""What the model learns from members: a score for each place, which gives no one rating away.

Anyone can compare a prediction before and after a retrain. So it is not enough that a score rests
on many ratings: each change to it must, too. A score is therefore carried from model to model, and
worked out anew only when enough private ratings have come in since.
"""

import zlib
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.models.default import Default
from engine.models.people import People
from engine.recommender.contributions import Contributions
from engine.store.model import MEMBER_SCORES, Columns, ModelFile

FEWEST_MEMBERS = 5
"""How many new private ratings of a place hide each other."""


class MemberScore(NamedTuple):
    last_serial: int = 0
    """That of the newest rating that it has held."""
    checksum: int = 0
    """Of the place's stored serials up to that one, to notice when a rating is removed."""
    ratings: int = 0
    weight: float = 0.0
    stars: float = 0.0
    """Their weighted mean, less each member's generosity."""


Scores: TypeAlias = Mapping[int, MemberScore]
"""By place."""


def updated_scores(before: Scores, given: Contributions, model: Default) -> Scores:
    """Each place's score: as it was, worked out anew, or emptied because a rating was removed."""

    def checksum(row: int, last_serial: int) -> int:
        stored = sorted(serial for serial in given.stored.get(row, ()) if serial <= last_serial)
        return zlib.crc32(np.array(stored, np.int64).tobytes())

    # Taking only the one rating out would show what it was.
    scores = {
        row: old if old.checksum == checksum(row, old.last_serial) else MemberScore(old.last_serial)
        for row, old in before.items()
    }
    if not given.histories:
        return scores
    people = People.of_histories(given.histories, model.catalogue)
    stars, weights = model.opinions(people)
    serials, private = np.array(given.serials), ~np.isin(given.serials, [*given.shared])
    order = np.lexsort((serials, people.place))
    rows, starts = np.unique(people.place[order], return_index=True)
    for row, own in zip(rows.tolist(), np.split(order, starts[1:]), strict=True):
        new = own[serials[own] > before.get(row, MemberScore()).last_serial]
        # Shared ratings hide nothing from their server, and nor do those that weigh little.
        if len(new) and (weights[new] / weights[new].max()) @ private[new] >= FEWEST_MEMBERS:
            last, weight = int(serials[own[-1]]), float(weights[own].sum())
            mean = float(weights[own] @ stars[own]) / weight
            scores[row] = MemberScore(last, checksum(row, last), len(own), weight, mean)
    return scores


def scores_table(scores: Scores) -> Columns:
    columns = {
        name: np.array([getattr(score, name) for score in scores.values()], type(default))
        for name, default in MemberScore()._asdict().items()
    }
    return {"place": np.array([*scores], int), **columns}


def read_scores(model: Path) -> Scores:
    with closing(ModelFile(model)) as file:
        table = file[MEMBER_SCORES]
    scores = map(MemberScore, *(table[name].tolist() for name in MemberScore._fields))
    return dict(zip(table["place"].tolist(), scores, strict=True))
