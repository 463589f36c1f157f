"""Each feature of a study on a usual input, and on one that is ten times as large."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import layla_ref as layla
from layla_ref.plots import save
from tests.tools.benchmarks.measuring import Row, command, seconds, warm_up

ENTRANTS = ["tit-for-tat", "satisficing", "q-learning", "random"]


def experiment(size):
    return layla.Experiment(layla.cournot(players=3), "q-learning", rounds=1000, seeds=10 * size)


def tournament(size, folder):
    entered = layla.Tournament(layla.prisoners_dilemma(), ENTRANTS, rounds=1000, seeds=10 * size)
    return partial(layla.run_tournament, entered, jobs=1)


def tournament_command(size, folder):
    agents = ", ".join(f'{{ kind = "{kind}" }}' for kind in ENTRANTS)
    file = folder / "entrants.toml"
    file.write_text(f'rounds = 1000\ngame.kind = "prisoners_dilemma"\nagents = [{agents}]\n')
    return partial(command, "tournament", file, "--seeds", 10 * size, "--out", folder / "out")


def evolution(size, folder):
    return partial(tournament(1, folder)().evolve, population=100 * size)


def changing_game(size, folder):
    games = layla.stag_hunt(), layla.chicken()
    changes = [layla.Change(200 * n, game=games[n % 2]) for n in range(1, 5 * size)]
    played = layla.Experiment(games[0], "q-learning", rounds=1000 * size, changes=changes)
    return partial(layla.run, played, jobs=1)


def formula_game(size, folder):
    played = layla.Experiment(layla.bertrand(players=30 * size), "satisficing", rounds=1000)
    return partial(layla.run, played, jobs=1)


def kept_agents(size, folder):
    agents = layla.train(experiment(size), jobs=1)
    return lambda: (agents.save(folder / "agents.npz"), layla.load_agents(folder / "agents.npz"))


def deviation(size, folder):
    return partial(layla.probe, layla.train(experiment(size), jobs=1), experiment(size).game)


def tables_and_plot(size, folder):
    results = layla.run(experiment(size), jobs=1)
    plot = partial(layla.plots.cumulative, results)
    return lambda: (str(results), results.to_pandas(), save(plot(), folder / "plot.png"))


def beliefs(size, folder):
    played = layla.Experiment(layla.LoadGame(2, 2), rounds=1000, seeds=1)
    return partial(layla.explain_rounds, played, range(1000, 1, -100 // size))


FEATURES = {
    "a tournament of four, 10 seeds": tournament,
    "`layla tournament` of the same, with plots": tournament_command,
    "evolution of 100 members": evolution,
    "1,000 rounds with a change every 200": changing_game,
    "Bertrand with 30 players": formula_game,
    "saving and loading the agents of 10 seeds": kept_agents,
    "a forced deviation in 10 seeds": deviation,
    "the summary, a pandas table and a plot of 10 seeds": tables_and_plot,
    "explaining 10 rounds of one run": beliefs,
}


def small_and_large():
    warm_up()
    for name, prepare in FEATURES.items():
        times = []
        for size in 1, 1, 10:  # the first call loads libraries
            with TemporaryDirectory() as folder:
                times.append(seconds(prepare(size, Path(folder))))
        _, small, large = times
        yield Row(f"{name}, times ten", f"{large:.2f} s", f"as named, {small:.2f} s", large / small)
