"""The parts of the Social Behaviour Engine against their transcriptions, from arbitrary beliefs."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.arrays import Grid, swapped
from layla_ref.social import decide, gains, neighbourhood, pom, profile, soccer2
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.prediction import Comparisons
from tests.transcription import beliefs as slow_beliefs
from tests.transcription import decision as slow_decision
from tests.transcription import gains as slow_gains
from tests.transcription import pom as slow_pom
from tests.transcription import social as slow
from tests.transcription.comparison import cases
from tests.transcription.comparison.plain import assert_same, entry, mask_of, plain, plain_appraisal

ranks = st.integers(2, 5)


def any_pair(rng, own, peer):
    return tuple(rng.integers([own, peer]).tolist())


def any_beliefs(rng, own, peer, count):
    memory = gains.empty_memory((), own, peer)
    for table in rng.integers(3, size=(3, own, peer)):
        memory = gains.update_gm(memory, Grid(table.astype(float)))
    shapes = [(peer, own), (own, peer), (peer, own)]
    poms = [pom.Pom(cases.rank_rows(rng, *shape, count)) for shape in shapes]
    return Beliefs(
        memory, *poms, rng.integers(4, size=own), rng.integers(4, size=peer), np.array(rng.random())
    )


@pytest.mark.clause("GAIN-1", "GAIN-2")
@given(st.lists(st.integers(1, 3), min_size=2, max_size=4), cases.shares, cases.generators)
def test_exact_gains(counts, optimism, rng):
    table = rng.integers(-2, 3, (*counts, len(counts))).astype(float)
    found = gains.exact_gains(table[..., 0], optimism)
    assert_same(found.values, slow_gains.exact_gains(table.tolist(), counts, 0, 1, optimism))


@pytest.mark.clause("GAIN-1", "GAIN-2", "GAIN-3", "GAIN-4")
@settings(max_examples=20)
@given(cases.sizes, cases.sizes, cases.shares, cases.generators)
def test_running_gains(own, peer, optimism, rng):
    fast, model = gains.empty_memory((), own, peer), slow_gains.new_gain_model(own, peer)
    risks = rng.choice([0, 1e-12, 1e-6, 1], (own, 1))
    for table in rng.choice([-3, 3]) + risks * rng.random((17, own, peer)):
        fast = gains.update_gm(fast, Grid(table))
        slow_gains.update(model, table.tolist())
        assert plain(fast) == model
        for scale in ("zero", "received"):
            found = gains.running_gains(fast, optimism, scale)
            assert_same(found.values, slow_gains.current_gains(model, optimism, scale))


@pytest.mark.clause("POM-2")
@given(cases.sizes, cases.sizes, cases.generators)
def test_ranking(rows, columns, rng):
    matrix = rng.choice([-1, 0, 1e-15, 2], (rows, columns))
    assert pom.ranking(Grid(matrix)).tolist() == slow_pom.ranking(matrix.tolist())


@pytest.mark.clause("POM-1", "POM-3", "POM-4")
@given(cases.sizes, cases.sizes, ranks, cases.shares, cases.generators)
def test_adding_evidence(rows, columns, count, delta, rng):
    assert pom.empty_ranks((), rows, columns, count).tolist() == slow_pom.empty(
        rows, columns, count
    )
    fast = pom.Pom(cases.rank_rows(rng, rows, columns, count))
    for _ in range(5):
        model, x, y = plain(fast), any_pair(rng, rows, columns), any_pair(rng, rows, columns)
        pom.add(fast, entry(x), entry(y), np.array(delta))
        slow_pom.add(model, x, y, delta)
        assert_same(fast.p, model)
        assert_same(pom.comparisons(fast, entry(y)).values, slow_pom.comparisons(model, y))


@pytest.mark.clause("POM-4", "POM-5")
@pytest.mark.parametrize("tiny", [1e-31, 1.2e-30, 1e-29, 4e-13, 4e-12])
def test_adding_evidence_beside_the_thresholds(tiny):
    model = [[[tiny, 0.0, 1.0], [0.5, 0.5, tiny]]]
    for higher, lower in [((0, 0), (0, 1)), ((0, 1), (0, 0))]:
        fast, slowly = pom.Pom(np.array(model)), [[*model[0]]]
        pom.add(fast, entry(higher), entry(lower), np.array(0.3))
        slow_pom.add(slowly, higher, lower, 0.3)
        np.testing.assert_allclose(fast.p, slowly, rtol=1e-9, atol=0)


@pytest.mark.clause("PROF-1", "PROF-2", "PROF-3")
@given(st.lists(st.integers(0, 30), min_size=1, max_size=5), cases.shares, st.floats(1, 20))
def test_profiles(counts, threshold, evidence):
    assert_same(profile.frequencies(np.array(counts)), slow_beliefs.frequencies(counts))
    margin = profile.profile_margin(np.array(counts), threshold, evidence)
    assert_same(margin, slow_beliefs.profile_margin(counts, threshold, evidence))
    assert profile.is_profiled(margin) == slow_beliefs.profiled(counts, threshold, evidence)


@pytest.mark.clause("UNPROF-1", "UNPROF-2", "PROFILED-1", "PROFILED-2", "S2-2")
@given(cases.sizes, cases.sizes, ranks, cases.shares, cases.generators)
def test_updates(own, peer, count, delta, rng):
    fast, yes = any_beliefs(rng, own, peer, count), np.array(True)
    for profiled, explored, carry in [
        (False, False, "full"),
        (False, True, "full"),
        (True, False, "full"),
        (True, True, "weighted"),
        (True, True, "full"),
    ]:
        link, chosen = plain(fast), replace(cases.SMALL, delta=delta, carry=carry)
        chosen = replace(chosen, evidence=rng.choice(["payoffs", "moves"]))
        now, before = any_pair(rng, own, peer), any_pair(rng, own, peer)
        flags = np.array(profiled), np.array(explored)
        soccer2.update_poms(fast, entry(now), entry(before), *flags, yes, chosen)
        typical = slow.typical_gain([link], asdict(chosen))
        slow.update_poms(link, now, before, profiled, explored, typical, asdict(chosen))
        assert_same(plain(fast), link)


@pytest.mark.clause(
    "PRED-1", "PRED-2", "DEC-1", "DEC-2", "DEC-3", "DEC-4", "DEC-5", "DEC-6", "S2-3"
)
@given(cases.sizes, cases.sizes, ranks, cases.generators)
def test_appraisals(own, peer, count, rng):
    fast, pair = any_beliefs(rng, own, peer, count), any_pair(rng, own, peer)
    now, values = entry(pair), cases.rank_rows(rng, own)
    above = Comparisons(
        pom.comparisons(fast.s1, swapped(now)),
        pom.comparisons(fast.s2, now),
        pom.comparisons(fast.s3, swapped(now)),
    )
    numbers = {"optimism": rng.random(), "compromise": rng.choice([0, 0.3, 1, 5])}
    for dialect, prior in [("paper", "uniform"), ("slides", "uniform"), ("slides", "frequency")]:
        for reading in ("relative", "level", "difference", "indicator"):
            chosen = replace(
                cases.SMALL, dialect=dialect, prior=prior, gain_reading=reading, **numbers
            )
            typical = slow.typical_gain([plain(fast)], asdict(chosen))
            assert_same(
                plain_appraisal(soccer2.appraised(fast, above, now, values, chosen), ()),
                slow.appraise(plain(fast), pair, values.tolist(), typical, asdict(chosen)),
            )


@pytest.mark.clause("DEC-7")
@given(st.integers(1, 8), cases.draws, cases.generators)
def test_the_choice_among_ties(actions, draw, rng):
    scores, values = rng.choice([0.2, 0.5, 0.5 + 4e-10], (2, actions))
    feasible = [l for l in range(actions) if rng.random() < 0.7]
    action = decide.soc_decide_next(mask_of(feasible, actions), scores, values, np.array(draw))
    assert action == slow_decision.decide(feasible, scores.tolist(), values.tolist(), draw)


@pytest.mark.clause("NBR-1", "NBR-2", "NBR-3", "NBR-4")
@given(st.integers(1, 9), st.integers(1, 9), cases.generators)
def test_neighbourhoods(players, size, rng):
    seat, draws = int(rng.integers(players)), rng.choice([0.1, 0.5, 0.7], players)
    lists = tuple(tuple(slow.ring(each, players, min(2, players - 1))) for each in range(players))
    for rule in ["ring", "random", "complete", *([lists] if players > 1 else [])]:
        chosen = {"neighbourhood": rule, "neighbours": size}
        found = neighbourhood.neighbours_of(seat, rule, size, draws)
        assert found == slow.neighbours(seat, [2] * players, chosen, draws.tolist())
