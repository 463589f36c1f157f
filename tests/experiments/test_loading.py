import sys
from dataclasses import dataclass, replace

import pytest

from layla_ref import (
    Constant,
    CustomAgent,
    Experiment,
    InputError,
    Layla,
    LoadGame,
    Noise,
    QLearning,
    ReferenceLines,
    Settings,
    UniformRandom,
    load,
    load_game,
    load_sweep,
    read_experiments,
    run,
    run_sweep,
)
from layla_ref.baselines.deceiver import Deceiver
from layla_ref.experiments.config.agent_tables import AGENT_FORMS
from layla_ref.experiments.config.description import describe
from layla_ref.experiments.config.presets import PRESETS
from layla_ref.experiments.config.tables import point_text
from tests.experiments.support import GAME, written

LAYLA = GAME + '[[agents]]\nkind = "layla"\n'


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_what_its_name_says_and_is_scored_well_after_exploring(name):
    experiment = load(name)
    settings = experiment.kinds[0].settings
    assert name == f"load-{experiment.game.players}x{experiment.game.resources}"
    assert experiment.rounds * 2 // 3 >= 2 * settings.max_exploration


def test_seats_are_filled_in_order_and_one_table_takes_the_rest(tmp_path):
    text = (
        f'seeds = [7, 8]\n{GAME}[noise]\naction = 0.1\n[[agents]]\nkind = "greedy"\ncount = 1\n'
        '[[agents]]\nkind = "layla"\nneighbourhood = [[1], [2], [0, 1]]\n'
    )
    experiment = load(written(tmp_path, text))
    listed = Layla(Settings(neighbourhood=((1,), (2,), (0, 1))))
    assert experiment.kinds == (Constant(3), listed, listed)
    assert (experiment.seed_list, experiment.noise) == ([7, 8], Noise(action=0.1))


def test_a_deceiver_turns_greedy_unless_told_otherwise(tmp_path):
    text = GAME + '[[agents]]\nkind = "deceiver"\nafter = 5\ninner = { kind = "random" }\n'
    assert load(written(tmp_path, text)).kinds[0] == Deceiver(UniformRandom(), 5, 3)


@pytest.mark.parametrize("kind", AGENT_FORMS)
def test_every_kind_plays_and_comes_back_from_its_results(tmp_path, kind):
    needed = {"constant": "action = 1", "deceiver": "after = 2"}.get(kind, "")
    text = (
        f'rounds = 4\nseeds = 1\n[game]\nkind = "prisoners_dilemma"\n[[agents]]\nkind = "{kind}"\n'
    )
    experiment = load(written(tmp_path, text + needed))
    run(experiment, tmp_path / "out")
    assert read_experiments(tmp_path / "out")[0].kinds == experiment.kinds


def test_a_file_as_people_type_it_equals_the_clean_one(tmp_path):
    clean = load(written(tmp_path, f'rounds = 1000\n{LAYLA}dialect = "slides"\nhidden_units = 4'))
    messy = (
        '\ufeff# étude\r\n\r\n Rounds\t= 1e3\r\n[Game]\r\nKind = " Load"\r\nplayers = 3.0\r\n'
        'resources = 2  \r\n[[AGENTS]]\r\nkind = "LAYLA"\r\ndialect = "Slides"\r\nhidden-units = 4'
    )
    assert describe(load(written(tmp_path, messy))) == describe(clean)


