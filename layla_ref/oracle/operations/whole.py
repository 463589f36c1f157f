"""One whole agent as it travels between the oracle and a port."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from layla_ref.agent import Control
from layla_ref.arrays import Bools, Floats, Grid, Ints, Own, Peer
from layla_ref.oracle.operations import control, models, soccer, strategy, utility
from layla_ref.oracle.records import Each, Maybe, Record
from layla_ref.oracle.vocabulary import PEER, flag, integer, payoff, score
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.soccer2 import Appraisal
from layla_ref.strategy.rules import Population

if TYPE_CHECKING:
    from layla_ref.utility.engine import Estimate


@dataclass(frozen=True)
class Link:
    """What an agent remembers of one neighbour."""

    peer: int
    beliefs: Beliefs


@dataclass(frozen=True)
class State:
    """The whole state of one agent."""

    control: Control
    utility: "Estimate"
    strategy: Population
    links: list[Link]


@dataclass(frozen=True)
class LinkTrace:
    """The intermediate values of SOCCER-2 for one neighbour."""

    peer: int
    table: Grid[Own, Peer]
    margin: Floats
    profiled: Bools
    appraisal: Appraisal | None


@dataclass(frozen=True)
class StepTrace:
    """The intermediate values of one step that are not part of the new state."""

    predicted: Floats
    replies: Floats
    values: Floats
    links: list[LinkTrace]
    feasible: Bools
    scores: Floats
    layer: Ints


STATE = Record(
    {
        "control": control.CONTROL,
        "utility": utility.ESTIMATE,
        "strategy": strategy.POPULATIONS,
        "links": Each(Record({"peer": PEER, "beliefs": models.BELIEFS}, Link, "Link")),
    },
    State,
    "State",
)
_APPRAISAL = Record(
    {
        "above": soccer.ABOVE,
        "gains": models.GAINS,
        "prediction": soccer.PREDICTION,
        "expected_gain": soccer.SCORES,
        "slack": soccer.SCORES,
        "feasible": soccer.FEASIBLE,
        "scores": soccer.SCORES,
    },
    Appraisal,
    "Appraisal",
)
_LINK_TRACE = Record(
    {
        "peer": PEER,
        "table": models.TABLE,
        "margin": score(),
        "profiled": flag(),
        "appraisal": Maybe(_APPRAISAL),
    },
    LinkTrace,
    "LinkTrace",
)
TRACE = Record(
    {
        "predicted": payoff(),
        "replies": payoff("own"),
        "values": strategy.VALUES,
        "links": Each(_LINK_TRACE),
        "feasible": soccer.FEASIBLE,
        "scores": soccer.SCORES,
        "layer": integer(),
    },
    StepTrace,
    "Trace",
)
