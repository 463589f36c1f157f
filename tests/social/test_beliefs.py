import numpy as np
import pytest

from layla_ref.social.beliefs import empty_beliefs, rank_count
from tests.support import any_batch, assert_close


@pytest.mark.clause("BEL-1")
@any_batch
def test_rows_belong_to_the_player_whose_gains_are_modelled(batch):
    beliefs = empty_beliefs(batch, 2, 3, 5)
    assert_close(beliefs.s0.newer.maxgain, np.zeros((*batch, 2, 3)))
    assert_close(beliefs.s1.p, np.full((*batch, 3, 2, 5), 0.2))
    assert_close(beliefs.s2.p, np.full((*batch, 2, 3, 5), 0.2))
    assert_close(beliefs.s3.p, np.full((*batch, 3, 2, 5), 0.2))
    assert not np.shares_memory(beliefs.s1.p, beliefs.s3.p)
    assert_close(beliefs.own_counts, np.zeros((*batch, 2)))
    assert_close(beliefs.peer_counts, np.zeros((*batch, 3)))
    assert beliefs.own_counts.dtype == beliefs.peer_counts.dtype == np.int64


@pytest.mark.clause("BEL-2")
def test_by_default_there_is_a_rank_for_each_entry_and_at_least_two():
    assert [rank_count(2, 3, None), rank_count(1, 1, None), rank_count(2, 3, 4)] == [6, 2, 4]
    assert 24 * 32 * 32 * rank_count(32, 32, None) == 25_165_824


@pytest.mark.clause("BEL-2")
@pytest.mark.parametrize("ranks", [None, 4])
def test_the_stated_size_is_the_real_one(ranks):
    beliefs = empty_beliefs((), 3, 5, ranks)
    assert 24 * 15 * rank_count(3, 5, ranks) == sum(
        s.p.nbytes for s in (beliefs.s1, beliefs.s2, beliefs.s3)
    )
