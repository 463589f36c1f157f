from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.arrays import Grid, swapped
from layla_ref.batch.links import sum_by_member
from layla_ref.batch.mixing import mix
from layla_ref.games.normal_form import TableGame
from layla_ref.social.beliefs import empty_beliefs
from layla_ref.social.pom import comparisons
from layla_ref.social.prediction import Comparisons
from layla_ref.social.profile import is_profiled, profile_margin
from layla_ref.social.soccer2 import appraised, recorded, update_poms
from layla_ref.social.soccer_n import SocialEngine, SocialInput
from tests.social.examples import social_settings
from tests.strategies import generators
from tests.support import YES, TrueUtility, assert_close, entry, floats, member, seats

COUNTS = (3, 2, 4, 3)

variants = st.builds(
    dict,
    dialect=st.sampled_from(["paper", "slides"]),
    carry=st.sampled_from(["weighted", "full"]),
    gain_reading=st.sampled_from(["level", "difference", "indicator"]),
    prior=st.sampled_from(["uniform", "frequency"]),
    optimism=st.sampled_from([0.3, 1]),
    ranks=st.sampled_from([3, None]),
)


def scenario(rng, rounds=10):
    """Payoffs, joint actions with many repeats, and the action values of each round."""
    joints = rng.integers(COUNTS, size=(rounds, 4)) * (rng.random((rounds, 4)) < 0.5)
    return rng.normal(size=(*COUNTS, 4)), joints, rng.dirichlet(np.ones(3), rounds)


def rounds_of(team, table, joints, values):
    """Member w explores for the first 4 + w rounds."""
    utility, rows = TrueUtility(TableGame(table), team), (team.size, 1)
    for t, joint in enumerate(joints):
        before, now = np.tile(joints[max(t - 1, 0)], rows), np.tile(joint, rows)
        explored, active = t >= 4 + np.arange(team.size), np.ones(team.size, bool)
        yield SocialInput(
            before, now, utility, np.tile(values[t], rows), now == before, explored, active
        )


def run(places, options, *story):
    team = seats(COUNTS, places)
    engine = SocialEngine(team, options)
    return engine, [engine.step(inputs) for inputs in rounds_of(team, *story)]


def soccer2(seat, peer, exploration, options, table, joints, values):
    """Figure 2 for one link, with every POM read afresh. Yields what the link contributes."""
    beliefs = empty_beliefs((), COUNTS[seat], COUNTS[peer], options.ranks)
    by_pair = np.moveaxis(table[..., seat], (seat, peer), (-2, -1))
    pairs = [entry(joint[seat], joint[peer]) for joint in joints]
    for t, now in enumerate(pairs):
        beliefs = recorded(beliefs, now, Grid(by_pair[*np.delete(joints[t], [seat, peer])]), YES)
        bar = options.profile_threshold, options.profile_evidence
        profiled = np.array(is_profiled(profile_margin(beliefs.peer_counts, *bar)))
        explored = np.array(t >= exploration)
        update_poms(beliefs, now, pairs[max(t - 1, 0)], profiled, explored, YES, options)
        s1, s3 = (comparisons(pom, swapped(now)) for pom in (beliefs.s1, beliefs.s3))
        above = Comparisons(s1, comparisons(beliefs.s2, now), s3)
        appraisal = appraised(beliefs, above, now, values[t], options)
        yield np.array([appraisal.feasible, appraisal.scores]) * (profiled and explored)


@pytest.mark.clause("SN-2")
def test_a_member_with_no_consulted_link_in_a_group_gets_zeros():
    per_link = floats([1, 2], [10, 20], [100, 200], [7, 7])
    sums = sum_by_member(per_link, np.array([0, 0, 0, 1]), np.array([True, False, True, False]), 3)
    assert_close(sums, [[101, 202], [0, 0], [0, 0]])


@pytest.mark.clause("SN-1", "SN-2")
@pytest.mark.parametrize("dialect", ["paper", "slides"])
def test_the_proposal_is_the_union_and_the_sum_over_consulted_neighbours(dialect):
    options = social_settings(dialect=dialect, compromise=0.4, carry="weighted", ranks=5)
    story = scenario(np.random.default_rng(0), 14)
    _, proposals = run((0, 3), options, *story)
    for who, seat in enumerate((0, 3)):
        links = [[*soccer2(seat, peer, 4 + who, options, *story)] for peer in {0, 1, 2, 3} - {seat}]
        votes, scores = np.sum(links, axis=0).swapaxes(0, 1)
        assert votes.min() == 0
        assert votes.max() > 1
        assert_close([proposal.feasible[who] for proposal in proposals], votes > 0)
        assert_close([proposal.scores[who] for proposal in proposals], scores)


@pytest.mark.clause("SN-2")
@settings(max_examples=15)
@given(generators, st.integers(1, 3), variants)
def test_with_one_neighbour_soccer_n_is_soccer_2(rng, peer, variant):
    options = social_settings(neighbourhood=((peer,), (0,), (0,), (0,)), **variant)
    story = scenario(rng)
    proposed = [[each.feasible[0], each.scores[0]] for each in run((0,), options, *story)[1]]
    assert_close(proposed, [*soccer2(0, peer, 4, options, *story)])


