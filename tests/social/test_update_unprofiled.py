from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given

from layla_ref.social.pom import add
from layla_ref.social.update_unprofiled import update_unprofiled
from tests.social.examples import random_pom, shifts, two_rank_beliefs
from tests.strategies import distributions, generators, unit
from tests.support import any_batch, assert_batch_is_one_at_a_time, assert_close, entry, floats

ZERO, ONE, TWO, DELTA = map(np.array, (0, 1, 2, 0.4))


@pytest.mark.clause("UNPROF-1")
def test_a_new_own_action_rises_against_each_peer_action_by_its_frequency():
    s2 = two_rank_beliefs().s2
    update_unprofiled(s2, ONE, ZERO, floats(0.75, 0, 0.25), DELTA)
    assert_close(shifts(s2), [[-0.3, 0, -0.1], [0.3, 0, 0.1]])


@pytest.mark.clause("UNPROF-2")
def test_a_new_peer_action_rises_against_each_own_action_by_its_frequency():
    s1 = two_rank_beliefs().s1
    update_unprofiled(s1, ZERO, TWO, floats(0.25, 0.75), DELTA)
    assert_close(shifts(s1), [[0.1, 0.3], [0, 0], [-0.1, -0.3]])


@pytest.mark.clause("UNPROF-1")
def test_a_repeated_action_changes_nothing():
    s2 = two_rank_beliefs().s2
    update_unprofiled(s2, ONE, ONE, floats(0.75, 0, 0.25), DELTA)
    assert not shifts(s2).any()


@pytest.mark.clause("UNPROF-1")
@given(generators, distributions(3), unit)
def test_the_order_of_the_adds_does_not_matter(rng, frequency, delta):
    at_once = random_pom(rng, (), 2, 3)
    in_turn = deepcopy(at_once)
    update_unprofiled(at_once, ONE, ZERO, frequency, np.array(delta))
    for k in rng.permutation(3):
        add(in_turn, entry(1, k), entry(0, k), np.array(frequency[k] * delta))
    assert_close(at_once, in_turn)


@any_batch
def test_batches(batch):
    def update(pom, *evidence):
        update_unprofiled(pom, *evidence)
        return pom

    rng = np.random.default_rng(1)
    actions = (rng.integers(4, size=batch) for _ in range(2))
    weights = rng.dirichlet(np.ones(3), batch), rng.random(batch)
    assert_batch_is_one_at_a_time(batch, update, random_pom(rng, batch, 4, 3), *actions, *weights)
