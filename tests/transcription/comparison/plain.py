"""The package's batched records as the transcription's plain data, and how the two are compared."""

from dataclasses import fields, is_dataclass

import numpy as np

from layla_ref.arrays import Entry, Grid
from layla_ref.social.pom import Pom

TOLERANCE = 1e-9


def plain(record, index=()):
    """One member of a batch, as dicts and lists."""
    if isinstance(record, Pom):
        return plain(record.p, index)
    if isinstance(record, Grid):
        return plain(record.values, index)
    if is_dataclass(record):
        return {field.name: plain(getattr(record, field.name), index) for field in fields(record)}
    return np.asarray(record)[index].tolist()


def members(mask):
    return np.flatnonzero(mask).tolist()


def mask_of(indices, size):
    return np.isin(np.arange(size), indices)


def entry(pair):
    return Entry(np.array(pair[0]), np.array(pair[1]))


def plain_network(network, index=()):
    return {**plain(network.weights, index), "squares": plain(network.squares, index)}


def plain_utility(estimate, member):
    samples = plain(estimate.samples, member)
    samples["codes"], samples["payoffs"] = samples.pop("bits"), samples.pop("payoff")
    return {"network": plain_network(estimate.network, member), "samples": samples}


def plain_strategy(populations, member):
    return [plain(populations, (member, l)) for l in range(populations.used.shape[1])]


def plain_state(team, member):
    return {
        "control": plain(team.control.state, member),
        "utility": plain_utility(team.utility.state, member),
        "strategy": plain_strategy(team.strategy.state, member),
        "social": [
            {"peer": int(links.peer[link]), **plain(beliefs, link)}
            for links, beliefs in zip(team.social.groups, team.social.state, strict=True)
            for link in members(links.owner == member)
        ],
    }


def plain_appraisal(appraisal, link):
    values = plain(appraisal, link)
    above, shape = values.pop("above"), np.shape(values["gains"])
    return values | {
        "c1": above["s1"],
        "c2": above["s2"],
        "c3": above["s3"],
        "prediction": np.broadcast_to(values["prediction"], shape).tolist(),
        "feasible": members(values["feasible"]),
    }


def plain_trace(trace, member):
    links = [
        {
            "peer": int(group.links.peer[link]),
            "profile_margin": float(group.profile_margin[link]),
            "profiled": bool(group.profiled[link]),
            "consulted": bool(group.consulted[link]),
            "appraisal": plain_appraisal(group.appraisal, link) if group.consulted[link] else None,
        }
        for group in trace.proposal.groups
        for link in members(group.links.owner == member)
    ]
    names = ("expected", "replies", "values", "layer", "action")
    return {name: plain(getattr(trace, name), member) for name in names} | {
        "links": links,
        "feasible": members(trace.proposal.feasible[member]),
        "scores": plain(trace.proposal.scores, member),
    }


def assert_same(package, transcription, tolerance=lambda path: TOLERANCE, path=""):
    """Integers and shapes must be equal, and reals within the tolerance for their path."""
    if isinstance(package, dict):
        assert package.keys() == transcription.keys(), path
        for name, branch in package.items():
            assert_same(branch, transcription[name], tolerance, f"{path}.{name}")
    elif isinstance(package, list) and package and isinstance(package[0], dict):
        for place, pair in enumerate(zip(package, transcription, strict=True)):
            assert_same(*pair, tolerance, f"{path}[{place}]")
    elif not (isinstance(package, list | None) and package == transcription):
        one, other = np.asarray(package), np.asarray(transcription)
        assert one.shape == other.shape, f"{path}: {package} against {transcription}"
        same = one == other
        if one.dtype.kind == "f" and not same.all():
            same |= np.abs(one - other) <= tolerance(path)
        assert same.all(), f"{path}: {package} against {transcription}"