def test_a_game_file_is_found_beside_the_experiment_file(tmp_path):
    written(tmp_path, "a,b,u,v\nx,x,1,2\ny,x,3,4\n", "game.csv")
    file = written(tmp_path, '[game]\nkind = "file"\npath = "game.csv"\n')
    assert load_game(file).table.tolist() == [[[1, 2]], [[3, 4]]]
    assert load(tmp_path / "game.csv").kinds == (Layla(),) * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rounds = \n", "not valid TOML.*line 1"),
        ("", "the key 'game' is missing"),
        ("round = 5\n" + GAME, "unknown key 'round'; did you mean 'rounds'"),
        ("rounds = 5\nRounds = 6\n" + GAME, "'rounds' is given twice"),
        ("rounds = true\n" + GAME, "rounds should be a valid integer, not true"),
        ("rounds = 2020-01-01\n" + GAME, "rounds should be a valid integer"),
        ("rounds = 0\n" + GAME, "rounds must be from 1"),
        ("seeds = 1e15\n" + GAME, "seeds must number from 1 to 100,000"),
        ("seeds = [1, 1]\n" + GAME, "a seed twice"),
        ("seeds = [-1]\n" + GAME, "seeds go from 0"),
        ('seeds = [1, "b"]\n' + GAME, r"seeds\[1\] should be a valid integer"),
        ("version = 2\nnovelty = 1\n" + GAME, "version 2 .* upgrade"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("a = " + "[" * 40 + "]" * 40, "nested too deeply", id="nested"),
        pytest.param("a." * 20_000 + "a = 1", "dotted key is limited", id="dotted"),
        pytest.param("[" + "'a' . \"b\"." * 99 + "a]", "dotted key is limited", id="quoted"),
        pytest.param(
            f"seeds = 100_000\n{LAYLA}[sweep]\nagents.compromise = {[*range(1000)]}",
            "the history would have at least 30,000,000 rows",
            id="seeds",
        ),
        pytest.param(
            f"{GAME}value = {[1] * 9999}\n[[cases]]\nname = 'a'\n" + "[[cases]]\n" * 999,
            "may come to 5 MB",
            id="copies",
        ),
        (LAYLA + "name = 3", "name should be some text"),
        (LAYLA + "[lines]\nfiar = 3", "lines: .*did you mean 'fair'"),
        (LAYLA + "[sweep]\nagents = [1]", "should be a table or a list of tables"),
        (LAYLA + "[sweep]\nchanges.round = [1]", r"no \[\[changes\]\] table"),
        pytest.param("#" * 1_000_001, "limited to 1 MB", id="large"),
        ('[game]\nkind = "laod"', "game: unknown kind 'laod'; did you mean 'load'"),
        ('[game]\nkind = "load"\nplayers = 2', "game: the key 'resources' is missing"),
        (GAME + "value = nan", "game: value should be a finite number"),
        (GAME + "value = [1, 2, 3]", "game: value must be one number, or 2"),
        (GAME + "[noise]\naction = 2", "noise: action noise must be between"),
        (LAYLA + "compromse = 1", r"agents\[0\]: .*did you mean 'compromise'"),
        (LAYLA + "delta = 2", r"agents\[0\]: delta should be less than or equal to 1"),
        (LAYLA + 'dialect = "slide"', "dialect: .*did you mean 'slides'"),
        (LAYLA + 'utility = "exakt"', "utility: .*did you mean 'exact'"),
        (LAYLA + "count = 2", "fill 2 seats, but the game has 3 players"),
        (LAYLA + "count = -1", "count should be a whole number"),
        (LAYLA + "neighbourhood = [[0], [0], [0]]", "seat 0 as its own neighbour"),
        (GAME + '[[agents]]\nkind = "json:loads"', "unknown kind"),
        ('[game]\nkind = "chicken"\n[[agents]]\nkind = "greedy"', "seat 0 has no greedy action"),
        (LAYLA + "[sweep]\nagents.delta = 1", "sweep: agents.delta must be a list"),
        (LAYLA + "[sweep]\nagents.detla = [1]", "did you mean 'delta'"),
        (LAYLA + "[sweep]\nagents.delta = [1, 7]", "where agents.delta = 7"),
        (LAYLA + f"[sweep]\ngame.value = {[1] * 40}\ngame.cost = {[1] * 40}", "1,000 points"),
        (LAYLA + '[[cases]]\nname = "a"\n[[cases]]\nname = "a"', "another case is named"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"study\.toml: .*{message}"):
        load_sweep(written(tmp_path, text))


def test_a_grid_of_single_numbers_is_played_once_its_payoffs_are_declared(tmp_path):
    grid = written(tmp_path, ",l,r\nu,1,2\nd,3,4\n", "grid.csv")
    assert load_sweep(grid, payoffs="zero-sum")[0].game.table[0, 1].tolist() == [2, -2]
    with pytest.raises(InputError, match=r"under \[game\]"):
        load_sweep("load-2x2", payoffs="zero-sum")


def test_too_many_agents_in_all_points_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("layla_ref.experiments.config.loading.MAX_AGENTS", 5)
    with pytest.raises(InputError, match="may seat 5 agents"):
        load_sweep(written(tmp_path, LAYLA + "[sweep]\nagents.delta = [0, 1]"))


def test_a_misspelt_preset_gets_the_nearest():
    with pytest.raises(InputError, match="did you mean 'load-5x4'"):
        load("lod-5x4")


def test_a_sweep_plays_every_combination_on_the_kinds_that_have_the_key(tmp_path):
    file = written(
        tmp_path,
        LAYLA + '[[agents]]\nkind = "greedy"\n[sweep]\n"agents.1.count" = [0, 2]\n'
        "agents.compromise = [0, 0.5]\n",
    )
    found = [
        (each.kinds.count(Constant(3)), each.kinds[0].settings.compromise)
        for each in load_sweep(file)
    ]
    assert found == [(0, 0), (0, 0.5), (2, 0), (2, 0.5)]
    with pytest.raises(InputError, match="is a sweep"):
        load(file)


def test_a_sweep_replaces_whole_tables(tmp_path):
    text = (
        f'{LAYLA}[[agents]]\nkind = "random"\ncount = 2\n[sweep]\n'
        'agents.1 = [{ kind = "greedy" }, { kind = "q-learning", warmup = 7, count = 3 }]\n'
    )
    greedy, learners = load_sweep(written(tmp_path, text))
    assert greedy.kinds == (Layla(), Constant(3), Constant(3))
    assert learners.kinds == (QLearning(warmup=7),) * 3  # the table without a count is left empty
    assert point_text(greedy.varied) == "agents.1 = greedy"
    text = (
        f'{GAME}[sweep]\n"agents.name" = ["x"]\ngame = [{{ kind = "chicken" }}]\n'
        'agents = [{ kind = "random" }, [{ kind = "layla" }, { kind = "random" }]]'
    )
    alike, mixed = load_sweep(written(tmp_path, text))
    assert (alike.kinds, mixed.kinds) == ((UniformRandom(),) * 2, (Layla(), UniformRandom()))
    assert alike.names == mixed.names == ["x", "x"]


def test_names_and_lines_reach_the_results_and_come_back(tmp_path):
    text = (
        f'rounds = 3\n{GAME}[lines]\ngreedy = 1\nfair = 2.5\n[[agents]]\nkind = "random"\n'
        'name = "early"\n[[agents]]\nkind = "random"\ncount = 2\n'
    )
    results = run(load(written(tmp_path, text)), tmp_path / "out")
    assert results.experiment.groups == [("early", range(1)), ("random", range(1, 3))]
    assert (results.lines.greedy, results.lines.fair) == (1, 2.5)
    (again,) = read_experiments(tmp_path / "out")
    assert (again.names, again.lines) == (["early", None, None], ReferenceLines(greedy=1, fair=2.5))


@dataclass(frozen=True)
class Explorer(UniformRandom):
    rounds: int

    def exploration_rounds(self, action_counts, seat):
        return self.rounds


def test_the_default_length_suits_the_agent_that_explores_longest(tmp_path):
    short = Experiment(LoadGame(2, 2), [Explorer(10), "random"])
    assert short.rounds == 3000
    assert replace(short, agents=[Explorer(10), Explorer(2100)]).rounds == 9000
    assert Experiment(LoadGame(2, 2)).rounds == 6000
    crowd = Experiment(LoadGame(50, 5), "reciprocal")
    assert crowd.rounds >= 3 * crowd.kinds[0].exploration_rounds(crowd.game.action_counts, 0)
    assert replace(short, agents=Explorer(2100), rounds=3000).rounds == 3000
    text = GAME + '[[agents]]\nkind = "q-learning"\n[sweep]\nagents.warmup = [1, 3000]'
    assert [each.rounds for each in load_sweep(written(tmp_path, text))] == [9000, 9000]


class Idler:
    def __init__(self, seat): ...

    def act(self):
        return 0

    def observe(self, joint, payoff): ...


def test_an_agent_can_be_a_name_or_a_class():
    game = LoadGame(4, 2)
    assert Experiment(game, "Q-learning").kinds == (QLearning(),) * 4
    kinds = Experiment(game, ["greedy", Layla, Idler, QLearning()]).kinds
    assert kinds == (Constant(3), Layla(), CustomAgent(Idler), QLearning())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"agents": "q-lerning"}, "did you mean 'q-learning'"),
        ({"agents": Constant}, r"write Constant\(...\).*'action' is missing"),
        ({"agents": Idler(None)}, r"a class \(not an object of it\)"),
        ({"agents": Settings()}, r"write Layla\(\), Layla\(Settings"),
        ({"game": "load-5x4"}, "is not a game; .*load_game"),
        ({"names": "ab"}, "names must be a list"),
        ({"rounds": 2.5}, "a whole number"),
        ({"lines": ReferenceLines(fair=float("nan"))}, "finite"),
    ],
)
def test_a_slip_in_python_is_told_what_to_write(keys, message):
    with pytest.raises(InputError, match=message):
        Experiment(**{"game": LoadGame(2, 2), **keys})


