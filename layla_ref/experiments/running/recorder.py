"""What is kept of a run: sums over windows of rounds, so that memory does not grow with them."""

from dataclasses import dataclass

import numpy as np

from layla_ref.agent import Layer, LaylaTeam
from layla_ref.arrays import Floats, Ints
from layla_ref.batch.state import StateOwner
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.games.load import LoadGame, accessed
from layla_ref.simulation import Round, SeatedTeam


@dataclass(frozen=True, slots=True)
class Record:
    """The record of some runs. Layers are in the order utility, strategy, social."""

    payoff: Floats
    """The sum over each window, ``(runs, windows, players)``."""
    final_payoff: Floats
    """The sum over the last third of the rounds, ``(runs, players)``."""
    action: Ints
    """In the last round of each window, ``(runs, windows, players)``."""
    load: Ints
    """The accesses in each window, ``(runs, windows, resources)``. Other games have none."""
    utility_error: Floats
    """At the end of each window, ``(runs, windows, players)``; NaN for an agent without layers."""
    strategy_error: Floats
    """Likewise."""
    decisions: Ints
    """How many each layer made in each window, ``(runs, windows, players, layers)``."""
    first_decision: Ints
    """The round of each layer's first, or 0 for none, ``(runs, players, layers)``."""


def window_ends(rounds: int, windows: int) -> Ints:
    """The last round of each window. Their lengths differ by one at most."""
    return -(-np.arange(1, windows + 1) * rounds // windows)


def final_rounds(rounds: int) -> int:
    """The length of the last third, rounded up."""
    return -(-rounds // 3)


def empty_record(experiment: Experiment, runs: int) -> Record:
    """The record before the first round."""
    game, layers = experiment.game, len(Layer)
    players = len(game.action_counts)
    resources = game.resources if isinstance(game, LoadGame) else 0
    shape = (runs, experiment.windows, players)
    return Record(
        payoff=np.zeros(shape),
        final_payoff=np.zeros((runs, players)),
        action=np.zeros(shape, np.int64),
        load=np.zeros((runs, experiment.windows, resources), np.int64),
        utility_error=np.full(shape, np.nan),
        strategy_error=np.full(shape, np.nan),
        decisions=np.zeros((*shape, layers), np.int64),
        first_decision=np.zeros((runs, players, layers), np.int64),
    )


class Recorder(StateOwner[Record]):
    """Keeps the record of the runs of one simulation."""

    def __init__(self, experiment: Experiment, runs: int) -> None:
        self.state = empty_record(experiment, runs)
        self._rounds, self._windows = experiment.rounds, experiment.windows

    def add(self, played: Round, teams: list[SeatedTeam]) -> None:
        """Take in the round that the teams have just played."""
        record, number = self.state, int(played.number)
        window = (number - 1) * self._windows // self._rounds
        closes = number * self._windows // self._rounds > window
        record.payoff[:, window] += played.payoffs
        if number > self._rounds - final_rounds(self._rounds):
            record.final_payoff[:] += played.payoffs
        if resources := record.load.shape[-1]:
            record.load[:, window] += accessed(played.joint, resources).sum(axis=-2)
        if closes:
            record.action[:, window] = played.joint
        for seated in teams:
            if isinstance(seated.team, LaylaTeam):
                self._add_layers(seated, seated.team, number, window, closes)

    def _add_layers(
        self, seated: SeatedTeam, team: LaylaTeam, number: int, window: int, closes: bool
    ) -> None:
        record, run, seat, trace = self.state, seated.run, seated.seat, team.trace
        # Round 1 is exploration, and leaves no trace.
        layer = np.full(len(run), Layer.UTILITY.value) if trace is None else trace.layer
        record.decisions[run, window, seat, layer] += 1
        new = record.first_decision[run, seat, layer] == 0
        if new.any():
            record.first_decision[run[new], seat[new], layer[new]] = number
        if closes and trace is not None:
            record.utility_error[run, window, seat] = trace.utility_error
            record.strategy_error[run, window, seat] = trace.strategy_error
