import msgspec
import pytest

from engine.core.members import Holdings, Preferences
from engine.recommender.taste import CuisineMean, TrackRecord, compare, portrait
from tests.engine.recommender import diners
from tests.engine.recommender.diners import member, rows_where, serving

recommender = diners.recommender


@pytest.fixture(scope="module")
def threes(recommender):
    """Places whose published average is 3."""
    return rows_where(recommender, lambda place: place.average == 3)


def test_cuisines_are_ranked_by_their_damped_means(recommender):
    thai, sushi, burgers = (serving(recommender, name) for name in ("Thai", "Sushi", "Burgers"))
    stars = dict.fromkeys(burgers[:4], 1) | {sushi[0]: 5} | dict.fromkeys(thai[:5], 4.6)
    summary = portrait(member(recommender, stars))
    assert summary.mean == pytest.approx(3.2)
    assert summary.cuisines == [
        CuisineMean("Thai", pytest.approx(4.6), 5),
        CuisineMean("Sushi", 5, 1),
        CuisineMean("Burgers", 1, 4),
    ]


def test_many_mild_ratings_do_not_outrank_a_few_strong_ones(recommender):
    thai, sushi, burgers = (serving(recommender, name) for name in ("Thai", "Sushi", "Burgers"))
    stars = dict.fromkeys(thai[:8], 4) | dict.fromkeys(sushi[:2], 5) | dict.fromkeys(burgers[:4], 1)
    assert portrait(member(recommender, stars)).cuisines[0].name == "Sushi"


def test_differences_from_the_average_are_listed_largest_first(recommender, threes):
    summary = portrait(member(recommender, zip(threes, (4, 3.5, 1, 4.5), strict=False)))
    assert [stars for _, stars in summary.differences] == [1, 4.5, 4]
    assert summary.differences[0][0] == recommender.catalogue.places[threes[2]]
    assert summary.lean == pytest.approx(0.25)


def test_the_track_record_compares_our_errors_with_the_averages(recommender, threes):
    stars = {threes[0]: 5, threes[1]: 2}
    assert portrait(member(recommender, stars)).accuracy is None
    profile = member(recommender, stars, predicted=2.5)
    assert portrait(profile).accuracy == TrackRecord(2, 1.5, 1.5)
    assert portrait(member(recommender, stars, predicted=1.0)).accuracy == TrackRecord(2, 2.5, 1.5)
    bare = tuple(msgspec.structs.replace(r, average=None) for r in profile.holdings.ratings)
    without = recommender.profile(Preferences(), Holdings(bare))
    assert portrait(without).accuracy == TrackRecord(2, 1.5, None)


def test_two_members_agree_on_favourites_first_and_differ_most_first(recommender):
    one = member(recommender, enumerate([3, 4.5, 4, 3.5, 1, 2, 4]))
    other = member(recommender, enumerate([2.5, 5, 3, 5, 5, 2]))
    comparison = compare(one, other)
    assert comparison.both_rated == 6
    assert [pair[1:] for pair in comparison.agree] == [(4.5, 5), (3, 2.5), (2, 2)]
    assert [pair[1:] for pair in comparison.differ] == [(1, 5), (3.5, 5)]
    assert comparison.match == pytest.approx(compare(other, one).match)


@pytest.mark.parametrize(("theirs", "match"), [(5, 1), (3, 0.5), (1, 0)])
def test_the_match_falls_with_the_stars_between_them(recommender, theirs, match):
    one, other = (member(recommender, dict.fromkeys(range(30), stars)) for stars in (5, theirs))
    assert compare(one, other).match == pytest.approx(match, abs=0.02)


def test_one_place_in_common_does_not_make_a_perfect_match(recommender):
    assert 0.8 < compare(member(recommender, {0: 5}), member(recommender, {0: 5})).match < 0.99


def test_with_no_place_in_common_predictions_decide(recommender):
    one, other = member(recommender, {0: 5}), member(recommender, {1: 1})
    gap = (5 - other.predict(0) + one.predict(1) - 1) / 2
    assert compare(one, other).match == pytest.approx(1 - gap / 4)
