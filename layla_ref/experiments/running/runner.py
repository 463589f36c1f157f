"""Runs experiments."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running.directory import claim
from layla_ref.experiments.running.plan import Options, Plan
from layla_ref.experiments.running.trained import TrainedAgents

__all__ = ["Options", "run", "run_sweep", "train"]


def run(
    experiment: Experiment, out: str | PathLike[str] | None = None, **options: Unpack[Options]
) -> Results:
    """Play an experiment.

    Args:
        experiment: What to play.
        out: A directory to write the results to. Calling again carries on an interrupted run, or
            reads a complete one. A directory with other results is refused.
        options: How to run; see :class:`Options`.
    """
    return run_sweep([experiment], out, **options)[0]


def run_sweep(
    experiments: Sequence[Experiment],
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> list[Results]:
    """Like :func:`run`, for any experiments, which share batches, workers and the directory."""
    plan = Plan(experiments, options)
    if out is None:
        with TemporaryDirectory() as scratch:
            return plan.play(Path(scratch), keep=False).results
    with claim(Path(out), plan) as directory:
        return directory.finish()


def train(
    experiment: Experiment, out: str | PathLike[str] | None = None, **options: Unpack[Options]
) -> TrainedAgents:
    """Like :func:`run`, but give the agents as the last round left them.

    With ``out``, they are also saved there, beside the results.
    """
    plan = Plan([experiment], options, keep_agents=True)
    if out is None:
        with TemporaryDirectory() as scratch:
            return plan.play(Path(scratch), keep=False).agents[0]
    with claim(Path(out), plan) as directory:
        directory.finish()
        return directory.trained_agents()
