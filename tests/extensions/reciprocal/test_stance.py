from dataclasses import replace

import numpy as np
import pytest

from layla_ref.extensions.reciprocal.prospects import ALIKE, HAGGLED, NO_DEAL, TURNS, WORTHLESS
from layla_ref.extensions.reciprocal.stance import (
    Terms,
    after_round,
    no_stance,
    protest,
    renewed,
    reviewed,
    sought,
)
from layla_ref.extensions.reciprocal.trust import Trust
from tests.extensions.reciprocal.builders import search
from tests.support import NO, YES

RESTS, JOINT = np.array([[0, 0], [1, 1]]), np.array([0, 1])


def stance(keeping=NO_DEAL, agreed=NO_DEAL, age=0, mean=0.0, goodwill=0.0, idle=0, renewals=0):
    return replace(
        no_stance((), players=2),
        keeping=Terms(np.array(keeping), JOINT),
        agreed=Terms(np.array(agreed), 1 - JOINT),
        trust=Trust(np.array(age), np.array(age * mean), np.array([8, goodwill])),
        idle=np.array(idle),
        renewals=np.array(renewals),
    )


@pytest.mark.clause("STANCE-1")
def test_it_starts_with_no_deal_and_only_turns_rotate():
    start = no_stance((), players=2)
    assert (start.keeping.exist, start.agreed.exist, start.idle) == (False, False, 0)
    assert Terms(np.array([TURNS, ALIKE, HAGGLED]), JOINT).deal.rotates.tolist() == [1, 0, 0]


@pytest.mark.clause("STANCE-2")
@pytest.mark.parametrize(
    ("goodwill", "agreed", "retaliation", "stays"),
    [
        (0, ALIKE, True, True),
        (-1, ALIKE, True, False),
        (-1, ALIKE, False, True),
        (-1, NO_DEAL, False, False),
    ],
)
def test_leaving(goodwill, agreed, retaliation, stays):
    old = stance(ALIKE, agreed, goodwill=goodwill, idle=5)
    new = after_round(old, old.trust, YES, retaliation)
    assert (new.keeping.exist, new.idle) == (stays, 0)


@pytest.mark.clause("STANCE-2")
def test_idle_rounds_count_once_exploration_is_over():
    old = stance(idle=5)
    assert [after_round(old, old.trust, explored, True).idle for explored in (YES, NO)] == [6, 0]


@pytest.mark.clause("STANCE-3")
@pytest.mark.parametrize(
    ("source", "age", "mean", "keeping", "agreed", "worth"),
    [
        (ALIKE, 71, 0.0, ALIKE, NO_DEAL, 0.6),
        (ALIKE, 72, 0.41, ALIKE, ALIKE, 0.6),
        (ALIKE, 72, 0.4, NO_DEAL, NO_DEAL, WORTHLESS),
        (HAGGLED, 72, 0.0, HAGGLED, HAGGLED, 0.6),
    ],
)
def test_the_end_of_probation(source, age, mean, keeping, agreed, worth):
    old, bar = stance(source, age=age, mean=mean), np.array([0.9, 0.4])
    new, agenda = reviewed(old, search((0.5, 0.6)), bar)
    assert (new.keeping.source, new.agreed.source) == (keeping, agreed)
    assert agenda.worth.tolist() == [0.5, worth]


@pytest.mark.clause("STANCE-4")
def test_a_convention_is_offered_after_a_round_of_protest():
    agenda, appeal = search((0.5, 0.6)), np.array(1.0)
    assert not sought(stance(), agenda, RESTS, JOINT, appeal, 3).keeping.exist
    assert [protest(np.array(action), 3, agenda, RESTS[:, 0]) for action in range(3)] == [0, 2, 2]
    new = sought(stance(idle=1), agenda, RESTS, JOINT, appeal, 3)
    assert (new.keeping.source, new.keeping.rest.tolist()) == (ALIKE, [1, 1])
    assert new.trust.goodwill.tolist() == [3, 3]


@pytest.mark.clause("STANCE-4")
def test_a_joint_action_that_satisfies_is_repeated_on_no_credit():
    agenda = search(reach=(0.6, 1.0), aspiration=0.6)
    assert not sought(stance(), agenda, RESTS, 1 - JOINT, np.array(0.59), 3).keeping.exist
    new = sought(stance(), agenda, RESTS, 1 - JOINT, np.array(0.6), 3)
    assert (new.keeping.source, new.keeping.rest.tolist()) == (HAGGLED, [1, 0])
    assert new.trust.goodwill.tolist() == [0, 0]


@pytest.mark.clause("STANCE-5")
@pytest.mark.parametrize(
    ("old", "joint", "source", "renewals"),
    [
        (stance(idle=215), [1, 1], NO_DEAL, 0),
        (stance(idle=216), [1, 1], ALIKE, 0),
        (stance(idle=431), [0, 1], NO_DEAL, 0),
        (stance(idle=432), [0, 1], ALIKE, 1),
        (stance(idle=863, renewals=1), [0, 1], NO_DEAL, 1),
        (stance(idle=864, renewals=1, agreed=HAGGLED), [0, 1], HAGGLED, 2),
    ],
)
def test_joining_and_leading(old, joint, source, renewals):
    new = renewed(old, search((0.5, 0.6), time_left=0), RESTS, JOINT, np.array(joint), 3)
    assert (new.keeping.source, new.renewals) == (source, renewals)
