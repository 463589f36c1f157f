"""What is kept of a run: sums over windows of rounds, so that memory does not grow with them."""

from dataclasses import dataclass, fields
from typing import cast

import numpy as np

from layla_ref.agent import Layer, LaylaTeam
from layla_ref.arrays import Floats, Ints
from layla_ref.batch.state import Snapshot, flatten, unflatten
from layla_ref.batch.team import ExploringTeam
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.games.protocols import load_function, resource_count
from layla_ref.simulation import Round, SeatedTeam

MAX_COUNTED_ACTIONS = 256
"""In a game where a player has more actions than this, the record does not count them."""

_BLOCK_ROUNDS = 256
_BLOCK_STEPS = 100_000
_NO_LAYER = -1


@dataclass(frozen=True, slots=True)
class Record:
    """The record of some runs. Layers are in the order utility, strategy, social.

    Version 1 of the format lacks ``feasible`` and the counts of actions, which are then NaN.
    """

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
    feasible: Floats
    """The sizes of L, summed over each window's social decisions, ``(runs, windows, players)``."""
    action_counts: Floats
    """How often each action took effect, ``(runs, players, actions)``."""
    final_action_counts: Floats
    """Likewise, in the last third of the rounds."""
    exploring: Ints
    """The last round in which each agent was exploring, or 0 for none, ``(runs, players)``."""


