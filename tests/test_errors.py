from layla_ref.errors import InputError, require
from tests.support import refused


def test_only_a_false_condition_raises_the_message():
    require([0], "unused")
    with refused("the cause"):
        require([], "the cause")


def test_an_input_error_is_a_value_error():
    assert issubclass(InputError, ValueError)
