import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.ranking.top import FIRST_BATCH, one_per_chain, padded_top_n, top_n


@given(st.lists(st.sampled_from([-np.inf, -1.0, 0.0, 2.0, 3.5])), st.integers(0, 12))
def test_top_n_is_a_stable_sort_cut_short(scores, count):
    ranked = sorted(range(len(scores)), key=lambda index: -scores[index])
    expected = [index for index in ranked if scores[index] > -np.inf][:count]
    assert top_n(np.array(scores), count).tolist() == expected


def test_excluded_indices_are_skipped_and_a_short_list_can_be_padded():
    scores = np.array([1.0, 9, 3, 3, 5])
    assert padded_top_n(scores, 6, np.array([1])).tolist() == [4, 2, 3, 0, -1, -1]
    assert scores[1] == 9


def test_only_a_chains_best_branch_is_yielded_however_far_the_list_is_read():
    size = 10 * FIRST_BATCH
    cost, chain = np.arange(size, 0.0, -1) // 3, np.where(np.arange(size) % 2, 7, -1)
    cost[0] = np.inf
    ranked = np.argsort(cost, kind="stable")[:-1].tolist()
    best_branch = next(index for index in ranked if index % 2)
    expected = [index for index in ranked if index % 2 == 0 or index == best_branch]
    assert list(one_per_chain(cost, chain)) == expected
