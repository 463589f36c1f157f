from dataclasses import replace

import pytest

from layla_ref.oracle.checks import cases, runs


@pytest.fixture
def modest_sizes(monkeypatch):
    """The transcription is plain Python, and would take many minutes over the real sizes."""
    monkeypatch.setattr(cases, "SMALL_CASES", 4)
    monkeypatch.setattr(cases, "_CHOICE_REPEATS", 2)
    monkeypatch.setattr(cases, "LENGTHS", (9,))
    monkeypatch.setattr(cases, "COUNTS", (2**31 - 1,))
    monkeypatch.setattr(cases, "REAL_SIZES", {})
    short = {
        name: replace(scenario, rounds=100)
        for name, scenario in runs.WHOLE_RUNS.items()
        if name in ("paper-table", "slides-table")
    }
    monkeypatch.setattr(runs, "WHOLE_RUNS", short)
