"""The page on the stable interface is true and complete."""

import re
from importlib import import_module
from pathlib import Path

import pytest

import layla_ref
from layla_ref.experiments.config.agent_tables import PLAIN_KINDS
from layla_ref.games import classic

DOCS = Path(__file__).parents[2] / "docs"

RELEASE_1 = """
AgentKind CustomAgent Experiment FunctionGame Layla LoadGame Seat Settings UniformRandom analyse
custom_strategy custom_utility explain from_arrays load load_sweep read_experiments read_game
read_results run run_sweep write_nfg
arrays.Entry arrays.Grid arrays.swapped baselines.Satisficing extensions.reciprocal.Reciprocal
games.classic.prisoners_dilemma games.load.LoadGame games.normal_form.payoff_table
interop.custom.Agent interop.custom.Strategy interop.custom.Utility interop.pettingzoo.GameEnv
interop.pettingzoo.play interop.player.Player oracle.Options oracle.Port oracle.REFERENCE
oracle.assert_conforms oracle.check oracle.check_trace oracle.replay plots.beliefs plots.cumulative
plots.layers plots.load plots.score plots.sweep settings.Settings simulation.Simulation
social.beliefs.empty_beliefs social.decide.soc_decide_next social.gains.running_gains
social.pom.Pom social.pom.add social.pom.comparisons social.pom.empty_ranks
social.prediction.Comparisons social.profile.is_profiled social.profile.profile_margin
social.soccer2.appraised social.soccer2.recorded social.soccer2.update_poms
strategy.values.action_values
"""
"""What the manual of release 1.0 used."""


@pytest.fixture(scope="module")
def listed():
    """The names in the page's tables, from below ``layla_ref``."""
    names = set()
    for row in re.findall(r"^\| `.*", (DOCS / "reference" / "python.md").read_text(), re.M):
        first, second = (re.findall(r"`([\w.]+)`", cell) for cell in row.split("|")[1:3])
        module = first[0].removeprefix("layla_ref.")
        names |= {f"{module}.{name}" for name in second} if "." in first[0] else set(first)
    return names


def test_every_listed_name_exists(listed):
    for name in listed:
        module, _, last = f"layla_ref.{name}".rpartition(".")
        assert hasattr(import_module(module), last), name


def test_the_page_lists_what_the_package_exports(listed):
    assert {name for name in listed if "." not in name} == set(layla_ref.__all__)
    assert not hasattr(layla_ref, "nothing")


def test_what_the_first_release_showed_is_still_stable(listed):
    assert set(RELEASE_1.split()) - listed == set()


def test_the_manual_shows_only_stable_names_of_the_package_and_its_plots(listed):
    text = "".join(page.read_text(encoding="utf-8") for page in DOCS.rglob("*.md"))
    assert set(re.findall(r"(?<![\w./-])layla\.((?:plots\.)?\w+)\(", text)) - listed == set()


def test_every_kind_and_classic_game_is_exported():
    games = [
        game
        for name, game in vars(classic).items()
        if getattr(game, "__module__", "") == classic.__name__ and not name.startswith("_")
    ]
    for each in (*PLAIN_KINDS.values(), *games):
        assert getattr(layla_ref, each.__name__) is each
