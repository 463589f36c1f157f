"""The content of the report. It says what was measured, and leaves conclusions to the rules."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.experiments.results.results import Results
from layla_ref.reproduction import figure_1, measures, pictures
from layla_ref.reproduction.claims import MARGIN, PAPER, SLIDES, SLIDES_GAMES
from layla_ref.reproduction.document import (
    Block,
    Cell,
    Judgement,
    Picture,
    Report,
    Table,
)
from layla_ref.reproduction.evidence import Evidence, NotPlayedError
from layla_ref.reproduction.load_facts import SIZES
from layla_ref.reproduction.tabulate import (
    by_game,
    crossed,
    distinct,
    listing,
    played,
    shown,
)
from layla_ref.reproduction.targets import TARGETS
from layla_ref.reproduction.verdicts import ENOUGH_SEEDS, held_to_target, judged

SCORE = shown(measures.score)
_RANDOM = shown(measures.random_score)
_SOCIAL = shown(measures.social_share, ".0%")
_POOREST = shown(measures.worst_off)
_ERRORS = {
    "Utility error": shown(measures.utility_error, ".1%"),
    "Mispredicted": shown(measures.strategy_error, ".0%"),
}

SCORING = (
    "A game such as 5x4 has five players and four resources. The cooperation score is 0 for the "
    "mean payoff of greedy play and 1 for that of fair play. Every figure is a mean over the last "
    "third of the rounds and then over seeds, with its 95% bootstrap interval in brackets unless "
    "both ends round to the same figure."
)
_QUICK = (
    f"This is a quick run. It has far fewer than the {ENOUGH_SEEDS} seeds that a verdict needs, "
    "shortens some experiments and leaves out others. Its intervals are too narrow, and the rivals "
    "were tuned for longer runs. Leave out --quick for the real thing."
)


def reproduction(evidence: Evidence, quick: bool) -> Report:
    """The whole report."""
    sections: dict[str, list[Block]] = {
        "The claims": _claims(evidence),
        "Figure 1": _figure_1(),
        "Figure 3 and the slides' games": _sizes(evidence),
        "Controls": _controls(evidence),
        "Rivals": _rivals(evidence),
        "The open questions": _open_questions(evidence),
        "The reciprocal agent": _reciprocal(evidence),
        "What was played": [extent(evidence)],
    }
    return Report(
        "Rovatsos and Lind (1999, 2000) reproduced",
        [_QUICK, SCORING] if quick else [SCORING],
        {heading: with_data(blocks) for heading, blocks in sections.items()},
    )


def with_data(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with a note in the place of each empty table."""
    return [
        f"Not played: {block.caption}" if isinstance(block, Table) and not block.rows else block
        for block in blocks
    ]


def _claims(evidence: Evidence) -> list[Block]:
    return [
        "A check passes if its whole interval clears the bar. It fails if none of the interval "
        f"does, or if an effect that is claimed must be smaller than {MARGIN}. Otherwise it is "
        "open. A claim holds if all its checks pass, and holds only if some do and others fail. "
        "Where all fail, kinder circumstances are tried before it is said not to hold.",
        "The sources give almost no parameter values and leave parts out, so a verdict is "
        "about this reconstruction, with the settings that did best on other seeds.",
        *(
            Judgement(name, caption, [judged(claim, evidence) for claim in claims])
            for name, caption, claims in [
                ("paper", "The paper (1999).", PAPER),
                ("slides", "The slides (2000).", SLIDES),
            ]
        ),
    ]


def _figure_1() -> list[Block]:
    rows: list[list[Cell]] = [
        [f"({panel})", entry, _row(printed), _row(ours), f"{np.abs(printed - ours).max():.3f}"]
        for panel, matrix in figure_1.PRINTED.items()
        for entry, printed, ours in zip(
            figure_1.ENTRIES, matrix, figure_1.computed(panel), strict=True
        )
    ]
    caption = (
        "The probabilities of ranks 1 to 4 after (a) two adds, (b) twenty passes over a chain, "
        "and (c) two more adds that contradict it."
    )
    columns = ["Panel", "Entry", "Printed", "Computed", "Largest error"]
    return [Table("figure-1", caption, columns, rows)]


def _row(probabilities: Floats) -> str:
    return " ".join(f"{each:.2f}" for each in probabilities)


def _sizes(evidence: Evidence) -> list[Block]:
    games = played(evidence, "sizes")
    columns = {
        "Score": SCORE,
        "Random play": _RANDOM,
        "Poorest agent": _POOREST,
        "Social decisions": _SOCIAL,
        "Drift": shown(measures.drift),
    }
    caption = (
        "SOCCER in self-play, in the dialect of the source that has the game. Drift is the change "
        "in score from the first half of the last third to its second half."
    )
    blocks: list[Block] = [listing("sizes", caption, "Game", games, columns)]
    if "5x4" in games:
        caption = "Figure 3 of the paper, with the lines of random play and the optimum added."
        blocks.append(Picture("figure-3", caption, pictures.figure_3(games["5x4"])))
    if slides := {game: {"SOCCER": games[game]} for game in SLIDES_GAMES if game in games}:
        caption = "The slides' games. A band holds the middle 80% of the seeds."
        blocks.append(Picture("slides", caption, pictures.courses(slides)))
    return blocks


