"""Every empirical claim of the two sources, in our words, with the test that it is put to."""

from collections.abc import Callable, Iterable

from layla_ref.agent import Layla
from layla_ref.baselines.q_learning import QLearning
from layla_ref.reproduction import figure_1, load_facts, measures
from layla_ref.reproduction.kept_agents import s1_correlation
from layla_ref.reproduction.load_facts import SIZES
from layla_ref.reproduction.measures import Measure, exact, lead, less, of, payoff, poorest
from layla_ref.reproduction.verdicts import Check, Claim
from layla_ref.settings import Settings

MARGIN = 0.05
"""A difference in score below this is too small to matter."""

_SMALL = ("2x2", "5x4")
_DILEMMAS = ("the Prisoner's Dilemma", "stag hunt", "chicken", "public goods")
_SLIDES = {
    "the game is 2x2": ("dialect", "2x2"),
    "the game is 10x5": ("dialect", "10x5"),
    "the game is 50x5, in the paper's dialect": ("sizes", "50x5"),
}


def _above(condition: str, measure: Measure, bar: float = 0) -> Check:
    return Check(condition, measure, ">", bar, MARGIN)


def _in_each(
    games: Iterable[str], measure: Callable[[str], Measure], bar: float = 0
) -> list[Check]:
    return [_above(f"the game is {game}", measure(game), bar) for game in games]


def _beats(study: str, first: str, second: str, games: Iterable[str] = _SMALL) -> list[Check]:
    """One variant of a study scores more than another."""
    return _in_each(games, lambda g: less(of(study, f"{g}: {first}"), of(study, f"{g}: {second}")))


def _in_figure_3(reading: measures.Reading, bar: float = 0) -> list[Check]:
    return _in_each(["5x4"], lambda game: of("sizes", game, reading), bar)


def _in_slides(reading: measures.Reading) -> list[Check]:
    return [_above(condition, of(*point, reading)) for condition, point in _SLIDES.items()]


def _belief(game: str) -> Measure:
    return lambda evidence: s1_correlation(evidence.point("beliefs", f"{game}: default"))


def _loss(game: str) -> Measure:
    names = (f"{game}: no social layer", f"{game}: default")
    return less(*(of("assumptions", name, payoff) for name in names))


def _memory_ratio(counts: tuple[int, ...]) -> float:
    full = Layla(Settings(ranks=None))
    return full.state_bytes(counts, 0) / QLearning().state_bytes(counts, 0)


