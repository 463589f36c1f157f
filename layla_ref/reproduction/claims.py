"""Every empirical claim of the two sources, in our words, with the test that it is put to."""

from collections.abc import Callable

import numpy as np

from layla_ref.agent import Layla
from layla_ref.baselines.q_learning import QLearning
from layla_ref.reproduction import figure_1, load_facts
from layla_ref.reproduction.load_facts import SIZES
from layla_ref.reproduction.measures import (
    Measure,
    Reading,
    advance,
    exact,
    last_kind,
    lead,
    less,
    of,
    payoff,
    random_payoff,
    rise,
    score,
    utility_error,
    worst_off,
)
from layla_ref.reproduction.verdicts import Check, Claim

MARGIN = 0.05
"""A difference in score below this is too small to matter."""

_EXACT = ", exact utility"
SMALL_GAMES = ("2x2", "5x4")
SLIDES_GAMES = ("2x2", "10x5", "50x5")
DILEMMAS = (
    *("the Prisoner's Dilemma", "stag hunt", "chicken", "public goods"),
    *("the Prisoner's Dilemma and gamma is 1", "public goods and gamma is 1"),
)


def _above(condition: str, measure: Measure, bar: float = 0) -> Check:
    return Check(condition, measure, ">", bar, MARGIN)


def _in_each(games: tuple[str, ...], measure: Callable[[str], Measure]) -> list[Check]:
    return [_above(f"the game is {game}", measure(game)) for game in games]


def _worth(game: str, study: str, name: str, reading: Reading = score) -> Measure:
    """What the default agents have over those of another point on the same game."""
    return less(of("controls", f"{game} default", reading), of(study, f"{game} {name}", reading))


def _truth(condition: str, game: str, rest: str = "") -> Check:
    truth, noise = (of("controls", f"{game} s1 is {what}{rest}") for what in ("the truth", "noise"))
    return _above(condition, less(truth, noise))


def _helped(reading: Reading, bar: float) -> list[Check]:
    """The same check on 5x4 with each thing that might be holding the agents back put right."""
    helps = {
        "play lasts 10,000 rounds": "10,000 rounds",
        "the lower layers are exact": "exact lower layers",
        "the slides' dialect is used": "slides' dialect",
        "agents are given the true s1 and utility": f"s1 is the truth{_EXACT}",
    }
    return [_above(why, of("controls", f"5x4 {name}", reading), bar) for why, name in helps.items()]


def _beyond_chance(game: str) -> Measure:
    # Random play can be worse than any equilibrium, and then beating it shows nothing.
    chance = advance("dilemmas", game, random_payoff)
    return less(advance("dilemmas", game), lambda evidence: np.maximum(chance(evidence), 0))


def _of_figure_3(measure: Measure, bar: float = 0) -> list[Check]:
    return [_above("the game is 5x4", measure, bar)]


_COUNTS = SIZES["50x5"].action_counts
_MIDWAY = load_facts.midway(SIZES["5x4"])

