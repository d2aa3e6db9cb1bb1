"""How often a shortlist gives the same first pages of a bare `!find` as scoring every place.

    python -m benchmarks.shortlist DATA

DATA is a data folder, which is only read. Its reviewers play members, 400 of each level of
activity. One in four also states a liking, and one in five is thrifty. For half of them the
pages span cuisines. The list is shortlisted however short it is.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np

from engine.core.members import Holdings, Preferences, Rating, Snapshot
from engine.recommender import Recommender, ordering
from engine.recommender.profile import Profile
from engine.search.results import Asker, Search
from engine.store import generations

LEVELS = (3, 21)
EACH = 400
DEPTHS = (5, 10, 25)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    same = []
    with closing(Recommender(generations.current(parser.parse_args().data))) as recommender:
        for number, profile in enumerate(members(recommender)):
            found = recommender.finder.find(Search(), Asker(profile.view, datetime.now(UTC)))
            lists = []
            for share in 1, 0:
                with patch.multiple(ordering, SHORTLIST_FROM=0, SHORTLIST_SHARE=share):
                    page = ordering.page_of(found, profile, 0, max(DEPTHS), number % 2 == 1)
                lists.append([entry.row for entry in page.entries])
            same.append([lists[0][:depth] == lists[1][:depth] for depth in DEPTHS])
    for depth, count in zip(DEPTHS, np.sum(same, axis=0), strict=True):
        print(f"the same first {depth} places, in order: {count:,} of {len(same):,} members")


def members(recommender: Recommender) -> Iterator[Profile]:
    catalogue, random, taken = recommender.catalogue, np.random.default_rng(0), Counter[int]()
    for reviewer in random.permutation(recommender.info.reviewers)[:100_000].tolist():
        history = recommender.reviewer_history(reviewer)
        level = int(np.digitize(len(history.places), LEVELS))
        taken[level] += 1
        if taken[level] <= EACH:
            liked = (str(random.choice(catalogue.categories)),) if random.random() < 0.25 else ()
            ratings = tuple(
                Rating(Snapshot.of(catalogue.places[row]), stars, "import", 0)
                for row, stars in zip(history.places.tolist(), history.stars.tolist(), strict=True)
            )
            preferences = Preferences(liked=liked, thrift=int(random.random() < 0.2))
            yield recommender.profile(preferences, Holdings(ratings))


if __name__ == "__main__":
    main()
