"""An agent is driven through arbitrary observations, and every invariant is checked after each."""

from copy import deepcopy
from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from layla_ref.agent import Layer, Layla
from layla_ref.batch.state import flatten, take
from layla_ref.batch.team import Observation
from layla_ref.choice import TIE
from layla_ref.games.normal_form import MAX_PAYOFF
from layla_ref.social import gains, pom, profile
from layla_ref.strategy.rules import fitness
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.samples import target
from tests.transcription.comparison import cases

ROUNDING = 1e-12

ordinary = st.floats(-10, 10)
extreme = st.sampled_from([0.0, 5e-324, -1e-300, 1e-9, MAX_PAYOFF, -MAX_PAYOFF])
payoffs = ordinary | extreme | st.floats(-MAX_PAYOFF, MAX_PAYOFF)
options = st.fixed_dictionaries(
    {
        "dialect": st.sampled_from(["paper", "slides"]),
        "reply": st.sampled_from(["best", "proportional"]),
        "carry": st.sampled_from(["full", "weighted"]),
        "prior": st.sampled_from(["uniform", "frequency"]),
        "gain_reading": st.sampled_from(["relative", "level", "difference", "indicator"]),
        "network": st.sampled_from(["per_action", "joint"]),
        "payoff_scale": st.sampled_from(["received", "zero"]),
        "evidence": st.sampled_from(["payoffs", "moves"]),
    }
)


def within(values, low, high):
    return bool(np.all((low <= values) & (values <= high)))


def are_distributions(rows):
    return within(rows, 0, 1 + ROUNDING) and within(rows.sum(axis=-1) - 1, -ROUNDING, ROUNDING)


def unchanged(old, new):
    return all(np.array_equal(leaf, new[path]) for path, leaf in old.items())


class Step:
    """One observation of a team of one, with the states before and after it."""

    def __init__(self, team, joint, payoff, draws):
        self.team, self.settings, self.seat = team, team.settings, team.seats.seat[0]
        self.joint, self.payoff = joint, payoff
        parts = team.control, team.utility, team.strategy, team.social
        self.old_control, self.old_utility, self.old_rules, self.old_beliefs = deepcopy(
            [part.state for part in parts]
        )
        self.predicted = team.utility.replies(joint[None])[0, joint[self.seat]]
        if self.settings.payoff_scale == "received" and not self.old_utility.samples.rounds[0]:
            self.predicted = payoff
        self.observation = Observation(joint[None], np.array([payoff]))
        self.action = team.step(self.observation, draws)[0]
        self.control, self.utility, self.rules, self.beliefs = (part.state for part in parts)
        self.t, self.trace = int(self.control.utility.samples[0]), team.trace
        self.before = self.old_control.previous[0] if self.t > 1 else joint
        self.tables = [team.utility.table(joint[None], links) for links in team.social.groups]
        paper = self.settings.dialect == "paper"
        self.strategy_started = paper or self.control.explored[0]
        self.social_started = paper or self.control.foresees[0]

    def poms(self):
        """Each POM before and after, and its entries for the pair and the pair before."""
        groups = zip(self.team.social.groups, self.old_beliefs, self.beliefs, strict=True)
        for links, old, new in groups:
            for link, peer in enumerate(links.peer):
                pairs = [(joint[self.seat], joint[peer]) for joint in (self.joint, self.before)]
                for name, order in (("s1", -1), ("s2", 1), ("s3", -1)):
                    models = getattr(old, name).p[link], getattr(new, name).p[link]
                    yield *models, pairs[0][::order], pairs[1][::order]


def state_keeps_its_form_and_stays_finite(step, history):
    """AGENT-6, NET-4"""
    old = flatten((step.old_control, step.old_utility, step.old_rules, step.old_beliefs))
    for path, leaf in flatten((step.control, step.utility, step.rules, step.beliefs)).items():
        assert (leaf.shape, leaf.dtype) == (old[path].shape, old[path].dtype)
        assert np.isfinite(leaf).all(), path


def flags_latch_and_layers_wait(step, history):
    """AGENT-2, AGENT-3, EXPL-3"""
    explored = step.control.explored[0]
    assert explored >= step.old_control.explored[0]
    assert step.control.foresees[0] >= step.old_control.foresees[0]
    assert (
        step.t >= step.settings.min_exploration
        if explored
        else step.t < step.settings.max_exploration
    )
    assert explored or step.trace.layer[0] == Layer.UTILITY
    assert step.strategy_started or not step.rules.used.any()
    assert step.social_started or unchanged(flatten(step.old_beliefs), flatten(step.beliefs))


def the_error_lies_among_the_errors_seen(step, history):
    """EXPL-1"""
    errors = np.array([abs(past.predicted - past.payoff) for past in history])
    noise = TIE * max(abs(past.payoff) for past in history) + 1e-320
    error = step.control.utility.error[0]
    assert errors.min() - noise <= error <= errors.max() + noise
    assert step.t > step.settings.error_window or abs(error - errors.mean()) <= noise


