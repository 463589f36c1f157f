import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.arrays import Grid, same_entry
from layla_ref.social.evidence import (
    Evidence,
    Relation,
    evidence_of_moves,
    evidence_of_payoffs,
    relation,
)
from tests.strategies import generators, unit
from tests.support import (
    EPSILON,
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    entry,
    grid,
    random_entry,
)

NEW, OLD = entry(1, 2), entry(0, 1)
DILEMMA = grid([1, 0], [1, 0])  # the gain is 1 if the peer cooperates, with action 0
NONE = np.array(0.0)


def relation_of(higher, lower):
    return Relation(entry(*higher), entry(*lower))


@pytest.mark.clause("EVID-1")
def test_a_move_alone_puts_the_new_pair_above_the_old():
    expected = Evidence(relation_of((2, 1), (1, 0)), relation_of((1, 2), (0, 1)))
    assert_close(evidence_of_moves(NEW, OLD), expected)


@pytest.mark.clause("EVID-2")
@pytest.mark.parametrize(
    ("change", "higher", "lower"),
    [
        (2 * EPSILON, NEW, OLD),
        (EPSILON, OLD, OLD),
        (-EPSILON, OLD, OLD),
        (-2 * EPSILON, OLD, NEW),
    ],
)
def test_the_sign_of_a_change_gives_the_order(change, higher, lower):
    assert_close(relation(NEW, OLD, np.array(change), NONE), Relation(higher, lower))


@pytest.mark.clause("EVID-2")
@pytest.mark.parametrize(("change", "ordered"), [(0.26, True), (0.25, False), (-0.26, True)])
def test_a_change_within_the_tolerance_is_no_evidence(change, ordered):
    found = relation(NEW, OLD, np.array(change), np.array(0.25))
    assert same_entry(found.higher, found.lower) != ordered


@pytest.mark.clause("EVID-2")
def test_in_the_dilemma_an_agent_that_defects_thinks_that_its_peer_minds():
    found = evidence_of_payoffs(DILEMMA, entry(1, 0), entry(0, 0), 0.125, NONE)
    assert_close(found, Evidence(relation_of((0, 0), (0, 1)), relation_of((0, 0), (0, 0))))


@pytest.mark.clause("EVID-2")
@pytest.mark.parametrize(
    ("own_weight", "higher", "lower"),
    [(0.8, (1, 0), (0, 1)), (1, (1, 0), (1, 0)), (1.2, (0, 1), (1, 0))],
)
def test_the_own_change_counts_by_its_weight(own_weight, higher, lower):
    gains = grid([0, 0], [1, 0])  # from (0, 1) to (1, 0), own is 1 and the mirror is -1
    found = evidence_of_payoffs(gains, entry(1, 0), entry(0, 1), own_weight, NONE)
    assert_close(found.of_peer, relation_of(higher, lower))
    assert_close(found.of_self, relation_of((1, 0), (0, 1)))


@pytest.mark.clause("EVID-2")
def test_with_unequal_actions_there_is_no_mirror():
    found = evidence_of_payoffs(grid([0, 1, 0], [0, 0, 0.5]), NEW, OLD, 0, NONE)
    assert_close(found, Evidence(relation_of((1, 0), (2, 1)), relation_of((0, 1), (1, 2))))


@pytest.mark.clause("EVID-2")
@given(generators, st.integers(2, 3), unit, unit)
def test_undoing_a_move_gives_the_same_relations(rng, columns, own_weight, tolerance):
    gains, pairs = Grid(rng.random((3, columns))), [random_entry(rng, (), 3, columns) for _ in "ab"]
    there, back = (
        evidence_of_payoffs(gains, *order, own_weight, np.array(tolerance / 2))
        for order in (pairs, pairs[::-1])
    )
    for one, other in (there.of_peer, back.of_peer), (there.of_self, back.of_self):
        if same_entry(one.higher, one.lower):
            assert same_entry(other.higher, other.lower)
        else:
            assert_close(one, other)


@any_batch
def test_batches(batch):
    rng = np.random.default_rng(0)
    pairs = (random_entry(rng, batch, 3, 3) for _ in range(2))
    numbers = np.array(rng.random(batch)), np.array(rng.random(batch) / 4)
    gains = Grid(rng.random((*batch, 3, 3)))
    assert_batch_is_one_at_a_time(batch, evidence_of_payoffs, gains, *pairs, *numbers)
