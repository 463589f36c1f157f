"""Whatever a line holds, the oracle's two sides answer or refuse it with a message."""

import json
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st

from layla_ref import InputError
from layla_ref.oracle import REFERENCE, as_junit, as_text, check_trace, vectors
from layla_ref.oracle.operations import REPEATABLE
from layla_ref.oracle.protocol.client import Client, RefusalError
from layla_ref.oracle.protocol.process import BrokenPortError

NUMBERS = [
    -1,
    0,
    1,
    2,
    3,
    0.5,
    1e-320,
    1e300,
    2**53 + 1,
    2**63,
    10**400,
    float("inf"),
    float("nan"),
]
PACKED = st.fixed_dictionaries(
    {
        "dtype": st.sampled_from(["float64", "float32", "int64", "int8", "bool", "object", 1, []]),
        "shape": st.lists(st.sampled_from([0, 1, 2, 8, -1, 2**30, 0.5]), max_size=3),
        "base64": st.sampled_from(["", "AQ==", "AQI=", "AAAAAAAA+H8=", "é", 0]),
    }
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.sampled_from(NUMBERS) | st.text(max_size=2) | PACKED,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=2), inner, max_size=2)
        | st.fixed_dictionaries({"at": inner, "values": inner})
    ),
    max_leaves=4,
)
# The operations with the most fields get the most examples.
NAMES = st.sampled_from(list(REPEATABLE)) | st.sampled_from(["agent.step", "agent.start"])


def spoil(data, value, depth):
    """A copy of a valid message with one part replaced or removed."""
    if not (depth and value and isinstance(value, dict | list)):
        return data.draw(VALUES)
    value = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if depth == 1 and data.draw(st.booleans()):
        del value[key]
    else:
        value[key] = spoil(data, value[key], depth - 1)
    return value


def spoiled_line(data, *sides):
    name, side = data.draw(NAMES), data.draw(st.sampled_from(sides))
    case = data.draw(st.sampled_from(vectors.shipped_cases(name, 2)))
    message = {"id": 1, "op": name, "input": case.input, "output": case.output}
    message[side] = spoil(data, message.get(side), data.draw(st.integers(0, 8)))
    return json.dumps(message).encode()


def assert_is_answered_or_refused(line):
    response = json.loads(REFERENCE.exchange(line))
    # The server reports an exception that it did not expect by its repr.
    assert "output" in response or "Error(" not in response["error"]["message"]


@given(st.binary(max_size=40) | VALUES.map(lambda value: json.dumps(value).encode()))
def test_the_server_on_any_line(line):
    assert_is_answered_or_refused(line)


@given(st.data())
def test_the_server_on_a_spoiled_request(data):
    assert_is_answered_or_refused(spoiled_line(data, "input", "input", "op", "id", "compact"))


@given(st.data())
def test_the_client_on_a_spoiled_declaration(data):
    hello = json.loads(REFERENCE.exchange(b'{"id": 1, "op": "hello"}')) | {"error": None}
    line = json.dumps(spoil(data, hello, data.draw(st.integers(0, 3)))).encode()
    with suppress(BrokenPortError, RefusalError):
        assert set(Client(lambda _: line).greet().operations) <= REFERENCE.operations.keys()


@given(st.data())
def test_the_judge_on_a_spoiled_trace(data):
    header = b'{"format": "layla-trace", "version": 1, "spec_version": 2}\n'
    with TemporaryDirectory() as directory, suppress(InputError):
        path = Path(directory, "trace.jsonl")
        path.write_bytes(header + spoiled_line(data, "output", "input"))
        report = check_trace(path)
        assert ("PASSED" in as_text(report).splitlines()[-1]) == report.passed
        assert as_junit(report)
