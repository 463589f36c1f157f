"""Packed arrays and patches."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from layla_ref.errors import InputError
from layla_ref.oracle import REFERENCE, Options, Port, check
from layla_ref.oracle.checks import lockstep
from layla_ref.oracle.protocol.compact import apply_patches
from layla_ref.oracle.protocol.messages import decode, encode

pytestmark = pytest.mark.clause("PROTO-6")


@given(
    arrays.arrays(
        st.sampled_from(["float64", "float32", "int64", "int32", "int8", "bool"]),
        arrays.array_shapes(min_dims=0, min_side=4, max_side=9),
    )
)
def test_an_array_comes_back_as_it_was_sent(array):
    returned = decode(encode({"it": [{"array": array.T}]}, compact=True))["it"][0]["array"]
    assert np.array_equal(returned, array.T, equal_nan=True)
    assert isinstance(returned, np.ndarray) == (array.size >= 64)


def test_the_specification_s_example():
    line = b'{"it": {"dtype": "int8", "shape": [2, 3], "base64": "AQD/AAAB"}}'
    assert decode(line)["it"].tolist() == [[1, 0, -1], [0, 0, 1]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"dtype": "object"}, "dtype must be one of"),
        ({"shape": [-1]}, "shape must be a list of lengths"),
        ({"shape": [2, 4]}, "it holds 6 numbers"),
        ({"base64": "AQD/AAA!"}, "is no int8 of shape"),
    ],
)
def test_a_packed_array_that_makes_no_sense_is_refused(change, cause):
    packed = {"dtype": "int8", "shape": [2, 3], "base64": "AQD/AAAB"} | change
    with pytest.raises(InputError, match=cause):
        decode(json.dumps({"it": packed}).encode())


@pytest.mark.parametrize("compact", [False, True])
def test_arrays_are_packed_only_for_a_port_that_declares_it(compact):
    types = set()

    def shares(replies):
        types.add(type(replies))
        return REFERENCE.operations["values.shares"](replies=replies)

    assert check(Port({"values.shares": shares}, compact=compact)).passed
    assert types == ({list, np.ndarray} if compact else {list})


def test_the_reference_packs_its_answer_only_on_request():
    request = {"op": "values.shares", "input": {"replies": [1] * 64}}
    plain, packed = (
        json.loads(REFERENCE.exchange(encode(request | x))) for x in ({}, {"compact": True})
    )
    assert plain["output"]["values"] == [1 / 64] * 64
    assert packed["output"]["values"]["shape"] == [64]


def as_patches(new, old):
    if isinstance(new, dict):
        return {name: as_patches(item, old[name]) for name, item in new.items()}
    if isinstance(new, list):
        return [as_patches(*both) for both in zip(new, old, strict=True)]
    at = np.flatnonzero(new != old)
    return {"at": at, "values": new.ravel()[at]} if new.ndim else new


@pytest.mark.parametrize("forgets", [False, True])
def test_a_step_may_give_only_what_changed(forgets, monkeypatch):
    def step(**given):
        output = REFERENCE.operations["agent.step"](**given)
        output["state"] = as_patches(output["state"], given["state"])
        if forgets:
            output["state"]["links"][0]["beliefs"]["own_counts"] = {"at": [], "values": []}
        return output

    monkeypatch.setattr(lockstep, "LOCKSTEP", {"one": lockstep.LOCKSTEP["slides-uniform"]})
    port = Port({"agent.step": step})
    failure = check(port, Options(levels=[3], fail_fast=True)).first_failure
    assert (failure and failure.clause) == ("S2-1" if forgets else None)


@pytest.mark.parametrize(
    ("at", "values"),
    [([2], [1]), ([-1], [1]), ([0.5], [1]), ([0], [1, 2]), ([0], [True]), ("0", 1)],
)
def test_a_patch_that_does_not_fit_is_refused(at, values):
    with pytest.raises(InputError, match=r"state\.counts is a patch that does not fit"):
        apply_patches({"counts": {"at": at, "values": values}}, {"counts": [0, 0]}, "state")