PAPER = (
    Claim(
        "1999, abstract and section 1",
        "Selfish agents come to cooperate: one gains, and none loses, against uncoordinated play.",
        "The poorest agent's score, less that of uncoordinated play.",
        [
            _above(f"uncoordinated means {meaning} ({game})", of("sizes", game, reading))
            for meaning, reading in [("greedy", poorest), ("random", measures.poorest_lead)]
            for game in _SMALL
        ],
    ),
    Claim(
        "1999, abstract",
        "They learn their peers' preferences.",
        "The correlation of s1 with the peer's true gains.",
        _in_each(_SMALL, _belief),
    ),
    Claim(
        "1999, abstract",
        "They cooperate through that model of their peers.",
        "The score, less that with noise in place of s1. In both, every peer counts as profiled.",
        _beats("controls", "all profiled, learned s1", "all profiled, noise for s1"),
    ),
    Claim(
        "1999, abstract and section 3",
        "It helps to know what peers really prefer.",
        "The score with the truth in place of s1, less that with noise.",
        _beats("controls", "all profiled, true s1", "all profiled, noise for s1"),
    ),
    Claim(
        "1999, abstract",
        "They cooperate by learning what their peers' actions are worth to them.",
        "The score, less that with gains from a network that is never trained.",
        _beats("accuracy", "default", "untrained utility"),
    ),
    Claim(
        "1999, section 3.1.2",
        "add raises the probability of an order by delta.",
        "The rise for each add of 0.3 in the printed Figure 1(a), with 0.01 for rounding.",
        [Check("the model is empty", exact(figure_1.printed_rise), "≥", figure_1.DELTA - 0.01)],
    ),
    Claim(
        "1999, Figure 1",
        "add gives the three printed models, to within 0.05.",
        "The largest error in a probability. The paper does not define add.",
        [
            Check(f"the panel is ({panel})", exact(figure_1.largest_error, panel), "<", 0.05)
            for panel in figure_1.PRINTED
        ],
    ),
    Claim(
        "1999, Figure 1(b)",
        "A POM draws transitive conclusions by itself.",
        "The least probability of an order that was implied, but never added.",
        [Check("a chain is added", exact(figure_1.weakest_inference), ">", 0.9)],
    ),
    Claim(
        "1999, Figure 1(c)",
        "A contradiction moves the extreme ranks faster than first evidence does.",
        "The shift of a first rank's probability in (c), less that in (a).",
        [Check("two adds are made", exact(figure_1.extra_shift), ">", 0)],
    ),
    Claim(
        "1999, section 3.2.1; 2000, Line of social reasoning",
        "Agents have no cooperative bias: they compromise only where both gain.",
        "The payoff lost through the social layer in two games where greed is best for both.",
        [
            Check(f"needless help is {price}", _loss(f"needless help, {price}"), "<", MARGIN)
            for price in ("costly", "cheap")
        ],
    ),
    Claim(
        "1999, section 3.2.3; 2000, Line of social reasoning",
        "Compromise is reciprocal: it adapts to how helpful each peer is.",
        "A conforming agent's score in self-play, less that of a lone deviant.",
        [
            _above(
                f"the deviant {conduct} ({game})",
                less(
                    of("ablation", f"{game}: default"),
                    of("deviants", f"{game}: {kind}", measures.deviant),
                ),
            )
            for kind, conduct in [("greedy", "is always greedy"), ("deceiver", "turns greedy late")]
            for game in _SMALL
        ],
    ),
    Claim(
        "1999, section 4; 2000, Experimental Results",
        "Greedy play is the load game's single, strict equilibrium.",
        "The share of the four games in which it is.",
        [
            Check(
                "access costs as little as by default", exact(load_facts.share_dominated, 1), "≥", 1
            ),
            Check("access costs eight times that", exact(load_facts.share_dominated, 8), "≥", 1),
        ],
    ),
    Claim(
        "1999, section 4; 2000, Experimental Results",
        "Fair play pays every agent more than the equilibrium does.",
        "The poorest agent's score when each takes one resource.",
        _in_each(SIZES, lambda game: exact(load_facts.poorest_when_fair, SIZES[game])),
    ),
    Claim(
        "1999, section 4 and Figure 3",
        "Fair play is Pareto-optimal.",
        "The number of joint actions that pay somebody more than fair play does, and nobody less.",
        [
            Check(f"the game is {game}", exact(load_facts.count_dominating, SIZES[game]), "≤", 0)
            for game in _SMALL
        ],
    ),
    Claim(
        "1999, section 4 and Figure 3",
        "The agents' cumulative payoffs rise clearly faster than the greedy line.",
        "The poorest agent's score.",
        [Check("the game is 5x4", of("sizes", "5x4", poorest), ">", MARGIN)],
    ),
    Claim(
        "1999, section 4 and Figure 3",
        "Their slope approaches that of the fair line.",
        "The score, which should at least be nearer to the fair line than to the greedy one.",
        _in_figure_3(measures.score, 0.5),
    ),
    Claim(
        "1999, section 4",
        "Part of this performance is due to randomisation.",
        "The score, less that without randomisation.",
        _beats("controls", "default", "no randomisation", ["5x4"]),
    ),
    Claim(
        "1999, section 4",
        "The agents earn clearly more than the mean of exploiting and being exploited.",
        "The score, against the mean of being alone greedy among fair agents and the reverse.",
        _in_figure_3(measures.score, load_facts.midway(SIZES["5x4"])),
    ),
    Claim(
        "1999, section 4",
        "Beneficial coordination has evolved.",
        "The score, less that of random play, which has no coordination.",
        _in_figure_3(lead),
    ),
    Claim(
        "1999, section 5",
        "Agents learn to cooperate if the game lets all gain by it.",
        "The score, less that of random play if it is above 0. In a reversed or shifted game, one "
        "player's actions are numbered in another order.",
        [
            *_in_each(_DILEMMAS, lambda game: of("dilemmas", game, lead)),
            *_in_each(
                ["the reversed Prisoner's Dilemma", "the reversed 2x2", "the shifted 2x2"],
                lambda game: of("assumptions", game, lead),
            ),
        ],
    ),
    Claim(
        "1999, section 5",
        "Cooperation emerges only very gradually.",
        "The score in the last third of the rounds, less that in the middle third.",
        _in_figure_3(measures.rise),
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
            Check(condition, of(*point, measures.utility_error), "<", 0.05)
            for condition, point in _SLIDES.items()
        ],
    ),
    Claim(
        "2000, Conclusions",
        "Selfish agents can escape the greedy equilibrium, even with vast strategy spaces.",
        "The poorest agent's score.",
        _in_slides(poorest),
    ),
    Claim(
        "2000, Conclusions",
        "They can learn to behave cooperatively, even with vast strategy spaces.",
        "The score, less that of random play, which learns nothing.",
        _in_slides(lead),
    ),
    Claim(
        "2000, Conclusions",
        "Things get harder in larger games.",
        "The score on 2x2, less that on the larger game. Random play's score falls too.",
        [
            _above(condition, less(of(study, "2x2"), of(study, game)))
            for condition, (study, game) in _SLIDES.items()
            if game != "2x2"
        ],
    ),
    Claim(
        "2000, Conclusions",
        "Success depends on the choice of gamma.",
        "The score, less that with gamma = 0.15, in the paper's dialect.",
        _beats("compromise", "1", "0.15"),
    ),
    Claim(
        "2000, Conclusions",
        "The method has high complexity.",
        "The memory of an agent with one rank for each entry, over that of a Q-learner.",
        [Check("the game is 50x5", exact(_memory_ratio, SIZES["50x5"].action_counts), ">", 100)],
    ),
)
