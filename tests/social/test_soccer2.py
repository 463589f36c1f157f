from dataclasses import replace

import numpy as np
import pytest

from layla_ref.arrays import Grid, swapped
from layla_ref.social.evidence import evidence_of_moves
from layla_ref.social.gains import running_gains, update_gm
from layla_ref.social.pom import comparisons
from layla_ref.social.prediction import Comparisons
from layla_ref.social.soccer2 import (
    Appraisal,
    LinkInput,
    OwnGains,
    Readers,
    appraised,
    judge_profile,
    recorded,
    soccer2,
    update_poms,
)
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
    update_profiled_weighted(expected, evidence_of_moves(NOW, BEFORE), NOW, BEFORE, np.array(0.4))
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


@pytest.mark.clause("S2-3", "DEC-1", "GAIN-5")
def test_the_relative_reading_scales_the_expected_gain_by_the_typical_one():
    options = {"gain_reading": "relative", "typical_gain": 0.25}
    assert_close(appraise(**options).expected_gain, [0.3, 0.25])  # the link's own mean is 1/2
    gains = OwnGains(appraise().gains, np.array(0.125))
    found = appraised(
        two_rank_beliefs(), ABOVE, NOW, floats(0, 1), social_settings(**options), gains
    )
    assert_close(found.expected_gain, [1.2, 1])


@pytest.mark.clause("S2-2", "EVID-2")
@pytest.mark.parametrize(("gain_tolerance", "shift"), [(0.9, -0.4), (1, 0)])
def test_payoffs_as_evidence_can_put_the_old_pair_above_the_new(gain_tolerance, shift):
    beliefs = recorded(two_rank_beliefs(), NOW, grid([2, 4, 0], [1, 3, 2]), YES)  # 1, then 1/2
    options = social_settings(evidence="payoffs", gain_tolerance=gain_tolerance)
    update_poms(beliefs, NOW, BEFORE, YES, YES, YES, options)
    for moved in (shifts(beliefs.s1).T, shifts(beliefs.s2)):
        assert_close(moved, [[0, -shift, 0], [0, 0, shift]])


@pytest.mark.clause("S2-1", "PROF-3", "PROF-4")
@pytest.mark.parametrize(
    ("counts", "foresight", "profiled"),
    [([3, 3, 3], 0.66, False), ([3, 3, 3], 0.67, True), ([9, 0, 0], 0, True)],
)
def test_either_test_profiles_a_peer(counts, foresight, profiled):
    known = replace(two_rank_beliefs(), peer_counts=np.array(counts), foresight=np.array(foresight))
    assert judge_profile(known, social_settings(foresight_threshold=0.5))[1] == profiled


@pytest.mark.clause("S2-1", "S2-2", "S2-3")
@pytest.mark.parametrize("explored", [NO, YES])
@pytest.mark.parametrize("foreseen", [NO, YES])
def test_figure_2_consults_a_profiled_peer_once_exploration_has_ended(foreseen, explored):
    options = social_settings(
        error_window=1, foresight_threshold=0.5, profile_threshold=1, gain_reading="relative"
    )
    payoffs, values, typical = grid([4, 2, 0], [1, 3, 2]), floats(0.3, 0.7), np.array(0.2)
    seen = LinkInput(NOW, BEFORE, payoffs, values, foreseen, typical, explored, YES)
    read = Readers(lambda memory: running_gains(memory, 1), lambda beliefs, now: ABOVE)
    result = soccer2(two_rank_beliefs(), seen, options, read)

    expected = replace(recorded(two_rank_beliefs(), NOW, payoffs, YES), foresight=1.0 * foreseen)
    update_poms(expected, NOW, BEFORE, foreseen, explored, YES, options)
    assert_close(result.beliefs, expected)
    assert_close(result.profile_margin, judge_profile(expected, options)[0])
    assert (result.profiled, result.consulted) == (foreseen, foreseen & explored)
    if result.consulted:
        gains = OwnGains(running_gains(expected.s0, 1), typical)
        assert_close(result.appraisal, appraised(expected, ABOVE, NOW, values, options, gains))
    else:
        assert result.appraisal is None
