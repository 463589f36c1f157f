"""Whole LAYLA agents in the Simulation Engine."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.agent import Layer, Layla
from layla_ref.batch.mixing import PER_MEMBER
from layla_ref.batch.team import Observation
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame, payoff_table
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation
from tests.social.examples import social_settings
from tests.strategies import generators
from tests.support import assert_close, seats

HASTY = social_settings(
    error_window=2,
    min_exploration=4,
    max_exploration=4,
    strategy_threshold=1,
    randomisation=0.2,
    memory=8,
    population=4,
    profile_threshold=0,
    compromise=0.2,
)
TABLE = np.random.default_rng(0).normal(size=(3, 2, 3, 4, 4))

either_dialect = pytest.mark.parametrize("dialect", ["paper", "slides"])


def society(seeds, dialect="paper", table=TABLE):
    layla = Layla(replace(HASTY, dialect=dialect))
    return Simulation(TableGame(table), [layla, UniformRandom(), layla, Constant(1)], seeds)


def actions(simulation, rounds=16):
    return np.array([simulation.step().joint for _ in range(rounds)])


@pytest.mark.clause("SIM-3", "DRAW-2")
@either_dialect
def test_a_seed_gives_the_same_actions_on_every_run_and_in_any_batch(dialect):
    alone, batch = actions(society([5], dialect)), actions(society([8, 5, 6], dialect))
    assert np.array_equal(alone, actions(society([5], dialect)))
    assert np.array_equal(alone[:, 0], batch[:, 1])
    assert not np.array_equal(batch[:, 0], batch[:, 1])


@pytest.mark.clause("SIM-6", "AGENT-6")
@either_dialect
def test_a_restored_society_goes_on_as_the_original(dialect):
    original, copy = society([1, 2], dialect), society([1, 2], dialect)
    actions(original, 10)
    copy.restore(deepcopy(original.snapshot()))
    assert np.array_equal(actions(copy, 6), actions(original, 6))
    assert_close(copy.snapshot().values(), tuple(original.snapshot().values()), within=0)


@pytest.mark.clause("SIM-2")
@settings(max_examples=6)
@given(generators)
def test_the_payoffs_of_others_change_nothing_that_an_agent_does(rng):
    others, own = TABLE.copy(), TABLE.copy()
    others[..., [1, 3]] = rng.normal(size=(3, 2, 3, 4, 2))
    own[..., 0] *= -1
    seeds = [int(rng.integers(1000))]
    played = actions(society(seeds))
    assert np.array_equal(actions(society(seeds, table=others)), played)
    assert not np.array_equal(actions(society(seeds, table=own)), played)


@pytest.mark.clause("AGENT-4", "DEC-7")
def test_every_layer_gets_to_decide_and_social_choices_are_feasible():
    simulation, layers = society([0, 1, 2], "slides"), set()
    actions(simulation, 1)
    for _ in range(16):
        simulation.step()
        trace = simulation.teams[0].team.trace
        layers |= set(trace.layer.tolist())
        assert trace.proposal.feasible[range(6), trace.action][trace.layer == Layer.SOCIAL].all()
    assert layers == set(Layer)


@pytest.mark.clause("NBR-4", "AGENT-4")
def test_a_lone_player_finds_its_best_action_without_a_social_layer():
    lone = replace(HASTY, min_exploration=30, max_exploration=30, memory=64, randomisation=0)
    played = actions(Simulation(TableGame([[-4], [-1], [-9]]), [Layla(lone)], [0]), 36)
    assert played[30:].ravel().tolist() == [1] * 6


@pytest.mark.clause("AGENT-7")
def test_a_frozen_agent_keeps_its_models_while_its_teammates_learn():
    simulation = society([0, 1])
    actions(simulation, 10)
    team, frozen = simulation.teams[0].team, np.array([True, False, False, True])
    team.freeze(frozen)
    before = deepcopy(team.snapshot())
    assert len(np.unique(actions(simulation)[:, 0, 0])) > 1
    changed = {True: set(), False: set()}
    for path, leaf in team.snapshot().items():
        for owner, new, old in zip(team.row_owners(path), leaf, before[path], strict=True):
            if not np.array_equal(new, old):
                changed[frozen[owner]].add(path)
    assert changed[True] <= {"control.previous", "control.expected"}
    assert {path.split(".")[0] for path in changed[False]} >= {"utility", "strategy", "social"}


@pytest.mark.clause("SIM-3")
@settings(max_examples=6)
@given(generators, st.sampled_from(["paper", "slides"]))
def test_members_with_different_numbers_share_a_team_and_act_as_each_would_alone(rng, dialect):
    def kind():
        shares = {name: rng.random() for name in PER_MEMBER}
        whole = {"min_exploration": rng.integers(1, 4), "max_exploration": rng.integers(4, 7)}
        small = {"profile_threshold": rng.random() / 50, "profile_evidence": 1 + rng.random()}
        return Layla(replace(HASTY, dialect=dialect, **shares | whole | small))

    kinds, counts = [kind(), kind(), kind()], (3, 2, 3)
    assert len({each.mixing_key() for each in kinds}) == 1
    mixed = kinds[0].mixed_team(seats(counts, (0, 0, 0)), kinds)
    loners = [each.team(seats(counts)) for each in kinds]
    for _ in range(20):
        joint, payoff, draws = rng.integers(2, size=(3, 3)), rng.normal(size=3), rng.random((3, 8))
        together = mixed.step(Observation(joint, payoff), draws)
        for who, loner in enumerate(loners):
            assert (
                loner.step(Observation(joint[[who]], payoff[[who]]), draws[[who]]) == together[who]
            )
            assert_close(loner.trace.proposal.scores[0], mixed.trace.proposal.scores[who])


@pytest.mark.clause("SIM-3")
def test_kinds_whose_arrays_or_readings_differ_do_not_share_a_team():
    others = [replace(HASTY, ranks=3), replace(HASTY, carry="weighted"), HASTY]
    assert len({Layla(each).mixing_key() for each in others}) == 3


@pytest.mark.clause("AGENT-5", "SAMPLE-5", "VAL-4", "GAIN-3")
@either_dialect
@settings(max_examples=2)
@given(rng=generators)
def test_under_the_defaults_the_unit_of_a_players_payoffs_changes_no_action(dialect, rng):
    table = payoff_table(LoadGame(2, 2))
    rescaled = table * 10 ** rng.uniform(-1, 6, 2) + rng.uniform(-1000, 1000, 2)
    kinds, seeds = [Layla(Settings(dialect=dialect))] * 2, rng.integers(1000, size=3).tolist()
    plain, other = (Simulation(TableGame(each), kinds, seeds) for each in (table, rescaled))
    assert np.array_equal(actions(plain, 600), actions(other, 600))
    assert (plain.teams[0].team.trace.layer == Layer.SOCIAL).any()
