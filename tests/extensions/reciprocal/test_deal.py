from copy import deepcopy
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from layla_ref.batch.team import Observation
from layla_ref.extensions.reciprocal import deal
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.games.load import LoadGame
from tests.extensions.reciprocal.play import after_meeting

DILEMMA, FIRST = prisoners_dilemma(), np.array([0])


@cache
def team_with_a_deal(game):
    return after_meeting(game)[0].teams[0].team


def continued(game, rounds, lapse=(None, None, None)):
    """The joint actions of a deal in which, at some time, some seat plays some action."""
    team, (time, seat, action) = deepcopy(team_with_a_deal(game)), lapse
    joints = [team.state.intended.copy()]
    for now in range(rounds):
        if now == time:
            joints[-1][seat] = action
        seen = Observation(np.tile(joints[-1], (len(joints[-1]), 1)), game.payoffs(joints[-1]))
        joints.append(team.step(seen, np.zeros((len(seen.payoff), 1))))
    return np.array(joints)


@pytest.mark.clause("DEAL-1")
@given(arrays(int, 6, elements=st.integers(0, 63)))
def test_no_announcement_makes_it_accept_less_than_its_security_level(announced):
    state = deepcopy(team_with_a_deal(DILEMMA).state)
    state.minutes.ratings[0, :, 1] = announced
    accepts = deal.strike(state.deal, state.minutes, FIRST, top=63)
    cycle = state.minutes.outcomes[0, state.deal.cycle[0, : state.deal.length[0]]]
    assert accepts == (DILEMMA.payoffs(cycle)[:, 0].mean() >= 1 and announced[-1] < 63)


@pytest.mark.clause("DEAL-2", "SANCTION-3")
def test_a_defector_makes_amends_once():
    joints = continued(DILEMMA, 3, lapse=(0, 1, 1))
    assert joints.tolist() == [[0, 1], [1, 0], [0, 0], [0, 0]]


@pytest.mark.clause("DEAL-2", "SANCTION-3")
@settings(max_examples=25)
@given(st.sampled_from([DILEMMA, LoadGame(2, 2), LoadGame(5, 4)]), st.data())
def test_one_lapse_does_not_pay(game, data):
    limits = 5, len(game.action_counts), game.action_counts[0]
    lapse = [data.draw(st.integers(0, limit - 1)) for limit in limits]
    honest, lapsed = (game.payoffs(continued(game, 20, *each)) for each in ([], [lapse]))
    assert lapsed[:, lapse[1]].sum() <= honest[:, lapse[1]].sum() + 1e-9


@pytest.mark.clause("DEAL-3")
@pytest.mark.parametrize(("noise", "changed"), [(0.2**2, True), (0.3**2, False)])
def test_four_surprises_in_a_row_show_a_change(noise, changed):
    state = deepcopy(team_with_a_deal(DILEMMA).state)
    state.minutes.noise[:] = noise
    verdicts = [
        deal.game_has_changed(state.deal, state.minutes, FIRST, np.array([payoff])).item()
        for payoff in (2, 2, 2, 3, 2, 4, 2, 4)
    ]
    assert verdicts == [False] * 7 + [changed]
