from itertools import product

import pytest
from hypothesis import given

from layla_ref.extensions.reciprocal.agenda import agenda_of, strides_of, tour_of
from tests.extensions.reciprocal.play import action_counts

pytestmark = pytest.mark.clause("AGENDA-1", "AGENDA-2")


@given(action_counts)
def test_every_player_can_follow_the_agenda(counts):
    agenda = agenda_of(counts)
    assert ((agenda.tour >= 0) & (agenda.tour < counts)).all()
    assert all(count == 1 or count >= agenda.base for count in counts)
    assert 7 <= agenda.top <= 4095


def test_a_small_game_is_toured_in_order():
    tour = tour_of((2, 3, 4))
    assert tour.tolist() == [list(joint) for joint in product(range(2), range(3), range(4))]
    assert (tour @ strides_of((2, 3, 4))).tolist() == list(range(24))


def test_a_large_game_starts_with_all_alike_and_goes_on_by_the_digest():
    # SHAKE-128 of the empty string starts 7f9c2ba4 e88f827d 61604550.
    counts = (5, 100, 1000)
    scattered = [0xA42B9C7F % 5, 0x7D828FE8 % 100, 0x50456061 % 1000]
    assert tour_of(counts)[:6].tolist() == [[action] * 3 for action in range(5)] + [scattered]


@pytest.mark.parametrize(
    ("counts", "outcomes", "steps", "top"),
    [((2, 2), 5, 41, 63), ((4,) * 4, 257, 773, 15), ((16,) * 5, 55, 111, 15)],
)
def test_the_length_of_a_meeting(counts, outcomes, steps, top):
    agenda = agenda_of(counts)
    assert (agenda.outcomes, agenda.steps, agenda.top) == (outcomes, steps, top)