def samples_fill_in_order_and_weights_move_little(step, history):
    """SAMPLE-1, SAMPLE-3, ENC-2, NET-4"""
    samples, code = step.utility.samples, Encoding(step.team.seats.action_counts)
    kept = step.t if step.t <= step.settings.memory else step.settings.memory // 2
    assert samples.payoff[0, :kept].tolist() == [past.payoff for past in history[:kept]]
    assert code.decode(samples.bits[0, :kept]).tolist() == [
        p.joint.tolist() for p in history[:kept]
    ]
    assert not samples.payoff[0, step.t :].any()
    assert within(target(samples.payoff[:, : step.t], samples.low, samples.high), 0, 1)
    old = flatten(step.old_utility.network.weights)
    for path, weights in flatten(step.utility.network.weights).items():
        assert within(abs(weights - old[path]), 0, step.settings.learning_rate + ROUNDING)


def rules_stay_sound_and_hold_a_missed_transition(step, history):
    """RULE-1, RULE-3, EVO-5, SE-1, SE-2"""
    rules, bits, own = step.rules, step.rules.genes.shape[-1] // 2, step.before[step.seat]
    assert within(rules.genes[..., :bits], -1, 1)
    assert within(rules.genes[..., bits:], 0, 1)
    assert within(rules.hits, 0, bits * rules.trials)
    assert within(fitness(rules)[rules.used], ROUNDING, 1 - ROUNDING)
    others = np.arange(rules.used.shape[1])[None] != own
    assert unchanged(flatten(take(step.old_rules, others)), flatten(take(rules, others)))
    counts = step.team.seats.action_counts
    assert within(step.control.expected, 0, np.array(counts) - 1)
    assert step.control.expected[0, step.seat] == step.joint[step.seat]
    missed = np.delete(step.old_control.expected[0] != step.joint, step.seat).any()
    if missed and step.strategy_started and step.t > 1:
        code = Encoding(counts)
        theirs = code.encode(np.array([step.before, step.joint]))[:, code.player != step.seat]
        assert theirs.ravel().tolist() in rules.genes[0, own][rules.used[0, own]].tolist()


def action_values_keep_the_order_of_the_replies(step, history):
    """VAL-1, VAL-4"""
    values = step.trace.values[0]
    assert within(values, 0, 1)
    assert step.settings.payoff_scale == "received" or are_distributions(values)
    assert (np.diff(values[step.trace.replies[0].argsort()]) >= 0).all()


def gains_are_those_of_the_window(step, history):
    """GAIN-2, GAIN-4"""
    tables = [past.tables for past in history if past.social_started]
    first = max(2 ** (len(tables).bit_length() - 2), 1)
    for group, beliefs in enumerate(step.beliefs):
        s0 = gains.running_gains(beliefs.s0, step.settings.optimism).values
        assert within(s0, 0, 1)
        if tables:
            window = [gains.extremes_of(each[group]) for each in tables[first - 1 :]]
            exact = gains.gain(reduce(gains.merge_extremes, window), step.settings.optimism)
            assert np.array_equal(s0, exact.values)


def poms_move_only_toward_the_evidence(step, history):
    """POM-1, POM-3, POM-4, POM-5"""
    for old, new, pair, before in step.poms():
        assert are_distributions(new)
        assert ((new == 0) | (new >= pom.NEGLIGIBLE)).all()
        rows = new.reshape(-1, new.shape[-1])
        chances = pom.precedence(rows[:, None], rows[None])
        assert within(chances + chances.T, 0, 1 + ROUNDING)
        assert pair != before or np.array_equal(old, new)
        changed = {tuple(entry) for entry in np.argwhere((old != new).any(axis=-1))}
        assert {row for row, _ in changed} <= {pair[0], before[0]}
        by_column = [((pair[0], column), (before[0], column)) for column in range(new.shape[1])]
        for x, y in [(pair, before)] if changed <= {pair, before} else by_column:
            orders = [(x, y)] if step.settings.evidence == "moves" else [(x, y), (y, x)]
            rises = [
                pom.precedence(new[a], new[b]) - pom.precedence(old[a], old[b]) for a, b in orders
            ]
            assert max(rises) >= -2 * ROUNDING


def beliefs_count_every_round(step, history):
    """PROF-1, PROF-2, PROF-3, PROFILED-2"""
    rounds = sum(past.social_started for past in history)
    for beliefs, group in zip(step.beliefs, step.trace.proposal.groups, strict=True):
        assert (beliefs.own_counts.sum(axis=-1) == rounds).all()
        assert (beliefs.peer_counts.sum(axis=-1) == rounds).all()
        actions = group.links.peer_actions
        spread = profile.spread(profile.frequencies(beliefs.peer_counts))
        assert within(spread, 0, 1 - 1 / actions + ROUNDING)
        if rounds <= step.settings.profile_evidence or actions == 1:
            assert not profile.is_profiled(group.profile_margin).any()
        assert step.settings.carry != "full" or np.array_equal(beliefs.s1.p, beliefs.s3.p)


