import numpy as np
import pytest

from layla_ref.social.evidence import Evidence, Relation, evidence_of_moves
from layla_ref.social.pom import Pom
from layla_ref.social.update_profiled import rise, update_profiled_full, update_profiled_weighted
from tests.social.examples import random_beliefs, shifts, two_rank_beliefs
from tests.support import (
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    entry,
    floats,
    random_entry,
)

NOW, BEFORE, DELTA = entry(1, 2), entry(0, 1), np.array(0.4)
MOVE = floats([0, -1, 0], [0, 0, 1])


def weighted(beliefs, now, before, delta):
    update_profiled_weighted(beliefs, evidence_of_moves(now, before), now, before, delta)


def full(beliefs, now, before, delta):
    update_profiled_full(beliefs, evidence_of_moves(now, before), delta)


either_carry = pytest.mark.parametrize("update", [weighted, full])


@pytest.mark.clause("PROFILED-1")
def test_the_weighted_carry_by_hand():
    beliefs = two_rank_beliefs()
    weighted(beliefs, NOW, BEFORE, DELTA)
    to_s2 = (0.7**2 - 0.25) * 0.75
    appeal = 0.25 * (0.5 * 0.7) + 0.75 * (0.7 * 0.7)
    to_s1 = (((1 + to_s2) / 2) ** 2 - 0.25) * appeal
    assert_close(shifts(beliefs.s3), 0.4 * MOVE.T)
    assert_close(shifts(beliefs.s2), to_s2 * MOVE)
    assert_close(shifts(beliefs.s1), to_s1 * MOVE.T)


@pytest.mark.clause("PROFILED-1")
def test_a_fall_is_no_rise():
    pom = Pom(floats([[1e-31, 1], [0, 1]]))  # the add drops this negligible chance
    assert rise(pom, Relation(entry(0, 0), entry(0, 1)), np.array(1e-40)) == 0


@pytest.mark.clause("PROFILED-2")
def test_the_full_carry_adds_the_same_to_all_three_models():
    beliefs = two_rank_beliefs()
    full(beliefs, NOW, BEFORE, DELTA)
    for moved in (shifts(beliefs.s1).T, shifts(beliefs.s2), shifts(beliefs.s3).T):
        assert_close(moved, 0.4 * MOVE)


@pytest.mark.clause("PROFILED-1", "PROFILED-2")
@either_carry
def test_a_repeated_pair_changes_nothing(update):
    beliefs = random_beliefs(np.random.default_rng(0), ())
    update(beliefs, NOW, NOW, DELTA)
    assert_close(beliefs, random_beliefs(np.random.default_rng(0), ()), within=0)


@any_batch
@either_carry
def test_batches(batch, update):
    def updated(beliefs, *evidence):
        update(beliefs, *evidence)
        return beliefs

    rng = np.random.default_rng(0)
    pairs = (random_entry(rng, batch, 2, 3) for _ in range(2))
    arguments = random_beliefs(rng, batch), *pairs, np.array(rng.random(batch))
    assert_batch_is_one_at_a_time(batch, updated, *arguments)


@pytest.mark.clause("PROFILED-1", "PROFILED-2")
def test_each_model_takes_the_direction_of_its_own_relation():
    evidence = Evidence(evidence_of_moves(BEFORE, NOW).of_peer, Relation(NOW, BEFORE))
    both = two_rank_beliefs(), two_rank_beliefs()
    update_profiled_full(both[0], evidence, DELTA)
    update_profiled_weighted(both[1], evidence, NOW, BEFORE, DELTA)
    for beliefs in both:
        moved = shifts(beliefs.s1).T, shifts(beliefs.s2), shifts(beliefs.s3).T
        assert_close(np.sign(moved), [-MOVE, MOVE, -MOVE])
