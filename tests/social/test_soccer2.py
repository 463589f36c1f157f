from dataclasses import replace

import numpy as np
import pytest

from layla_ref.arrays import Grid, swapped
from layla_ref.social.gains import update_gm
from layla_ref.social.pom import comparisons
from layla_ref.social.prediction import Comparisons
from layla_ref.social.soccer2 import Appraisal, appraised, recorded, update_poms
from layla_ref.social.update_profiled import update_profiled_weighted
from tests.social.examples import random_beliefs, shifts, social_settings, two_rank_beliefs
from tests.support import (
    NO,
    YES,
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    entry,
    floats,
    grid,
    random_entry,
)

NOW, BEFORE = entry(1, 2), entry(0, 1)
STILL = np.zeros((2, 3))
ABOVE = Comparisons(
    grid([0.1, 0.3], [0.4, 0], [0, 0.2]),
    grid([1, 0, 0], [0, 1, 0]),
    grid([1, 0], [0, 1 / 3], [0, 0]),
)


def appraise(now=NOW, **settings):
    """The gains are (1, 1/2, 0) and (0, 1, 1/2), and m is (0.3, 0.7)."""
    beliefs = recorded(two_rank_beliefs(), NOW, grid([4, 2, 0], [1, 3, 2]), YES)
    beliefs = replace(two_rank_beliefs(), s0=beliefs.s0)
    return appraised(beliefs, ABOVE, now, floats(0.3, 0.7), social_settings(**settings))


@pytest.mark.clause("S2-1")
def test_recording_counts_both_actions_and_takes_in_the_context():
    old, payoffs = random_beliefs(np.random.default_rng(0), ()), grid([4, 2, 0], [1, 3, 2])
    expected = replace(
        old,
        s0=update_gm(old.s0, payoffs),
        own_counts=old.own_counts + floats(0, 1),
        peer_counts=old.peer_counts + floats(0, 0, 1),
    )
    assert_close(recorded(old, NOW, payoffs, YES), expected)
    assert_close(recorded(old, NOW, payoffs, NO), old)


@pytest.mark.clause("S2-2", "UNPROF-1", "UNPROF-2", "PROFILED-2")
@pytest.mark.parametrize("active", [YES, NO])
@pytest.mark.parametrize(
    ("profiled", "explored", "s1_and_s3", "s2"),
    [
        (NO, NO, STILL, STILL),
        (NO, YES, STILL, floats([-0.2, -0.05, -0.15], [0.2, 0.05, 0.15])),
        (YES, NO, floats([0, -0.1, 0.1], [0, -0.3, 0.3]), STILL),
        (YES, YES, floats([0, -0.4, 0], [0, 0, 0.4]), floats([0, -0.4, 0], [0, 0, 0.4])),
    ],
)
def test_the_four_branches_of_figure_2(profiled, explored, s1_and_s3, s2, active):
    beliefs = two_rank_beliefs()
    update_poms(beliefs, NOW, BEFORE, profiled, explored, active, social_settings())
    assert_close(shifts(beliefs.s1).T, active * s1_and_s3)
    assert_close(shifts(beliefs.s2), active * s2)
    assert_close(shifts(beliefs.s3).T, active * s1_and_s3)


@pytest.mark.clause("S2-2", "PROFILED-1")
def test_the_setting_chooses_the_carry():
    beliefs, expected = two_rank_beliefs(), two_rank_beliefs()
    update_poms(beliefs, NOW, BEFORE, YES, YES, YES, social_settings(carry="weighted"))
    update_profiled_weighted(expected, NOW, BEFORE, np.array(0.4))
    assert_close(beliefs, expected)


@pytest.mark.clause("S2-3")
def test_an_appraisal_by_the_paper():
    gains, prediction = grid([1, 0.5, 0], [0, 1, 0.5]), grid([0.4, 0.4, 0.2])
    expected = Appraisal(gains, ABOVE, prediction, [0.6, 0.5], [-0.1, 0.25], [0, 1], [0.5, 0.5])
    assert_close(appraise(compromise=0.5), expected)


@pytest.mark.clause("S2-3")
@pytest.mark.parametrize(
    ("prior", "prediction"),
    [
        ("uniform", [[0.2, 0.8, 0], [0.6, 0, 0.4]]),
        ("frequency", [[0.5, 0.5, 0], [2 / 3, 0, 1 / 3]]),
    ],
)
def test_the_slides_predict_for_each_own_action(prior, prediction):
    assert_close(appraise(dialect="slides", prior=prior).prediction.values, prediction)


@pytest.mark.clause("S2-3")
@pytest.mark.parametrize(("dialect", "feasible"), [("paper", [0, 1]), ("slides", [0, 0])])
def test_without_compromise_the_paper_keeps_the_best_reply_and_the_slides_nothing(
    dialect, feasible
):
    assert_close(appraise(dialect=dialect, compromise=0).feasible, feasible)


@pytest.mark.clause("S2-3", "DEC-1")
def test_the_difference_is_from_the_pair_just_played():
    assert_close(appraise(gain_reading="difference").expected_gain, [0.1, 0])


@pytest.mark.clause("S2-3", "DEC-4")
def test_the_paper_falls_back_on_the_best_reply_when_every_action_expects_a_loss():
    appraisal = appraise(now=entry(0, 0), gain_reading="difference", compromise=1)
    assert (appraisal.slack < 0).all()
    assert_close(appraisal.feasible, [0, 1])


@any_batch
@pytest.mark.parametrize(("dialect", "carry"), [("paper", "weighted"), ("slides", "full")])
def test_batches_whose_members_take_different_branches(batch, dialect, carry):
    def one_round(beliefs, now, before, payoffs, values, branch):
        settings = social_settings(dialect=dialect, carry=carry)
        beliefs = recorded(beliefs, now, payoffs, np.array(branch < 4))
        flags = map(np.array, (branch % 2 == 1, branch % 4 < 2, branch < 4))
        update_poms(beliefs, now, before, *flags, settings)
        s1, s3 = (comparisons(pom, swapped(now)) for pom in (beliefs.s1, beliefs.s3))
        above = Comparisons(s1, comparisons(beliefs.s2, now), s3)
        return beliefs, appraised(beliefs, above, now, values, settings)

    rng = np.random.default_rng(0)
    before = random_entry(rng, batch, 2, 3)
    now = entry(1 - before.row, (before.column + 1) % 3)
    lower_layers = Grid(rng.random((*batch, 2, 3))), rng.random((*batch, 2))
    branch = np.arange(np.prod(batch, dtype=int)).reshape(batch)
    beliefs = random_beliefs(rng, batch)
    assert_batch_is_one_at_a_time(batch, one_round, beliefs, now, before, *lower_layers, branch)
