"""All that a batch of reciprocal agents remembers (:clause:`STATE-1`).

The first axis of each array is the member.
"""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.extensions.reciprocal import call
from layla_ref.extensions.reciprocal.agenda import agenda_of
from layla_ref.extensions.reciprocal.alone import Experience, cell_count, no_experience
from layla_ref.extensions.reciprocal.deal import Deal, blank_deal
from layla_ref.extensions.reciprocal.minutes import Minutes, blank_minutes

CALLING, MEETING, DEALING, ALONE = range(4)
"""The stages of an agent."""


@dataclass(slots=True)
class State:
    """The whole memory of a batch of agents. Each step changes it in place."""

    stage: Ints
    age: Ints
    """The rounds that the member has spent in its stage."""
    deadline: Ints
    """The age at which it stops calling."""
    failures: Ints
    """How often it has called since it last had a lasting deal."""
    hopeful: Bools
    """Whether it will call again without being invited."""
    intended: Ints
    """The action that it last chose."""
    slip_rate: Floats
    """The recent share of rounds in which another action took effect."""
    joint: Ints
    """The last joint action. This and the next four are ``(members, players)``."""
    streak: Ints
    """For how many rounds each player has repeated its action."""
    marks: Ints
    call_length: Ints
    """For how many rounds each player has been recognised as calling."""
    grievances: Floats
    minutes: Minutes
    deal: Deal
    experience: Experience


def initial_state(members: int, action_counts: tuple[int, ...], actions: int) -> State:
    """Every agent starts by calling (:clause:`REC-2`)."""
    agenda, by_player = agenda_of(action_counts), (members, len(action_counts))
    return State(
        stage=np.full(members, CALLING),
        age=np.zeros(members, np.int64),
        deadline=np.full(members, call.CALL_ROUNDS),
        failures=np.ones(members, np.int64),
        hopeful=np.zeros(members, np.bool_),
        intended=np.zeros(members, np.int64),
        slip_rate=np.zeros(members),
        joint=np.zeros(by_player, np.int64),
        streak=np.zeros(by_player, np.int64),
        marks=np.full(by_player, call.ALL_MARKED),
        call_length=np.zeros(by_player, np.int64),
        grievances=np.zeros(by_player),
        minutes=blank_minutes(members, actions, agenda),
        deal=blank_deal(*by_player, agenda.outcomes),
        experience=no_experience(members, cell_count(action_counts, actions), actions),
    )
