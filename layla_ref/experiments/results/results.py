"""The results of one experiment."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from layla_ref.batch.team import ExploringKind
from layla_ref.experiments.config.description import Description
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.export import TableName, to_pandas
from layla_ref.experiments.results.facts import game_facts
from layla_ref.experiments.results.measures import Measures
from layla_ref.experiments.results.recorder import Record, final_rounds
from layla_ref.experiments.results.summary import summary_sheet, summary_text
from layla_ref.simulation import seat_holders

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Results(Measures):
    """What happened in every run of an experiment. Printing it gives the summary table."""

    @classmethod
    def of(cls, experiment: Experiment, description: Description, record: Record) -> Self:
        """The results of an experiment that has just been played."""
        facts, rounds = game_facts(experiment), experiment.rounds
        lines = facts.lines_over(rounds - final_rounds(rounds) + 1, rounds)
        return cls(description, lines, _with_schedules(record, experiment), facts)

    def to_pandas(self, table: TableName = "agents") -> "DataFrame":
        """The table "agents", "history", "actions" or "load", with the columns of its CSV file."""
        return to_pandas(self, table)

    def __str__(self) -> str:
        return summary_text([self])

    def __repr__(self) -> str:
        return f"<Results of {self.experiment.name!r}: {self.summary.society.payoff}>"

    def _repr_html_(self) -> str:
        return summary_sheet([self]).html()


def _with_schedules(record: Record, experiment: Experiment) -> Record:
    """Fill in the exploration of agents that follow a schedule, and do not report it in play."""
    exploring, counts = record.exploring.copy(), experiment.game.action_counts
    for kind, seat, rounds in seat_holders(experiment.kinds, experiment.changes):
        if isinstance(kind, ExploringKind) and (length := kind.exploration_rounds(counts, seat)):
            last = min(rounds.start + length - 1, rounds.stop - 1, experiment.rounds)
            exploring[record.exploring[:, seat] < rounds.start, seat] = last
    return replace(record, exploring=exploring)
