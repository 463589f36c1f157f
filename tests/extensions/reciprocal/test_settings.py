import pytest

from layla_ref.extensions.reciprocal import Reciprocal
from tests.support import refused

pytestmark = pytest.mark.clause("REC-1")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"exploration": 0}, "exploration must be a number from 0.01 to 100, not 0"),
        ({"goodwill": float("nan")}, "goodwill must be a number from 0 to 1,000,000, not nan"),
        ({"goodwill": "8"}, "goodwill must be a number from 0 to 1,000,000, not '8'"),
        ({"patience": 1.5}, "patience must be a whole number from 0 to 1,000,000,000, not 1.5"),
        ({"retaliation": "no"}, "retaliation must be true or false, not 'no'"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with refused(message):
        Reciprocal(**setting)


def test_equal_kinds_share_a_team():
    assert len({Reciprocal(), Reciprocal(goodwill=8), Reciprocal(goodwill=2)}) == 2
