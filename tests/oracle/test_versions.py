"""A port of version 1 meets nothing of version 2, and what release 1.0 stored still opens."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.oracle import REFERENCE, Options, Port, Report, as_text, check, replay, vectors
from layla_ref.oracle.checks import lockstep, runs, statistics
from layla_ref.oracle.operations import OPERATIONS
from layla_ref.oracle.protocol.messages import plain
from layla_ref.oracle.versions import ADDED_SETTINGS
from layla_ref.settings import VERSION_1
from tests.oracle import invariants

SAMPLES = Path(__file__).with_name("samples")
pytestmark = pytest.mark.clause("PROTO-2")

FIELDS_OF_RELEASE_1 = json.loads((SAMPLES / "fields-v1.json").read_bytes())
"""For each operation, every name that can occur in its input, from the schemas of release 1.0."""


def names_in(value):
    return {name for each in invariants.objects(value) for name in each}


@pytest.mark.usefixtures("modest_sizes")
def test_a_port_of_version_1_is_sent_only_what_release_1_sent(monkeypatch):
    asked = set()

    def exchange(port, request):
        message = json.loads(request)
        name, given = message["op"], message["input"]
        if name != "hello":
            asked.add(name)
            assert message.keys() == {"id", "op", "input"}
            assert names_in(given) <= set(FIELDS_OF_RELEASE_1[name])
            assert b'"relative"' not in request
            if "settings" in given:
                assert given["settings"].keys() == VERSION_1.keys() - ADDED_SETTINGS
        return answer(port, request)

    short = {name: replace(each, rounds=2) for name, each in lockstep.LOCKSTEP.items()}
    monkeypatch.setattr(lockstep, "LOCKSTEP", short)
    answer = Port.exchange
    monkeypatch.setattr(Port, "exchange", exchange)
    port = Port(
        {name: REFERENCE.operations[name] for name in OPERATIONS if name != "simulation.play"}
    )
    report = check(port, Options(levels=[1, 2, 3]))
    assert (report.passed, report.spec_version) == (True, 1)
    assert asked == FIELDS_OF_RELEASE_1.keys() - {"simulation.run"}


def test_nor_are_its_runs_given_a_newer_setting():
    sent = [each.settings_for(1) for each in runs.WHOLE_RUNS.values()]
    sent += [statistics.request(x, np.arange(1))["settings"] for x in statistics.SOCIETIES]
    assert all(each.keys() == VERSION_1.keys() - ADDED_SETTINGS for each in sent)
    assert all(each["gain_reading"] != "relative" for each in sent)


@pytest.mark.clause("PROTO-3")
def test_an_omitted_setting_has_its_version_1_value():
    given = {"action_counts": [2, 3], "seat": 0, "settings": {}, "neighbourhood_draws": [0, 0]}
    state = plain(REFERENCE.operations["agent.start"](**given, network_draws=[[0] * 4] * 16))[
        "state"
    ]
    assert state["utility"]["network"]["weights"]["output"] == [[0] * 16]
    assert state["links"][0]["beliefs"]["s1"][0][0] == [1 / 6] * 6
    assert "foresight" not in names_in(state)


@pytest.mark.clause("PROTO-4")
@pytest.mark.parametrize(("version", "passes"), [(1, True), (2, False)])
def test_only_version_1_may_refuse_counters_above_its_limit(version, passes):
    def count(counts, action):
        if max(counts) > 10**9:
            raise InputError("too many")
        return REFERENCE.operations["profile.count"](counts=counts, action=action)

    report = check(Port({"profile.count": count}, spec_version=version))
    assert report.passed == passes
    assert ("refused counters above 10^9" in as_text(report)) == passes


def test_vectors_of_version_2_are_not_replayed_to_version_1():
    path = vectors.HOME / vectors.file_name("soccer.update", 2)
    assert replay(path, REFERENCE).passed
    with pytest.raises(InputError, match="is for version 2, and the port follows 1"):
        replay(path, Port(REFERENCE.operations))


def test_a_report_of_release_1_opens():
    stored = json.loads((SAMPLES / "report-v1.json").read_bytes())
    report = Report.model_validate(stored)
    assert report.model_dump(exclude_unset=True) == stored
    assert "FAILED, first at POM-4" in as_text(report)


def test_a_vector_that_release_1_shipped_and_this_one_does_not_still_passes():
    assert replay(SAMPLES / "soccer.update-v1.json", REFERENCE).passed