def test_a_spreadsheet_is_told_to_become_csv(tmp_path):
    (file := tmp_path / "game.XLSX").write_bytes(b"PK\x03\x04\x9c\xff")
    for read in (load, load_game):
        with pytest.raises(InputError, match=r"game\.XLSX: .*save the sheet .* as a \.csv file"):
            read(file)


def test_the_defaults_of_each_dialect_are_stored_and_come_back(tmp_path):
    sweep = '[sweep]\nagents.dialect = ["paper", "slides"]'
    text = f'rounds = 2\nseeds = 1\n{LAYLA}ranks = "all"\n{sweep}'
    run_sweep(load_sweep(written(tmp_path, text)), tmp_path / "out")
    found = [each.kinds[0].settings for each in read_experiments(tmp_path / "out")]
    assert found == [Settings(ranks=None), Settings(ranks=None, dialect="slides")]
    assert found[0].delta != found[1].delta


def test_cases_change_keys_or_replace_tables(tmp_path):
    text = (
        LAYLA
        + '[[cases]]\nname = "more"\nrounds = 9\ngame.players = 4\n[[cases]]\nname = "other"\n'
        'game = { kind = "chicken" }\nagents = [{ kind = "random" }]\n'
    )
    more, other = load_sweep(written(tmp_path, text))
    assert (more.varied, more.rounds, more.kinds) == ({"case": "more"}, 9, (Layla(),) * 4)
    assert other.kinds == (UniformRandom(),) * 2


