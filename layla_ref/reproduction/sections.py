"""The content of the report. It says what was measured, and leaves conclusions to the rules."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from layla_ref import plots
from layla_ref.experiments.results.statistics import estimate
from layla_ref.reproduction import figure_1, kept_agents, measures, pictures
from layla_ref.reproduction.claims import MARGIN, PAPER, SLIDES
from layla_ref.reproduction.document import Block, Cell, Judgement, Number, Picture, Report, Table
from layla_ref.reproduction.evidence import Evidence
from layla_ref.reproduction.tabulate import by_game, cross_table, listing, number_column
from layla_ref.reproduction.verdicts import ENOUGH_SEEDS, judge

_SCORE = number_column(measures.score)
_POOREST = number_column(measures.poorest)
_BELOW = number_column(measures.below_greedy, ".0%")
_FEASIBLE = number_column(measures.feasible_size, ".1f")
_OUTCOME = {
    "Last third": _SCORE,
    "Whole run": number_column(measures.whole_score),
    "Poorest agent": _POOREST,
    "Below greedy": _BELOW,
    "Random play": number_column(measures.random_score),
}

_OPENING = [
    "A load game such as 5x4 has five players and four resources. Its cooperation score is 0 for "
    "the mean payoff of greedy play and 1 for that of fair play. In other games the score runs "
    "from the worst pure equilibrium to the best mean payoff. An agent is below greedy if it earns "
    "less than it would in greedy play, or in its worst equilibrium.",
    "Unless it says otherwise, a figure is a mean over the last third of the rounds and then over "
    "seeds. Brackets hold its 95% interval by Student's t distribution, unless both ends round to "
    "the same figure. Studies differ in their rounds and seeds, which the last section gives, so "
    "compare rows within one table.",
]
_QUICK = (
    f"This is a quick run. It has fewer than the {ENOUGH_SEEDS} seeds that a verdict needs, ends "
    "while the agents are still learning, and leaves out most experiments. Leave out --quick for "
    "the real thing."
)


def build_report(evidence: Evidence, quick: bool) -> Report:
    """The whole report, with a note in the place of each empty table."""
    sections = {
        "What the agents earn": _outcomes,
        "The claims": _claims,
        "Why it works": _causes,
        "What it assumes": _assumptions,
        "The open questions": _open_questions,
        "Other learners": _other_learners,
        "Figure 1": _figure_1,
        "What was played": _extent,
    }
    return Report(
        "Rovatsos and Lind (1999, 2000) reproduced",
        [_QUICK, *_OPENING] if quick else _OPENING,
        {heading: [*map(_or_note, blocks(evidence))] for heading, blocks in sections.items()},
    )


def _or_note(block: Block) -> Block:
    return f"Not played: {block.caption}" if isinstance(block, Table) and not block.rows else block


def _outcome_table(evidence: Evidence, study: str, caption: str) -> Table:
    return listing(study, caption, evidence.study(study), _OUTCOME)


def _score_table(evidence: Evidence, study: str, heading: str, caption: str) -> Table:
    columns = {"score": _SCORE, "poorest": _POOREST}
    return cross_table(study, caption, heading, evidence.study(study), columns)


def _outcomes(evidence: Evidence) -> Iterator[Block]:
    yield _outcome_table(evidence, "sizes", "LAYLA in the four presets.")
    if presets := evidence.study("sizes"):
        caption = "The score over time. A band holds the middle 80% of the seeds."
        yield Picture("sizes", caption, pictures.score_curves(presets))
    if results := presets.get("5x4"):
        named = results.experiment.model_copy(update={"name": "5 agents, 4 resources"})
        caption = "Figure 3 of the paper, from the preset load-5x4."
        yield Picture("figure-3", caption, plots.cumulative(replace(results, experiment=named)))
    yield _outcome_table(evidence, "games", "Other load games, and a longer run.")
    yield _outcome_table(evidence, "dilemmas", "Other games in which all can gain.")
    yield _outcome_table(evidence, "dialect", "The slides' dialect, with its own defaults.")


def _claims(evidence: Evidence) -> Iterator[Block]:
    yield (
        "A check passes if its whole interval clears the bar. It fails if none of the interval "
        f"does, or if an effect that is claimed must be smaller than {MARGIN}. Otherwise it is "
        'open. A claim "holds" if all its checks pass, "does not hold" if all fail, and "holds '
        'only if" some pass and others fail. Any other claim is undecided.'
    )
    yield (
        "The sources leave parts of the algorithm out, and the default reading of those parts was "
        "chosen because it reproduces the paper's result. So a verdict is about this "
        "reconstruction. The measures and bars are ours too, and the intervals are not corrected "
        "for the number of checks."
    )
    yield Judgement("paper", "The paper (1999).", [judge(each, evidence) for each in PAPER])
    yield Judgement("slides", "The slides (2000).", [judge(each, evidence) for each in SLIDES])


def _causes(evidence: Evidence) -> Iterator[Block]:
    caption = (
        'The score with one part replaced. "Moves only" is version 1 of the specification. '
        "s1 is an agent's model of what a peer likes, and only profiled peers are consulted."
    )
    yield _score_table(evidence, "controls", "Agents", caption)
    if games := by_game(evidence.study("controls")):
        yield Picture("controls", "The same scores, drawn.", pictures.final_scores(games))
    rows: list[list[Cell]] = [
        [name, *(Number(estimate(kept_agents.s1_correlation(point, by))) for by in (False, True))]
        for name, point in evidence.played("beliefs").items()
    ]
    caption = (
        "The correlation of s1 with the peer's true gains after the last round: over all pairs of "
        "actions, and over the agent's own actions, which is what the decision rule reads."
    )
    yield Table("beliefs", caption, ["Game", "Pairs of actions", "Own actions"], rows)
    yield cross_table(
        "compromise",
        "The compromise factor, and the size of the feasible set. An agent has 4 actions in 2x2, "
        "and 16 in 5x4.",
        "gamma",
        evidence.study("compromise"),
        {"score": _SCORE, "feasible": _FEASIBLE, "below greedy": _BELOW},
    )
    yield cross_table(
        "ablation",
        "Each default put back to its value in version 1 of the specification.",
        "Setting",
        evidence.study("ablation"),
        {"score": _SCORE, "below greedy": _BELOW},
    )
    yield _score_table(evidence, "crowd", "Agents", "Ten players, with one thing changed.")


def _assumptions(evidence: Evidence) -> Iterator[Block]:
    points = evidence.study("assumptions")
    needless = {name: points.pop(name) for name in list(points) if name.startswith("needless")}
    caption = (
        "In a reversed or shifted game, one player's actions are numbered in another order. The "
        "payoff noise has a standard deviation of 5, where fair play pays 69."
    )
    yield listing("assumptions", caption, points, _OUTCOME)
    caption = (
        "Games in which mutual help pays both players 4, and greed pays them more. With costly "
        "help (R, S, T, P) is (4, 3, 6, 5), and with cheap help it is (4, 3, 5.2, 4.2)."
    )
    yield listing("needless-help", caption, needless, {"Payoff": number_column(measures.payoff)})


def _open_questions(evidence: Evidence) -> Iterator[Block]:
    yield "Section 5 of the paper asks about deviants, deceit, communication and the lower layers."
    yield listing(
        "deviants",
        "The scores of LAYLA agents and of one deviant among them. The deceiver plays as LAYLA, "
        "and turns greedy before the last third.",
        evidence.study("deviants"),
        {"LAYLA": number_column(measures.conformers), "Deviant": number_column(measures.deviant)},
    )
    yield _deviation_table(evidence)
    yield _talk_table(evidence)
    errors = {
        "Utility error, exploring": number_column(measures.explored_error, ".2%"),
        "Utility error, last third": number_column(measures.utility_error, ".1%"),
        "Mispredicted": number_column(measures.strategy_error, ".0%"),
    }
    caption = (
        "The errors of the lower layers in the presets. The utility error is a share of the payoff "
        "range, and the first column gives it when exploration ends."
    )
    yield listing("errors", caption, evidence.study("sizes"), errors)
    yield _score_table(evidence, "accuracy", "Agents", "Better and worse lower layers.")
    yield _score_table(evidence, "optimism", "lambda", "The optimism of the gains.")
    yield _score_table(evidence, "neighbours", "Neighbours", "The size of the neighbourhood.")


def _talk_table(evidence: Evidence) -> Table:
    rows: list[list[Cell]] = []
    for game, variants in by_game(evidence.study("talk")).items():
        if len(variants) == 2:
            silent, talking = map(measures.score, variants.values())
            rows.append([game, *(Number(estimate(x)) for x in (silent, talking, talking - silent))])
    caption = "The score with cheap talk: each action also carries a signal that pays nothing."
    return Table("talk", caption, ["Game", "No talk", "Two signals", "Difference"], rows)


def _deviation_table(evidence: Evidence) -> Table:
    rows: list[list[Cell]] = []
    for agent, study in [("LAYLA", "deviation"), ("reciprocal", "reciprocal-deviation")]:
        for game, point in evidence.played(study).items():
            frozen, learning = (kept_agents.force_deviation(point, each) for each in (True, False))
            gains = frozen.immediate_gain, frozen.total_gain, learning.total_gain
            rows.append([agent, game, *(Number(gain, "z,.1f") for gain in gains)])
    caption = (
        "One trained agent is forced, once, to take the other action that pays it best. This is "
        f"the payoff that it gains in that round, and in all by {kept_agents.PROBED_ROUNDS} rounds "
        "later, with the agents' learning frozen or going on. A loss means that deviating does not "
        "pay."
    )
    columns = ["Agents", "Game", "In that round", "In all, frozen", "In all, learning"]
    return Table("deviation", caption, columns, rows)


def _other_learners(evidence: Evidence) -> Iterator[Block]:
    caption = (
        "The reciprocal agent, which is no part of the sources, in the games of the presets. "
        "Taking turns can score more than fair play's 1."
    )
    yield _outcome_table(evidence, "reciprocal", caption)
    rivals = evidence.study("rivals")
    caption = "Other learners among copies of themselves, tuned for each game and 10,000 rounds."
    yield cross_table("rivals", caption, "Rival", rivals, {"": _SCORE})
    caption = "The share of those agents that are below greedy, which a mean can hide."
    yield cross_table("rivals-below-greedy", caption, "Rival", rivals, {"": _BELOW})


def _figure_1(evidence: Evidence) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    for panel, matrix in figure_1.PRINTED.items():
        for entry, *both in zip(figure_1.ENTRIES, matrix, figure_1.computed(panel), strict=True):
            texts = [" ".join(f"{each:.2f}" for each in side) for side in both]
            rows.append([f"({panel})", entry, *texts, f"{np.abs(both[0] - both[1]).max():.3f}"])
    caption = (
        "The probabilities of ranks 1 to 4 after (a) two adds, (b) twenty passes over a chain, "
        "and (c) two more adds that contradict it."
    )
    yield Table("figure-1", caption, ["Panel", "Entry", "Printed", "Computed", "Error"], rows)


def _extent(evidence: Evidence) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    for study, planned in Counter(study for study, _ in evidence.points).items():
        played = [each.experiment for each in evidence.study(study).values()]
        sizes = {each.rounds for each in played}, {len(each.seeds) for each in played}
        listed = [", ".join(map(str, sorted(numbers))) for numbers in sizes]
        rows.append([study, f"{len(played)} of {planned}", *listed])
    caption = "The studies, by the names that --only takes. Seeds count from 0."
    yield Table("extent", caption, ["Study", "Experiments", "Rounds", "Seeds"], rows)
