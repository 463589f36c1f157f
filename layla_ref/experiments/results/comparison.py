"""A paired comparison of two results."""

from collections.abc import Iterable
from dataclasses import dataclass

from layla_ref.errors import require
from layla_ref.experiments.results.measures import Measures
from layla_ref.experiments.results.statistics import Estimate, estimate
from layla_ref.formats.text import Sheet


@dataclass(frozen=True)
class Comparison:
    """How much more the agents earned per round in one experiment than in another."""

    payoff: Estimate
    """The difference in the last third of the rounds."""
    whole_payoff: Estimate
    """The difference over the whole run."""
    poorest: Estimate
    """The difference between the poorest agents, in the last third."""
    ahead: int
    """The number of seeds in which the first earned more in the last third."""
    behind: int
    """The number of seeds in which it earned less."""
    seeds: int

    def _sheet(self) -> Sheet:
        rows = [
            ["", "first less second"],
            ["last third", str(self.payoff)],
            ["whole run", str(self.whole_payoff)],
            ["poorest agent, last third", str(self.poorest)],
        ]
        heading = "Differences in mean payoff, seed by seed, with 95% intervals."
        tally = (
            f"The first is ahead in {self.ahead} of {self.seeds} seeds, behind in {self.behind}."
        )
        return Sheet([heading], rows, [tally])

    def __str__(self) -> str:
        return self._sheet().text()

    def _repr_html_(self) -> str:
        return self._sheet().html()


def compare(first: Measures, second: Measures, seats: Iterable[int] | None = None) -> Comparison:
    """Subtract the payoffs of ``second`` from those of ``first``, seed by seed.

    Both must have the same seeds, in any order. Only ``seats`` count, if they are given.
    """
    require(
        sorted(first.seeds) == sorted(second.seeds),
        "a paired comparison needs the same seeds in both results",
    )
    chosen = slice(None) if seats is None else list(second.group(first.group(seats).seats).seats)
    row_of = {seed: row for row, seed in enumerate(second.seeds)}
    rows = [row_of[seed] for seed in first.seeds]
    ours, theirs = first.final_payoffs[:, chosen], second.final_payoffs[rows][:, chosen]
    whole = first.whole_payoffs[:, chosen], second.whole_payoffs[rows][:, chosen]
    lead = ours.mean(axis=-1) - theirs.mean(axis=-1)
    return Comparison(
        payoff=estimate(lead),
        whole_payoff=estimate(whole[0].mean(axis=-1) - whole[1].mean(axis=-1)),
        poorest=estimate(ours.min(axis=-1) - theirs.min(axis=-1)),
        ahead=int((lead > 0).sum()),
        behind=int((lead < 0).sum()),
        seeds=len(rows),
    )
