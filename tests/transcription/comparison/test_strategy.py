"""The Strategy Engine against its transcription."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.agent import named_draws
from layla_ref.strategy import values
from layla_ref.strategy.engine import StrategyEngine
from tests.transcription import agent
from tests.transcription import strategy as slow
from tests.transcription.comparison import cases
from tests.transcription.comparison.plain import assert_same, plain_strategy


@pytest.mark.clause("RULE-1", "RULE-2", "RULE-3", "RULE-4", "NEAR-1", "NEAR-2", "SE-1")
@pytest.mark.clause("SE-2", "EVO-1", "EVO-2", "EVO-3", "EVO-4", "EVO-5")
@settings(max_examples=20)
@given(cases.lineups(), st.integers(2, 8), cases.shares, cases.generators)
def test_the_engine(lineup, population, rate, rng):
    counts, size = lineup.counts, len(lineup.seats)
    fast = StrategyEngine(lineup.as_seats(), population, rate)
    engines = [slow.new_engine(counts, seat, {"population": population}) for seat in lineup.seats]
    play = cases.habitual_play(rng, counts, size, 30)
    for before, now in pairwise(play):
        draws, active = cases.edgy_draws(rng, (size, 8)), rng.random(size) < 0.9
        fast.learn(before, now, active, named_draws(draws).breeding)
        expected = fast.predict(now).tolist()
        for member, seat in enumerate(lineup.seats):
            view, joint = (engines[member], counts, seat), now[member].tolist()
            if active[member]:
                slow.learn(*view, before[member].tolist(), joint, agent.named(draws[member]), rate)
            assert plain_strategy(fast.state, member) == engines[member]
            assert expected[member] == slow.predict(*view, joint)


@pytest.mark.clause("VAL-1", "VAL-2", "VAL-3")
@given(
    st.lists(
        st.sampled_from([0.0, -1.0, -1 + 1e-12, 2.0]) | st.floats(-9, 9), min_size=1, max_size=5
    ),
    cases.draws,
)
def test_action_values(replies, draw):
    m = values.action_values(np.array(replies))
    assert_same(m, slow.action_values(replies))
    assert values.best_reply(m, np.array(draw)) == slow.best_reply(m.tolist(), draw)
    assert values.proportional_reply(m, np.array(draw)) == slow.proportional_reply(m.tolist(), draw)