PLUGIN = """
class Stubborn:
    def __init__(self, seat, action=0, mood="calm"): self.action = action
    def act(self): return self.action
    def observe(self, joint, payoff): pass

class Flat:
    def __init__(self, seat, level=0.0): self.level = level
    def learn(self, joint, payoff): pass
    def predict(self, joint): return self.level
"""


def test_an_installed_package_adds_kinds_and_models(tmp_path, monkeypatch):
    written(tmp_path, PLUGIN, "my_agents.py")
    (info := tmp_path / "my_agents-1.dist-info").mkdir()
    written(info, "Name: my-agents\nVersion: 1\n", "METADATA")
    points = "[layla_ref.agents]\nstubborn = my_agents:Stubborn\n[layla_ref.utility_models]\n"
    written(info, points + "flat = my_agents:Flat\n", "entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path)
    text = (
        f'rounds = 3\nseeds = 1\n{LAYLA}utility = "flat"\nutility_options = {{ level = 2 }}\n'
        '[[agents]]\nkind = "stubborn"\ncount = 1\naction = 2\n'
    )
    results = run(load(written(tmp_path, text)))
    del sys.modules["my_agents"]
    assert (results.record.action[..., 2] == 2).all()
    assert results.experiment.agents[0]["utility"] == "flat"
    assert results.experiment.agents[1] == {
        "kind": "stubborn",
        "action": 2,
        "mood": "calm",
        "count": 1,
    }