def _controls(evidence: Evidence) -> list[Block]:
    games = by_game(evidence, "controls")
    caption = (
        "The score with one thing changed. Exact lower layers are the true payoff function and "
        "the prediction that peers repeat their moves."
    )
    blocks: list[Block] = [crossed("controls", caption, "Agents", games, SCORE)]
    if games:
        blocks.append(Picture("controls", "The same, drawn.", pictures.dots(games)))
    return blocks


def _rivals(evidence: Evidence) -> list[Block]:
    games = by_game(evidence, "rivals")
    return [
        crossed("rivals", "The score in self-play, tuned for each game.", "Rival", games, SCORE),
        crossed(
            "rivals-below-greedy",
            "The share of agents that earn less than in greedy play, which a mean can hide.",
            "Rival",
            games,
            shown(measures.below_greedy, ".0%"),
        ),
    ]


def _open_questions(evidence: Evidence) -> list[Block]:
    def scores(study: str, caption: str, heading: str) -> Table:
        return crossed(study, caption, heading, by_game(evidence, study), SCORE)

    return [
        "Short studies of the questions in section 5 of the paper.",
        scores("compromise", "The score by the compromise factor.", "gamma"),
        scores("optimism", "The score by the optimism, which two players do not need.", "lambda"),
        listing(
            "deviants",
            "The scores of SOCCER agents and of deviants among them. A deceiver plays SOCCER, and "
            "turns greedy before the last third.",
            "Society",
            played(evidence, "deviants"),
            {"SOCCER agents": shown(measures.first_kind), "Deviants": shown(measures.last_kind)},
        ),
        listing(
            "accuracy",
            "The score with better and worse lower layers. The utility error is a share of the "
            "payoff range.",
            "Agents",
            played(evidence, "accuracy"),
            {"Score": SCORE, **_ERRORS},
        ),
        scores("neighbours", "The score by the size of the neighbourhood.", "Neighbours"),
    ]


def _reciprocal(evidence: Evidence) -> list[Block]:
    own = played(evidence, "reciprocal")
    blocks: list[Block] = [
        "This agent is an extension, and no part of the sources. A target is met only if the "
        "whole interval of each of its checks clears the bar.",
        listing(
            "reciprocal",
            "The reciprocal agent in self-play. Taking turns can score more than fair play's 1.",
            "Game",
            {game: own[game] for game in SIZES if game in own},
            {
                "Score": SCORE,
                "Poorest agent": _POOREST,
                "Optimum": shown(measures.best_score),
                "Random play": _RANDOM,
            },
        ),
        Judgement(
            "targets",
            "The reciprocal agent's targets.",
            [held_to_target(each, evidence) for each in TARGETS],
        ),
        crossed(
            "ablation",
            "The mean payoff with one part switched off: in self-play on 10x5, on 5x4 with 1% "
            "noise, and in the relabelled Prisoner's Dilemma. The last column is what a deceiver "
            "earns on 5x4, so there less is better.",
            "Agents",
            by_game(evidence, "ablation"),
            shown(measures.last_payoff),
        ),
    ]
    with suppress(NotPlayedError):
        soccer = {"2x2": ("controls", "2x2 default"), "5x4": ("sizes", "5x4")}
        games = {
            game: {
                "reciprocal": evidence.results("reciprocal", game),
                "SOCCER": evidence.results(*point),
            }
            for game, point in soccer.items()
        }
        caption = "Both agents with their defaults. A band holds the middle 80% of the seeds."
        blocks.insert(1, Picture("agents", caption, pictures.courses(games)))
    return blocks


def extent(evidence: Evidence) -> Table:
    """How much of each study has been played, and at what size."""
    rows: list[list[Cell]] = []
    for study in distinct(study for study, _ in evidence.points):
        points = list(played(evidence, study).values())
        planned = sum(name == study for name, _ in evidence.points)
        sizes = [
            [each.experiment.rounds for each in points],
            [len(each.seeds) for each in points],
            [ranks for each in points for ranks in _ranks(each)],
        ]
        listed = [", ".join(map(str, sorted(set(numbers)))) for numbers in sizes]
        rows.append([study, f"{len(points)} of {planned}", *listed])
    caption = (
        "The experiment files. To save time, most POMs have fewer ranks than entries, and most "
        "runs of SOCCER are short. The controls show what more rounds do."
    )
    return Table("extent", caption, ["Study", "Experiments", "Rounds", "Seeds", "Ranks"], rows)


def _ranks(results: Results) -> list[int]:
    asked = [table.get("ranks") for table in results.experiment.agents]
    return [ranks for ranks in asked if isinstance(ranks, int)]
