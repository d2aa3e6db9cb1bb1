from dataclasses import replace

import numpy as np
from scipy import sparse

from engine.core.splits import blind, known_users, later_ratings, new_members, withhold
from engine.evaluation.protocols import region
from tests.tasters import planted, ratings

DATA = planted()


def pairs(some):
    return set(zip(some.reviewer.tolist(), some.place.tolist(), strict=True))


def test_a_rounded_fifth_of_each_reviewers_ratings_is_withheld():
    split = known_users(DATA)
    expected = [round(0.2 * count) for count in np.bincount(DATA.ratings.reviewer)]
    assert np.bincount(split.test.reviewer, minlength=len(expected)).tolist() == expected
    assert pairs(split.train.ratings) == pairs(DATA.ratings) - pairs(split.test)


def test_later_ratings_are_new_pairs_of_reviewers_and_places_seen_before():
    before, after = [(0, 0, 5), (1, 1, 4)], [(0, 1, 3), (0, 0, 1), (2, 0, 2), (1, 2, 2)]
    split = later_ratings(replace(DATA, ratings=ratings(*before, *after)), day=2)
    assert (pairs(split.train.ratings), pairs(split.test)) == ({(0, 0), (1, 1)}, {(0, 1)})


def test_the_seed_decides_what_is_withheld():
    assert pairs(known_users(DATA, 1).test) == pairs(known_users(DATA, 1).test)
    assert pairs(known_users(DATA, 1).test) != pairs(known_users(DATA, 2).test)


def test_an_older_rating_of_a_withheld_place_is_not_left_in_training():
    twice = ratings(*((0, place, stars) for stars in (1, 5) for place in range(5)))
    kept, withheld = withhold(twice)
    assert withheld.stars.tolist() == [5]
    assert len(kept) == 8 and withheld.place[0] not in kept.place


def test_all_that_was_computed_from_every_review_is_hidden():
    hidden = blind(replace(DATA, words=sparse.csr_array(np.ones((60, 3)))))
    assert hidden.words is None
    assert {(p.average, p.review_count) for p in hidden.catalogue.places} == {(None, 0)}
    assert hidden.catalogue.categories == DATA.catalogue.categories


def test_new_members_leave_no_trace_in_training():
    split = new_members(DATA)
    newcomers = np.unique(split.test.reviewer)
    assert len(newcomers) == round((np.bincount(DATA.ratings.reviewer) >= 15).sum() / 4)
    assert not np.isin(split.train.ratings.reviewer, newcomers).any()
    assert not np.isin(split.train.friends, newcomers).any()
    assert not pairs(split.told) & pairs(split.test)


def test_a_new_member_is_told_more_and_more_and_tested_on_the_same_places():
    split = new_members(planted(most=50))
    for (few, tested), (more, again) in zip(split.newcomers(3), split.newcomers(10), strict=True):
        assert len(more.places) == 10 and few.places.tolist() == more.places[:3].tolist()
        assert 5 <= len(tested) <= 20 and tested.tolist() == again.tolist()
        assert few.reviewer is None


def test_a_region_is_part_of_one_metro_area_with_all_its_ratings():
    def by_id(data):
        rows = zip(data.ratings.reviewer, data.ratings.place, data.ratings.stars, strict=True)
        return {(data.reviewers[u], data.catalogue.places[i].id, stars) for u, i, stars in rows}

    part = region(DATA, 1000, seed=0)
    assert 900 < len(part.ratings) <= 1000 and len(part.catalogue.metros) == 1
    assert by_id(part) == {row for row in by_id(DATA) if row[1] in part.catalogue.row_of}
    numbers = np.array([int(reviewer.removeprefix("user-")) for reviewer in part.reviewers])
    assert len(part.friends) and set(np.diff(numbers[part.friends]).ravel()) == {1}