def window_ends(rounds: int, windows: int) -> Ints:
    """The last round of each window. Their lengths differ by one at most."""
    return -(-np.arange(1, windows + 1) * rounds // windows)


def final_rounds(rounds: int) -> int:
    """The length of the last third, rounded up."""
    return -(-rounds // 3)


def _counted_actions(experiment: Experiment) -> int:
    most = max(experiment.game.action_counts)
    return most if most <= MAX_COUNTED_ACTIONS else 0


def record_rows(experiment: Experiment) -> int:
    """The size of the record, in rows of history. Four counted actions take the room of a row."""
    rows = max(experiment.windows, _counted_actions(experiment) // 4)
    return len(experiment.seed_list) * len(experiment.game.action_counts) * rows


def empty_record(experiment: Experiment, runs: int) -> Record:
    """The record before the first round."""
    game, layers = experiment.game, len(Layer)
    players = len(game.action_counts)
    shape = (runs, experiment.windows, players)
    return Record(
        payoff=np.zeros(shape),
        final_payoff=np.zeros((runs, players)),
        action=np.zeros(shape, np.int64),
        load=np.zeros((runs, experiment.windows, resource_count(game)), np.int64),
        utility_error=np.full(shape, np.nan),
        strategy_error=np.full(shape, np.nan),
        decisions=np.zeros((*shape, layers), np.int64),
        first_decision=np.zeros((runs, players, layers), np.int64),
        feasible=np.zeros(shape),
        action_counts=np.zeros((runs, players, _counted_actions(experiment))),
        final_action_counts=np.zeros((runs, players, _counted_actions(experiment))),
        exploring=np.zeros((runs, players), np.int64),
    )


def read_record(arrays: Snapshot, prefix: str = "") -> Record:
    """The record whose arrays are stored under ``prefix``, in any version of the format."""
    names = [each.name for each in fields(Record)]
    found = {name: arrays[prefix + name] for name in names if prefix + name in arrays}
    if "feasible" not in found:
        decisions, first = cast("tuple[Ints, Ints]", (found["decisions"], found["first_decision"]))
        # A LAYLA agent explored until a higher layer first decided.
        played, higher = decisions.sum(axis=(1, 3)), first[..., Layer.STRATEGY :]
        found["exploring"] = np.where(higher > 0, higher - 1, played[..., None]).min(axis=-1)
        found["feasible"] = np.where(decisions[..., Layer.SOCIAL] > 0, np.nan, 0)
        found["action_counts"] = found["final_action_counts"] = np.full((*played.shape, 1), np.nan)
    return Record(*(found[name] for name in names))  # type: ignore[arg-type]


class Recorder:
    """Keeps the record of the runs of one simulation.

    A round is only copied into a block. Counting a whole block takes as few calls as one round.
    """

    def __init__(self, experiment: Experiment, runs: int) -> None:
        self._record = empty_record(experiment, runs)
        self._rounds, self._windows = experiment.rounds, experiment.windows
        self._unscored = self._rounds - final_rounds(self._rounds)
        self._loads = load_function(experiment.game)
        seats = self._record.exploring
        shape = (min(_BLOCK_ROUNDS, -(-_BLOCK_STEPS // seats.size)), *seats.shape)
        self._joint, self._sizes = np.zeros((2, *shape), np.int64)
        self._layer = np.full(shape, _NO_LAYER)
        self._exploring = np.zeros(shape, np.bool_)
        self._filled = self._number = 0

    @property
    def state(self) -> Record:
        """The record of all rounds so far."""
        self._count_block()
        return self._record

    def snapshot(self) -> Snapshot:
        """The arrays of the record by name."""
        return flatten(self.state)

    def restore(self, snapshot: Snapshot) -> None:
        """Carry on from a snapshot of any version."""
        stored = flatten(read_record(snapshot))
        for name in ("action_counts", "final_action_counts"):
            stored[name] = np.broadcast_to(stored[name], self._record.action_counts.shape)
        self._record = unflatten(self.state, stored)

    def add(self, played: Round, teams: list[SeatedTeam]) -> None:
        """Take in the round that the teams have just played."""
        record, number, row = self._record, int(played.number), self._filled
        window = (number - 1) * self._windows // self._rounds
        closes = number * self._windows // self._rounds > window
        # Payoffs are added one by one, so that no sum depends on where a block ends.
        record.payoff[:, window] += played.payoffs
        if number > self._unscored:
            np.add(record.final_payoff, played.payoffs, out=record.final_payoff)
        if closes:
            record.action[:, window] = played.joint
        self._joint[row] = played.joint
        for seated in teams:
            team, run, seat = seated.team, seated.run, seated.seat
            if issubclass(type(team), ExploringTeam):  # isinstance is slow for a protocol
                self._exploring[row, run, seat] = cast("ExploringTeam", team).exploring()
            if isinstance(team, LaylaTeam):
                if (trace := team.trace) is None:  # its first round is exploration
                    self._layer[row, run, seat] = Layer.UTILITY
                    continue
                self._layer[row, run, seat] = trace.layer
                self._sizes[row, run, seat] = trace.proposal.feasible.sum(axis=-1)
                if closes:
                    record.utility_error[run, window, seat] = trace.utility_error
                    record.strategy_error[run, window, seat] = trace.strategy_error
        self._filled, self._number = row + 1, number
        if self._filled == len(self._joint):
            self._count_block()

    def _count_block(self) -> None:
        record, filled = self._record, self._filled
        if not filled:
            return
        numbers = np.arange(self._number - filled, self._number) + 1
        windows, starts = np.unique((numbers - 1) * self._windows // self._rounds, True)

        def by_window(values: Ints) -> Ints:
            return np.add.reduceat(values, starts).swapaxes(0, 1)

        joint, layer = self._joint[:filled], self._layer[:filled]
        if record.load.size:
            record.load[:, windows] += by_window(self._loads(joint))
        _count_actions(record.action_counts, joint)
        _count_actions(record.final_action_counts, joint[numbers > self._unscored])
        if self._exploring.any():
            last = (self._exploring[:filled] * numbers[:, None, None]).max(axis=0)
            np.maximum(record.exploring, last, out=record.exploring)
        if layer.max() > _NO_LAYER:
            record.feasible[:, windows] += by_window(self._sizes[:filled] * (layer == Layer.SOCIAL))
            for each in Layer:
                decided, first = layer == each, record.first_decision[..., each]
                record.decisions[..., each][:, windows] += by_window(decided.astype(np.int64))
                new = (first == 0) & decided.any(axis=0)
                first[new] = numbers[decided.argmax(axis=0)][new]
        self._layer.fill(_NO_LAYER)
        self._exploring.fill(False)
        self._filled = 0


def _count_actions(counts: Floats, joint: Ints) -> None:
    if counts.size:
        first_cells = np.arange(0, counts.size, counts.shape[-1]).reshape(counts.shape[:-1])
        counts += np.bincount((first_cells + joint).ravel(), None, counts.size).reshape(
            counts.shape
        )
