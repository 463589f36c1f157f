"""The package's agent and the transcription's in lock-step."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from layla_ref.agent import Layla
from layla_ref.batch.team import Observation
from layla_ref.draws import Purpose, stream
from layla_ref.games.load import LoadGame
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation
from tests.transcription import agent, encoding, games
from tests.transcription.comparison import cases
from tests.transcription.comparison.plain import TOLERANCE, assert_same, plain_state, plain_trace

ROUNDS = 20
IN_PAYOFF_UNITS = ("utility.error", "mingain", "maxgain", "lowest", "highest", "replies")
OPTIONS = (
    "dialect",
    "reply",
    "carry",
    "prior",
    "gain_reading",
    "network",
    "payoff_scale",
    "evidence",
)

# As (profiled, explored). The slides start the social layer only after exploration.
BRANCHES = {
    "paper": {(False, False), (False, True), (True, False), (True, True)},
    "slides": {(False, False), (False, True), (True, True)},
}


def first_state(lineup, member, chosen):
    weights = chosen["hidden_units"] * (2 * encoding.length(lineup.counts) + 1)
    return agent.new_state(
        lineup.seats[member],
        lineup.counts,
        chosen,
        lineup.draws(Purpose.NETWORK, weights)[member].tolist(),
        lineup.draws(Purpose.NEIGHBOURHOOD, len(lineup.counts))[member].tolist(),
    )


def traced(step):
    """What the package's trace holds too. The rest of a step shows in the state."""
    hidden = ("predicted", "table")
    links = [{name: link[name] for name in link if name not in hidden} for link in step["links"]]
    return {name: step[name] for name in step if name not in hidden} | {"links": links}


def lock_step(lineup, chosen, seed, scale, shift):
    """Compare after every step, and give the branches of Figure 2 and the layers reached."""

    def tolerance(path):
        return TOLERANCE * (scale if path.endswith(IN_PAYOFF_UNITS) else 1)

    rng, size, values = np.random.default_rng(seed), len(lineup.seats), asdict(chosen)
    team = Layla(chosen).team(lineup.as_seats())
    states = [first_state(lineup, member, values) for member in range(size)]
    branches, layers = set(), set()
    for joint in [None, *cases.habitual_play(rng, lineup.counts, size, ROUNDS)]:
        draws, payoff = cases.edgy_draws(rng, (size, 8)), scale * (shift + rng.random(size))
        actions = team.step(None if joint is None else Observation(joint, payoff), draws)
        for member, seat in enumerate(lineup.seats):
            seen = None if joint is None else (joint[member].tolist(), payoff[member].item())
            state = states[member]
            step = agent.step(state, seat, lineup.counts, values, seen, draws[member].tolist())
            # The next step starts from the package's state, so that rounding cannot build up.
            states[member] = plain_state(team, member)
            assert_same(states[member], state, tolerance)
            assert actions[member] == step["action"]
            if seen:
                assert_same(plain_trace(team.trace, member), traced(step), tolerance)
                explored = state["control"]["explored"]
                branches |= {(link["profiled"], explored) for link in step["links"]}
                layers.add(step["layer"])
    return branches, layers


@pytest.mark.clause("AGENT-1", "AGENT-2", "AGENT-3", "AGENT-4", "AGENT-5", "AGENT-6")
@pytest.mark.clause("BEL-1", "BEL-2", "S2-1", "S2-2", "S2-3", "SN-1")
@pytest.mark.clause("SN-2", "NBR-4", "SIM-3", "PROF-4", "GAIN-5", "VAL-4", "EVID-1", "EVID-2")
@pytest.mark.parametrize(
    "words",
    [
        ("paper", "best", "full", "uniform", "relative", "per_action", "received", "payoffs"),
        ("paper", "best", "full", "uniform", "level", "joint", "zero", "moves"),
        (
            "paper",
            "proportional",
            "weighted",
            "frequency",
            "difference",
            "joint",
            "received",
            "payoffs",
        ),
        ("paper", "best", "weighted", "uniform", "indicator", "per_action", "zero", "moves"),
        (
            "slides",
            "proportional",
            "full",
            "frequency",
            "relative",
            "per_action",
            "received",
            "payoffs",
        ),
        ("slides", "best", "full", "uniform", "difference", "joint", "zero", "payoffs"),
        (
            "slides",
            "proportional",
            "weighted",
            "frequency",
            "indicator",
            "per_action",
            "received",
            "moves",
        ),
    ],
    ids="-".join,
)
def test_every_step_gives_the_same_state_and_intermediate_values(words):
    options = dict(zip(OPTIONS, words, strict=True))
    branches, layers = set(), set()
    listed = replace(cases.SMALL, neighbourhood=((3,), (0,), (4, 0, 1), (2,), (1,)))

    @settings(max_examples=6)
    @given(
        cases.lineups(),
        cases.small_settings,
        st.integers(0, 2**32),
        st.sampled_from([1.0, 1e-100, 1e100]),
        st.sampled_from([0.0, -0.5, -2.0, 3.0]),
    )
    @example(cases.Lineup((3, 2, 3, 1, 4), (0, 2, 2)), cases.SMALL, 0, 1.0, -0.5)
    @example(cases.Lineup((3, 2, 3, 1, 2), (2, 0)), listed, 1, 1.0, 0.0)
    @example(cases.Lineup((1, 1), (1,)), cases.SMALL, 2, 1.0, 0.0)
    def compare(lineup, chosen, seed, scale, shift):
        reached = lock_step(lineup, replace(chosen, **options), seed, scale, shift)
        branches.update(reached[0])
        layers.update(reached[1])

    compare()
    assert branches == BRANCHES[options["dialect"]]
    assert layers == {agent.UTILITY, agent.STRATEGY, agent.SOCIAL}


@pytest.mark.clause("SIM-1", "SIM-2", "DRAW-2", "AGENT-5")
@pytest.mark.parametrize("dialect", ["paper", "slides"])
def test_two_societies_that_never_meet_play_the_same_run(dialect):
    chosen = Settings(dialect=dialect, min_exploration=30, max_exploration=30, error_window=10)
    chosen = replace(chosen, strategy_threshold=0.9, profile_evidence=2.0)
    simulation = Simulation(LoadGame(2, 2), [Layla(chosen)] * 2, [0])
    values, game = asdict(chosen), games.default_load_game(2, 2)
    states = [first_state(cases.Lineup((4, 4), (seat,)), 0, values) for seat in range(2)]
    seen, layers = [None, None], set()
    for played in range(100):
        draws = [stream(0, seat, Purpose.ROUNDS, 8 * played, 8).tolist() for seat in range(2)]
        steps = [agent.step(states[i], i, (4, 4), values, seen[i], draws[i]) for i in range(2)]
        joint = [step["action"] for step in steps]
        assert simulation.step().joint[0].tolist() == joint
        seen = [(joint, payoff) for payoff in games.load_payoffs(game, joint)]
        layers |= {step["layer"] for step in steps}
    assert agent.SOCIAL in layers


@pytest.mark.clause("SET-1")
def test_the_defaults_are_the_same():
    assert asdict(Settings()) == agent.DEFAULTS
    assert asdict(Settings(dialect="slides")) == agent.SLIDES_DEFAULTS
