import io
import json

import numpy as np
import pytest

from layla_ref.oracle import REFERENCE, Options, Port, check
from layla_ref.oracle.protocol import messages
from layla_ref.oracle.protocol.client import Client
from tests.oracle import streams

EMPTY = np.full((2, 2, 4), 0.25).tolist()
ADD = {"p": EMPTY, "higher": [0, 1], "lower": [1, 0], "delta": 0.3}
GAINS = {"id": 2, "op": "gains.exact", "input": {"payoffs": [[3, 0], [5, 1]], "optimism": 0.5}}


def served(*lines):
    responses = io.BytesIO()
    REFERENCE.serve(io.BytesIO(b"\n".join(lines)), responses)
    return [json.loads(line) for line in responses.getvalue().splitlines()]


def request(op="pom.add", **changes):
    return json.dumps({"id": 1, "op": op, "input": ADD | changes}).encode()


@pytest.mark.clause("PROTO-1")
def test_requests_need_no_handshake_and_may_come_from_any_editor():
    added, gains = served(b"\xef\xbb\xbf" + request() + b"\r", b"", json.dumps(GAINS).encode())
    assert added["id"] == 1
    assert added["output"]["p"][0][1] == pytest.approx([0.325, 0.275, 0.225, 0.175])
    assert gains == {"id": 2, "output": {"gain": [[1, 0], [1, 0]]}}


def sized(op, **given):
    return json.dumps({"op": op, "input": given}).encode()


START = {"action_counts": [2, 2], "seat": 0, "neighbourhood_draws": [0, 0]}
BAD_REQUESTS = {
    "not JSON": b"{",
    "not a JSON object": b"[1]",
    "recursion limit": b"[" * 100_000,
    "line is not JSON": b'"\xff"',
    "op is 'pom.sub'": request("pom.sub"),
    "op is None": b'{"id": NaN}',
    "input must be an object": b'{"op": "pom.add", "input": 3}',
    "p is missing": sized("pom.add"),
    "unknown field 'ranks'": request(ranks=3),
    "delta is nan": request(delta=float("nan")),
    "delta is 1.5": request(delta=1.5),
    "delta must be probability": request(delta=True),
    "too large": request(delta=10**400),
    "higher[1] is 2, not among the integers from 0 to 1": request(higher=[0, 2]),
    "higher[0] is -1": request(higher=[-1, 0]),
    "higher[0] is 0.5": request(higher=[0.5, 0]),
    "lower has 3 along": request(lower=[0, 0, 0]),
    "p must be probability[rows][columns][ranks]": request(p=[[[1, 0]], [[1]]]),
    "must sum to 1": request(p=np.ones((2, 2, 2)).tolist()),
    "32 axes": sized("gains.exact", payoffs=json.loads("[" * 99 + "]" * 99), optimism=1),
    "must not be empty": sized("gains.exact", payoffs=[[[]]], optimism=1),
    "over the limit of 2,097,152": sized("beliefs.new", own=1000, peer=1000, ranks=None),
    "memory should be greater": sized("agent.started", settings={"memory": 0}, ready=True),
    "unknown field 'rank'": sized("agent.started", settings={"rank": 2}, ready=True),
    "agent would be over": sized(
        "agent.start", **START, settings={"ranks": 10**9}, network_draws=[[0, 0, 0]] * 16
    ),
}


@pytest.mark.clause("PROTO-1", "PROTO-3", "PROTO-4")
@pytest.mark.parametrize("cause", BAD_REQUESTS)
def test_a_bad_request_gets_an_error_and_the_next_an_answer(cause):
    refusal, answer = served(BAD_REQUESTS[cause], json.dumps(GAINS).encode())
    assert cause in refusal["error"]["message"]
    assert "output" in answer


@pytest.mark.clause("PROTO-3", "DRAW-1")
def test_a_seed_above_2_to_the_53_is_read_exactly():
    stream = {"seat": 1, "purpose": 0, "count": 2, "start": 0}
    exact, rounded = served(
        *(sized("draws.stream", seed=x, **stream) for x in (2**53 + 1, 2.0**53))
    )
    assert exact["output"]["draws"] == streams.stream(2**53 + 1, 1, 0, 2)
    assert "not among the integers" in rounded["error"]["message"]


@pytest.mark.clause("DRAW-1")
def test_the_example_of_the_seeding():
    assert streams.seed_words(7, 1, 0)[0] == 0x04873BAB
    assert streams.stream(7, 1, 0, 2) == [0.5898074907472937, 0.5065164278777952]


@pytest.mark.clause("PROTO-4")
def test_a_line_over_the_limit_gets_one_error(monkeypatch):
    monkeypatch.setattr(messages, "MAX_LINE", 100)
    refusal, answer = served(b"x" * 1000, json.dumps(GAINS).encode())
    assert "over the limit of 100 bytes" in refusal["error"]["message"]
    assert "output" in answer


@pytest.mark.clause("PROTO-3", "PROTO-5")
@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ({"p": np.full((2, 2, 4), np.nan)}, "p[0][0][0] is nan"),
        ({"p": np.full((2, 2, 3), 1 / 3)}, "p has 3 along the axis 'ranks', where 4 is due"),
        ({"p": "text"}, "p must be probability"),
        ({}, "p is missing"),
        (None, "must be an object"),
    ],
)
def test_a_malformed_output_fails_its_operation_alone(output, cause):
    right = REFERENCE.operations["profile.count"]
    report = check(Port({"pom.add": lambda **_: output, "profile.count": right}))
    assert cause in report.first_failure.message
    assert [each.name for each in report.checks if each.failure] == ["pom.add"]
    assert len(report.checks) == 3


@pytest.mark.clause("PROTO-2")
def test_a_port_without_hello_supports_what_it_answers():
    port = Port({"pom.add": REFERENCE.operations["pom.add"]})
    client = Client(lambda line: port.exchange(line.replace(b'"hello"', b'"unknown"')))
    assert client.greet().operations == ("pom.add",)


@pytest.mark.clause("PROTO-2")
@pytest.mark.parametrize(
    ("port", "cause"),
    [(Port({"pom.ad": dict}), "unknown operation 'pom.ad'"), (Port({}, profile="half"), "profile")],
)
def test_a_declaration_that_makes_no_sense_fails(port, cause):
    assert cause in check(port, Options(levels=[1])).first_failure.message
