"""The societies that are played at levels 3 to 5."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from layla_ref.arrays import Floats
from layla_ref.oracle.forms.common import ActionCounts
from layla_ref.oracle.forms.form import Json
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.forms.settings import SETTINGS, VERSION_2_READINGS, version_1_settings
from layla_ref.oracle.operations.network import layout_of
from layla_ref.oracle.versions import Version
from layla_ref.settings import Settings
from layla_ref.utility.encoding import width


@dataclass(frozen=True)
class Scenario:
    """A game and the settings of all its players."""

    action_counts: ActionCounts
    settings: Settings
    is_load_game: bool = False
    """If not, the game is a table of random payoffs."""
    rounds: int = 20
    newer: Mapping[str, object] = field(default_factory=dict)
    """The settings that differ for a port of version 2."""

    def settings_for(self, version: Version) -> Json:
        """The settings as they are sent to a port."""
        return SETTINGS.dump(self.settings, version) | dict(self.newer if version > 1 else {})

    def sample_network(self, sampler: Sampler, seat: int) -> Floats:
        """The draws for one seat's first weights."""
        network = self.settings_for(sampler.version).get("network", "joint")
        inputs = layout_of(self.action_counts, seat, network).input_count
        return sampler.draws((self.settings.hidden_units, inputs))

    def sample_game(self, sampler: Sampler) -> Json:
        """The fields ``table`` and ``game`` of :clause:`PROTO-7`."""
        players, resources = len(self.action_counts), width(self.action_counts[0])
        if not self.is_load_game:
            return {"table": 8 * sampler.uniform((*self.action_counts, players)) - 2, "game": None}
        value, slope, latency = sampler.uniform((3, resources))
        game = {"value": 80 + 40 * value, "slope": 0.75 + slope / 2, "latency": latency / 2}
        return {"table": None, "game": {"players": players, "cost": None, **game}}


SMALL = version_1_settings(
    hidden_units=3,
    memory=6,
    lesson_size=3,
    training_ramp=9,
    error_window=3,
    utility_threshold=0.3,
    min_exploration=5,
    max_exploration=7,
    population=4,
    mutation_rate=0.6,
    strategy_threshold=0.7,
    ranks=3,
    optimism=0.7,
    compromise=0.8,
    delta=0.3,
    profile_threshold=0.03,
    profile_evidence=1.1,
    randomisation=0.2,
)
"""Small enough for a short run to fill the memory and populations, and to reach every branch."""

SLIDES = replace(SMALL, dialect="slides", min_exploration=2, max_exploration=4)
_WEIGHTED = replace(SMALL, carry="weighted", gain_reading="difference", reply="proportional")
_LISTED = replace(SLIDES, neighbourhood=((2, 1), (0,), (1,)), prior="frequency", carry="weighted")

LOCKSTEP = {
    "paper-load": Scenario(
        (4, 4), replace(SMALL, ranks=4), is_load_game=True, newer=VERSION_2_READINGS
    ),
    "paper-weighted": Scenario((3, 2, 4), replace(_WEIGHTED, neighbourhood="complete")),
    "paper-random": Scenario(
        (2, 3, 1), replace(SMALL, neighbourhood="random", neighbours=1, gain_reading="indicator")
    ),
    "slides-uniform": Scenario((3, 2), replace(SLIDES, ranks=None, compromise=0.3)),
    "slides-frequency": Scenario((2, 3, 2), _LISTED, newer=VERSION_2_READINGS),
}

# Agents that often change their minds, as a stale cache shows only when its contents should change.
_LIVELY = version_1_settings(
    memory=300,
    training_ramp=100,
    error_window=20,
    min_exploration=40,
    max_exploration=80,
    strategy_threshold=0.9,
    ranks=9,
    optimism=0.7,
    compromise=0.15,
    delta=0.2,
    profile_evidence=2,
    randomisation=0.1,
)
_LEAN = replace(_LIVELY, hidden_units=5, lesson_size=5, memory=40, population=6)
_NEWER = VERSION_2_READINGS | {"compromise": 0.9}

# Here the sign of the expected gain decides what is feasible, so that the actions show even a
# small error in the prediction of the peer.
_SENSITIVE = replace(
    _LEAN,
    min_exploration=10,
    max_exploration=20,
    neighbours=1,
    ranks=4,
    delta=0.95,
    profile_threshold=0.02,
    gain_reading="difference",
    compromise=50,
)
# Peers that gain and lose their profile every few rounds, so that a cache sits some rounds out.
_FICKLE = {"error_window": 2, "profile_threshold": 0.9, "foresight_threshold": 0.3}
# Networks that learn in only every eighth round, and joint actions that differ in a player or two.
_SETTLED = replace(
    _LEAN,
    memory=10,
    training_ramp=1,
    error_window=5,
    min_exploration=10,
    max_exploration=20,
    population=3,
    strategy_threshold=1,
    ranks=3,
    compromise=0.1,
    randomisation=0.015,
)

WHOLE_RUNS = {
    "paper-table": Scenario(
        (4, 4, 2), replace(_LEAN, compromise=0.5, reply="proportional"), rounds=400
    ),
    "slides-table": Scenario(
        (3, 3, 3),
        replace(_LEAN, dialect="slides", carry="weighted", compromise=0.4),
        rounds=600,
        newer=_NEWER,
    ),
    "paper-sensitive": Scenario((4,) * 6, _SENSITIVE, rounds=800),
    "paper-fickle": Scenario(
        (4,) * 6,
        replace(_SENSITIVE, profile_threshold=0.1, randomisation=0.2),
        rounds=600,
        newer=_FICKLE | {"network": "per_action", "payoff_scale": "received", "randomisation": 0.1},
    ),
    "paper-load": Scenario((16,) * 5, _LIVELY, is_load_game=True, rounds=2000, newer=_NEWER),
    "paper-sparse": Scenario((12, 12), replace(_SETTLED, randomisation=0.5), rounds=120),
    "slides-settled": Scenario(
        (8,) * 44,
        replace(_SETTLED, dialect="slides", neighbourhood="random"),
        is_load_game=True,
        rounds=160,
        newer=VERSION_2_READINGS,
    ),
}