@pytest.mark.clause("DEC-7", "PROFILED-2")
@settings(max_examples=15)
@given(generators, variants)
def test_relabelling_actions_permutes_the_values(rng, variant):
    options = social_settings(neighbourhood=((2,), (0,), (0,), (0,)), **variant)
    table, joints, values = scenario(rng)
    joints[:, 2] *= np.arange(10) % 3 == 0  # so that the peer ends up profiled
    old_of = [rng.permutation(count) for count in COUNTS]
    renamed = np.array([old.argsort()[joints[:, seat]] for seat, old in enumerate(old_of)]).T
    own, pair = old_of[0], np.ix_(old_of[0], old_of[2])

    def outcome(*story):
        engine, proposals = run((0,), options, *story)
        return member(engine.state[0], 0), member(proposals[-1].groups[0].appraisal, 0)

    beliefs, appraisal = outcome(table, joints, values)
    new_beliefs, new = outcome(table[np.ix_(*old_of)], renamed, values[:, own])
    assert_close(new_beliefs.s1.p, beliefs.s1.p[np.ix_(old_of[2], own)])
    assert_close(new_beliefs.s2.p, beliefs.s2.p[pair])
    assert_close(new.gains.values, appraisal.gains.values[pair])
    for name in ("expected_gain", "feasible", "scores"):
        assert_close(getattr(new, name), getattr(appraisal, name)[own])
    assert options.carry != "full" or np.array_equal(beliefs.s1.p, beliefs.s3.p)


@pytest.mark.clause("SN-1", "S2-2", "PROF-3")
def test_each_neighbour_takes_its_own_branch_and_can_lose_its_profile():
    table, _, values = scenario(np.random.default_rng(0))
    joints = np.array([[0, t >= 5, 1, t % 3] for t in range(10)])
    options = social_settings(neighbourhood="ring", neighbours=2)
    _, proposals = run((0,), options, table, joints, values)
    turncoat, cycler = zip(*(proposal.groups for proposal in proposals), strict=True)
    assert [bool(trace.consulted[0]) for trace in turncoat] == [0, 0, 0, 0, 1, 1, 1, 0, 0, 0]
    assert [trace.appraisal is None for trace in cycler] == [True] * 10
    assert (turncoat[4].links.peer.tolist(), cycler[4].links.peer.tolist()) == ([1], [3])
    assert_close(turncoat[4].profile_margin, [0.5 - 0.5 / 5])
    assert_close((proposals[-1].feasible, proposals[-1].scores), ([[0] * 3], [[0] * 3]))


@pytest.mark.clause("SN-1", "SIM-6")
def test_restoring_forgets_what_was_read_from_the_old_state():
    table, joints, values = scenario(np.random.default_rng(0))
    joints[-1] = joints[-2]
    original, _ = run((0,), social_settings(), table, joints[:-1], values)
    other, _ = run((0,), social_settings(), table, 0 * joints, values)
    other.restore(deepcopy(original.snapshot()))
    *_, last = rounds_of(seats(COUNTS), table, joints, values)
    scores = original.step(last).scores
    assert scores.all()
    assert_close(other.step(last).scores, scores)


@pytest.mark.clause("GAIN-5", "SN-1")
def test_the_typical_gain_is_the_mean_over_all_neighbours_before_the_round():
    table, joints, values = scenario(np.random.default_rng(0))
    options = social_settings(gain_reading="relative", typical_gain=0.5, profile_threshold=0)
    engine, _ = run((0,), options, table, joints[:-1], values)
    typical = np.mean([engine.gains(group).values.mean() for group in range(3)])
    *_, last = rounds_of(seats(COUNTS), table, joints, values)
    found = [group.appraisal for group in engine.step(last).groups if group.appraisal]
    assert found
    for each in found:
        level = np.vecdot(each.prediction.values, each.gains.values)
        assert_close(each.expected_gain, level * 0.5 / typical)


@pytest.mark.clause("PROF-4", "SN-1")
def test_each_link_hears_of_its_own_peer_and_an_old_snapshot_has_no_foresight():
    table, _, values = scenario(np.random.default_rng(0))
    joints = np.array([[0, 0, t % 2, 0] for t in range(3)])
    engine, _ = run((0,), social_settings(error_window=2), table, joints, values)
    assert [each.foresight.item() for each in engine.state] == [0.875, 0.875, 0.125]
    engine.restore({path: leaf for path, leaf in engine.snapshot().items() if "fore" not in path})
    assert [each.foresight.item() for each in engine.state] == [0, 0, 0]


@pytest.mark.clause("S2-3")
def test_s3_is_read_for_itself_in_a_state_where_it_differs_from_s1():
    engine, pair = SocialEngine(seats((2, 2)), social_settings()), entry([0], [0])
    (beliefs,) = engine.state
    beliefs.s3.p[0, 1, 1] = [1, 0, 0, 0]
    assert_close(engine.compare(0, beliefs, pair).s3, comparisons(beliefs.s3, pair))


@pytest.mark.clause("GAIN-3", "SIM-3")
@pytest.mark.parametrize(("scale", "highest"), [("zero", 0), ("received", 1)])
def test_the_engine_reads_gains_with_each_members_optimism_and_the_payoff_scale(scale, highest):
    members = [social_settings(payoff_scale=scale, optimism=each) for each in (1, 0)]
    team, joints = seats((2, 2, 2), (0, 0)), np.array([[0, 0, 0], [0, 1, 1]])
    table = np.full((2, 2, 2, 3), 1e12)
    table[0, 0, 0, 0] += 100  # a help in one context only
    engine = SocialEngine(team, mix(members))
    for inputs in rounds_of(team, table, joints, np.ones((2, 2))):
        engine.step(inputs)
    assert engine.gains(0).values.max(axis=(1, 2)).tolist() == [highest, highest, 0, 0]