PAPER = (
    Claim(
        "1999, abstract and section 1",
        "Selfish agents come to cooperate: one gains, and none loses, against uncoordinated play.",
        "The poorest agent's score, less that of the poorest in random play unless stated.",
        [
            *_in_each(SMALL_GAMES, lambda game: _worth(game, "controls", "random play", worst_off)),
            _above("uncoordinated means greedy (5x4)", of("controls", "5x4 default", worst_off)),
        ],
    ),
    Claim(
        "1999, abstract",
        "They do so through their model of their peers' preferences.",
        "The score, less that with noise in place of s1.",
        _in_each(SMALL_GAMES, lambda game: _worth(game, "controls", "s1 is noise")),
    ),
    Claim(
        "1999, abstract and section 3",
        "It helps to know what peers really prefer.",
        "The score with the truth in place of s1, less that with noise.",
        [
            *(_truth(f"the game is {game} with learned utility", game) for game in SMALL_GAMES),
            *(_truth(f"the game is {g} with exact utility", g, _EXACT) for g in SMALL_GAMES),
            _truth("the game is 2x2 with exact utility and gamma 1", "2x2", f"{_EXACT}, gamma = 1"),
        ],
    ),
    Claim(
        "1999, abstract",
        "They do so by learning what their peers' actions are worth to them.",
        "The score, less that with gains from a network that is never trained.",
        _in_each(SMALL_GAMES, lambda game: _worth(game, "accuracy", "untrained utility")),
    ),
    Claim(
        "1999, section 3.1.2",
        "add raises the probability of an order by delta.",
        "The rise for each add of 0.3 in the printed Figure 1(a), with 0.01 for rounding.",
        [Check("the model is empty", exact(figure_1.printed_rise()), "≥", figure_1.DELTA - 0.01)],
    ),
    Claim(
        "1999, Figure 1",
        "add gives the three printed models, to within 0.05.",
        "The largest error in a probability. The paper does not define add.",
        [
            Check(f"the panel is ({panel})", exact(figure_1.largest_error(panel)), "<", 0.05)
            for panel in figure_1.PRINTED
        ],
    ),
    Claim(
        "1999, Figure 1(b)",
        "A POM draws transitive conclusions by itself.",
        "The least probability of an order that was implied, but never added.",
        [Check("a chain is added", exact(figure_1.weakest_inference()), ">", 0.9)],
    ),
    Claim(
        "1999, Figure 1(c)",
        "A contradiction moves the extreme ranks faster than first evidence does.",
        "The shift of a first rank's probability in (c), less that in (a).",
        [Check("two adds are made", exact(figure_1.extra_shift()), ">", 0)],
    ),
    Claim(
        "1999, section 3.2.1; 2000, Line of social reasoning",
        "Agents have no cooperative bias: they compromise only where both gain.",
        "The payoff lost through the social layer in the game (R, S, T, P) = (4, 3, 6, 5).",
        [
            Check(
                "greed is best for both",
                less(
                    of("dilemmas", "needless help, no social layer", payoff),
                    of("dilemmas", "needless help", payoff),
                ),
                "<",
                MARGIN,
            )
        ],
    ),
    Claim(
        "1999, section 3.2.3; 2000, Line of social reasoning",
        "Compromise is reciprocal: it adapts to how helpful each peer is.",
        "A conforming agent's score in self-play, less that of a lone greedy deviant.",
        _in_each(
            SMALL_GAMES,
            lambda game: less(
                of("controls", f"{game} default"), of("deviants", f"{game} one greedy", last_kind)
            ),
        ),
    ),
    Claim(
        "1999, section 4; 2000, Experimental Results",
        "Greedy play is the load game's single, strict equilibrium.",
        "The share of the four games in which it is.",
        [
            Check(
                "access costs as little as by default", exact(load_facts.share_dominated(1)), "≥", 1
            ),
            Check("access costs eight times that", exact(load_facts.share_dominated(8)), "≥", 1),
        ],
    ),
    Claim(
        "1999, section 4; 2000, Experimental Results",
        "Fair play pays every agent more than the equilibrium does.",
        "The poorest agent's score when each takes one resource.",
        _in_each(tuple(SIZES), lambda game: exact(load_facts.poorest_when_fair(SIZES[game]))),
    ),
    Claim(
        "1999, section 4 and Figure 3",
        "Fair play is Pareto-optimal.",
        "The best mean score, which all can share by taking turns, less the fair line's.",
        [
            Check(f"the game is {name}", exact(load_facts.room_above_fair(game)), "≤", 0)
            for name, game in SIZES.items()
        ],
    ),
    Claim(
        "1999, section 4 and Figure 3",
        "The agents' cumulative payoffs rise clearly faster than the greedy line.",
        "The poorest agent's score.",
        [Check("the game is 5x4", of("sizes", "5x4", worst_off), ">", MARGIN)],
    ),
    Claim(
        "1999, section 4 and Figure 3",
        "Their slope approaches that of the fair line.",
        "The score, which should at least be nearer to the fair line than to the greedy one.",
        _of_figure_3(of("sizes", "5x4"), 0.5),
        _helped(score, 0.5),
    ),
    Claim(
        "1999, section 4",
        "Part of this performance is due to randomisation.",
        "The score, less that without randomisation.",
        _of_figure_3(_worth("5x4", "controls", "no randomisation")),
    ),
    Claim(
        "1999, section 4",
        "The agents earn clearly more than the mean of exploiting and being exploited.",
        "The score, against the mean of being alone greedy among fair agents and the reverse.",
        _of_figure_3(of("sizes", "5x4"), _MIDWAY),
        _helped(score, _MIDWAY),
    ),
    Claim(
        "1999, section 4",
        "Beneficial coordination has evolved.",
        "The score, less that of random play, which has no coordination.",
        _of_figure_3(of("sizes", "5x4", lead)),
        _helped(lead, 0),
    ),
    Claim(
        "1999, section 5",
        "Agents learn to cooperate if the game lets all gain by it.",
        "The share of the way from the worst equilibrium to the best mean payoff, less that of "
        "random play if it is above 0.",
        _in_each(DILEMMAS, _beyond_chance),
    ),
    Claim(
        "1999, section 5",
        "Cooperation emerges only very gradually.",
        "The score in the last third of the rounds, less that in the middle third.",
        _of_figure_3(of("sizes", "5x4", rise)),
    ),
    Claim(
        "1999, section 5",
        "It is far from optimal.",
        "The score.",
        [Check("the game is 5x4", of("sizes", "5x4"), "<", 0.75)],
    ),
)

SLIDES = (
    Claim(
        "2000, Utility Engine",
        "The network learns the payoff function satisfactorily.",
        "Its error in play, as a share of the payoff range.",
        [
            Check(f"the game is {game}", of("sizes", game, utility_error), "<", 0.05)
            for game in SLIDES_GAMES
        ],
    ),
    Claim(
        "2000, Conclusions",
        "Selfish agents can escape the greedy equilibrium, even with vast strategy spaces.",
        "The poorest agent's score.",
        _in_each(SLIDES_GAMES, lambda game: of("sizes", game, worst_off)),
    ),
    Claim(
        "2000, Conclusions",
        "They can learn to behave cooperatively, even with vast strategy spaces.",
        "The score, less that of random play, which learns nothing.",
        _in_each(SLIDES_GAMES, lambda game: of("sizes", game, lead)),
    ),
    Claim(
        "2000, Conclusions",
        "Things get harder in larger games.",
        "The score on 2x2, less that on the larger game. Random play's score falls too.",
        _in_each(SLIDES_GAMES[1:], lambda game: less(of("sizes", "2x2"), of("sizes", game))),
    ),
    Claim(
        "2000, Conclusions",
        "Success depends on the choice of gamma.",
        "The score, less that with gamma = 0.15.",
        _in_each(SMALL_GAMES, lambda game: _worth(game, "compromise", "0.15")),
    ),
    Claim(
        "2000, Conclusions",
        "The method has high complexity.",
        "The memory of an agent with one rank for each entry, over that of a Q-learner.",
        [
            Check(
                "the game is 50x5",
                exact(Layla().state_bytes(_COUNTS, 0) / QLearning().state_bytes(_COUNTS, 0)),
                ">",
                100,
            )
        ],
    ),
)