def the_choice_is_feasible(step, history):
    """CHOICE-1, CHOICE-2, PRED-1, PRED-2, DEC-3, DEC-4, DEC-7, SN-2"""
    values, union = step.trace.values[0], np.zeros(step.team.seats.actions, bool)
    for group in step.trace.proposal.groups:
        for link in np.flatnonzero(group.consulted):
            feasible = group.appraisal.feasible[link]
            union |= feasible
            assert are_distributions(group.appraisal.prediction.values[link])
            if step.settings.dialect == "paper":
                assert feasible.any()
                assert step.settings.gain_reading == "difference" or feasible[values.argmax()]
    assert np.array_equal(step.trace.proposal.feasible[0], union)
    assert 0 <= step.action < len(values)
    assert step.trace.layer[0] != Layer.SOCIAL or union[step.action]
    assert step.trace.layer[0] != Layer.STRATEGY or not union.any()
    assert step.trace.layer[0] != Layer.STRATEGY or values[step.action] > 0 or values.max() <= TIE


INVARIANTS = (
    state_keeps_its_form_and_stays_finite,
    flags_latch_and_layers_wait,
    the_error_lies_among_the_errors_seen,
    samples_fill_in_order_and_weights_move_little,
    rules_stay_sound_and_hold_a_missed_transition,
    action_values_keep_the_order_of_the_replies,
    gains_are_those_of_the_window,
    poms_move_only_toward_the_evidence,
    beliefs_count_every_round,
    the_choice_is_feasible,
)


class DrivenAgent(RuleBasedStateMachine):
    """``twin`` is restored from the agent's saved state now and then, and must keep up with it."""

    def __init__(self):
        super().__init__()
        self.history, self.twin = [], None

    @initialize(
        counts=cases.action_counts, small=cases.small_settings, words=options, rng=cases.generators
    )
    def take_a_seat(self, counts, small, words, rng):
        self.kind, self.rng = Layla(replace(small, **words)), rng
        self.seats = cases.Lineup(counts, (int(rng.integers(len(counts))),)).as_seats()
        self.team = self.kind.team(self.seats)
        self.joint = rng.integers(counts)

    @rule(payoff=payoffs, movers=st.lists(st.booleans(), min_size=4, max_size=4))
    def some_players_move(self, payoff, movers):
        moves = self.rng.integers(self.seats.action_counts)
        self.joint = np.where(movers[: len(moves)], moves, self.joint)
        self.observe(payoff)

    @rule(payoff=payoffs, rounds=st.integers(2, 4))
    def only_the_agent_moves_and_the_payoff_is_constant(self, payoff, rounds):
        for action in self.rng.integers(self.seats.actions, size=rounds):
            self.joint = np.where(np.arange(len(self.joint)) == self.seats.seat, action, self.joint)
            self.observe(payoff)

    @rule()
    def save_and_restore(self):
        self.twin = self.kind.team(self.seats)
        self.twin.restore(self.team.snapshot())

    def observe(self, payoff):
        draws = cases.edgy_draws(self.rng, (1, 8))
        step = Step(self.team, self.joint, payoff, draws)
        self.history.append(step)
        for invariant in INVARIANTS:
            invariant(step, self.history)
        if self.twin:
            assert self.twin.step(step.observation, draws)[0] == step.action
            assert unchanged(self.team.snapshot(), self.twin.snapshot())


@pytest.mark.clause("AGENT-2", "AGENT-3", "AGENT-6", "SIM-6", "CHOICE-1", "CHOICE-2", "ENC-2")
@pytest.mark.clause("EXPL-1", "EXPL-3", "SAMPLE-1", "SAMPLE-3", "NET-4", "RULE-1", "RULE-3")
@pytest.mark.clause("EVO-5", "SE-1", "SE-2", "VAL-1", "GAIN-2", "GAIN-4", "POM-1")
@pytest.mark.clause("POM-3", "POM-4", "POM-5", "PROF-1", "PROF-2", "PROF-3", "PROFILED-2")
@pytest.mark.clause("PRED-1", "PRED-2", "DEC-3", "DEC-4", "DEC-7", "SN-2")
@pytest.mark.hypothesis
def test_every_invariant_holds_after_every_observation():
    budget = settings(max_examples=settings().max_examples * 3 // 8, stateful_step_count=20)
    run_state_machine_as_test(DrivenAgent, settings=budget)


@pytest.mark.clause("AGENT-4")
@pytest.mark.parametrize("dialect", ["paper", "slides"])
def test_they_hold_in_a_run_in_which_every_layer_chooses(dialect):
    driven, rng = DrivenAgent(), np.random.default_rng(0)
    # So that peers are unprofiled for a while.
    small = replace(cases.SMALL, profile_evidence=8.0, foresight_threshold=1)
    driven.take_a_seat(counts=(3, 2, 4), small=small, words={"dialect": dialect}, rng=rng)
    driven.only_the_agent_moves_and_the_payoff_is_constant(payoff=1.0, rounds=20)
    for payoff in [-2.0, 0.5, 3.0, 0.0, 5e-324, MAX_PAYOFF, -MAX_PAYOFF]:
        driven.save_and_restore()
        driven.some_players_move(payoff=payoff, movers=[True] * 3)
    assert {step.trace.layer[0] for step in driven.history} == set(Layer)
