from dataclasses import fields

import numpy as np
import pytest

from layla_ref.baselines import KINDS, FictitiousPlay, MQubed, QLearning, Satisficing, WolfPhc
from layla_ref.errors import InputError

pytestmark = pytest.mark.clause("RIVAL-1")


@pytest.mark.parametrize("kind", KINDS.values())
@pytest.mark.parametrize("value", [-1, float("nan"), float("inf"), "fast", True])
def test_every_setting_refuses_nonsense_by_name(kind, value):
    for setting in fields(kind):
        with pytest.raises(InputError, match=f"^{setting.name} must be"):
            kind(**{setting.name: value})


@pytest.mark.parametrize(
    ("kind", "setting", "value"),
    [
        (Satisficing, "learning_rate", 1.01),
        (Satisficing, "warmup", 0),
        (Satisficing, "warmup", 2.5),
        (Satisficing, "warmup", 10**400),
        (QLearning, "discount", 1),
        (WolfPhc, "lose_ratio", 0.5),
        (MQubed, "tolerance", 0),
        (FictitiousPlay, "memory", "own"),
    ],
)
def test_a_setting_past_its_limit_is_refused(kind, setting, value):
    with pytest.raises(InputError, match=setting):
        kind(**{setting: value})


def test_whole_and_numpy_numbers_make_the_same_kind():
    given = QLearning(learning_rate=1, warmup=np.int64(1))
    assert len({given, QLearning(learning_rate=1.0, warmup=1)}) == 1
