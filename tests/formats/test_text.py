import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.formats.text import columns, number_format


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([12, 34.8712, 69], ["12", "34.87", "69"]),
        ([2000000, 2000001.25, 2000004], ["2000000", "2000001.25", "2000004"]),
        ([0, 1000001, 1000003], ["0", "1000001", "1000003"]),
        ([0, 0.250001, 0.250004], ["0", "0.250001", "0.250004"]),
        ([0.1 + 0.2, 0.3, -0.0], ["0.3", "0.3", "0"]),
        ([1e150, 1e-9, 99999.7], ["1e+150", "1e-09", "99999.7"]),
    ],
)
def test_numbers_get_the_digits_that_they_need(values, texts):
    assert list(map(number_format(values), values)) == texts


@given(st.lists(st.integers(-999, 999), unique=True), st.integers(0, 11), st.integers(-9, 9))
def test_different_values_never_print_alike(steps, offset, scale):
    values = [(10**offset + step) * 10.0**scale for step in steps]
    assert len(set(map(number_format(values), values))) == len(values)


def test_a_table_has_no_empty_column_and_no_control_character():
    assert columns([("a", "b", "c"), ("x\ry", "", "1")]) == "a      c\nx\\ry   1"
