"""The invariants that the specification promises, and on which a port may therefore rely."""

import numpy as np


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, dict) or (
                isinstance(item, list) and isinstance(item[:1] and item[0], dict)
            ):
                yield from objects(item)


def broken(given):
    """The clauses whose invariants an input breaks."""
    settings = given.get("settings", {})
    rate = given.get("learning_rate", settings.get("learning_rate"))
    for each in objects(given):
        if (
            "s3" in each
            and settings.get("carry") == "full"
            and not np.array_equal(each["s1"], each["s3"])
        ):
            yield "PROFILED-2"
        if "s0" in each:
            if any(
                np.abs(np.sum(each[pom], axis=-1) - 1).max() > 1e-5 for pom in ("s1", "s2", "s3")
            ):
                yield "POM-4"
            if (
                not np.sum(each["own_counts"])
                == np.sum(each["peer_counts"])
                == each["s0"]["contexts"]
            ):
                yield "S2-1"
        if "hits" in each:
            bits = np.shape(each["genes"])[-1] // 2
            if (np.array(each["hits"]) > bits * np.array(each["trials"])).any():
                yield "RULE-3"
        if "low" in each:
            filled, empty = np.split(np.array(each["payoff"]), [each["rounds"]])
            if empty.any():
                yield "SAMPLE-1"
            if ((filled < each["low"]) | (filled > each["high"])).any():
                yield "SAMPLE-3"
        if "samples" in each and "network" in each and rate is not None:
            largest = max(np.abs(x).max() for x in each["network"]["weights"].values())
            if largest > 0.25 + rate * each["samples"]["rounds"] + 1e-6:
                yield "NET-4"
