"""The results of one experiment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from layla_ref.agent import Layer
from layla_ref.arrays import Floats, Ints
from layla_ref.experiments.config.description import Description
from layla_ref.experiments.running.recorder import Record, final_rounds, window_ends
from layla_ref.experiments.results.statistics import Estimate, estimate, fairness
from layla_ref.games.lines import ReferenceLines, cooperation_score


@dataclass(frozen=True)
class Group:
    """How the agents of some seats did in the last third of the rounds."""

    kind: str
    seats: tuple[int, ...]
    payoff: Estimate
    """The mean per agent and round."""
    score: Estimate | None
    """The cooperation score, if the game has one."""


@dataclass(frozen=True)
class Summary:
    """The figures of an experiment. Means and intervals are over seeds."""

    society: Group
    groups: tuple[Group, ...]
    """One for each stretch of seats with like agents."""
    fairness: Estimate | None
    """Jain's index of the final payoffs, unless one is negative."""
    worst_off: Estimate
    """The final payoff of each run's poorest agent."""
    decisions: dict[str, float] | None
    """Each layer's share of the LAYLA agents' decisions, over all rounds."""


@dataclass(frozen=True, eq=False)
class Results:
    """What happened in every run of an experiment. Printing it gives the summary table."""

    experiment: Description = field(repr=False)
    lines: ReferenceLines
    record: Record = field(repr=False)

    @property
    def seeds(self) -> list[int]:
        """The seed of each run."""
        return self.experiment.seeds

    @property
    def window_ends(self) -> Ints:
        """The last round of each window."""
        return window_ends(self.experiment.rounds, self.experiment.history)

    @property
    def window_lengths(self) -> Ints:
        """The rounds in each window."""
        return np.diff(self.window_ends, prepend=0)

    @property
    def final_payoffs(self) -> Floats:
        """Each agent's mean payoff over the last third of the rounds, ``(runs, players)``."""
        return self.record.final_payoff / final_rounds(self.experiment.rounds)

    @property
    def payoffs(self) -> Floats:
        """The mean payoff in each window, ``(runs, windows, players)``."""
        return self.record.payoff / self.window_lengths[:, None]

    @property
    def cumulative_payoffs(self) -> Floats:
        """The total payoff up to the end of each window, ``(runs, windows, players)``."""
        return self.record.payoff.cumsum(axis=1)

    @property
    def loads(self) -> Floats:
        """The mean number of accessors in each window, ``(runs, windows, resources)``."""
        return self.record.load / self.window_lengths[:, None]

    @property
    def explored_late(self) -> bool:
        """Whether some LAYLA agent was still exploring when the last third began."""
        rounds, first = self.experiment.rounds, self.record.first_decision
        higher = first[..., Layer.STRATEGY :]
        in_time = ((higher > 0) & (higher <= rounds - final_rounds(rounds) + 1)).any(axis=-1)
        return bool((first.any(axis=-1) & ~in_time).any())

    def scores(self, payoffs: Floats) -> Floats | None:
        """Payoffs as cooperation scores, if the game has them."""
        return cooperation_score(payoffs, self.lines)

    def group(self, seats: Sequence[int], kind: str = "all") -> Group:
        """The figures of any seats."""
        payoffs = self.final_payoffs[:, list(seats)].mean(axis=-1)
        scores = self.scores(payoffs)
        return Group(
            kind, tuple(seats), estimate(payoffs), None if scores is None else estimate(scores)
        )

    @cached_property
    def summary(self) -> Summary:
        """The figures of the society and of each kind in it."""
        final, counts = self.final_payoffs, self.record.decisions.sum(axis=(0, 1, 2))
        indices = fairness(final)
        shares = {
            layer.name.lower(): float(counts[layer] / max(counts.sum(), 1)) for layer in Layer
        }
        return Summary(
            society=self.group(range(final.shape[-1])),
            groups=tuple(self.group(seats, kind) for kind, seats in self.experiment.groups),
            fairness=None if np.isnan(indices).any() else estimate(indices),
            worst_off=estimate(final.min(axis=-1)),
            decisions=shares if counts.any() else None,
        )

    def __str__(self) -> str:
        from layla_ref.experiments.results.summary import summary_text  # it imports this module

        return summary_text([self])
