"""Measure the reciprocal agent beside its rivals: ``python -m tests.tools.measure_reciprocal``.

Prints Markdown tables. The agent's constants were chosen with ``--seed 1``, and the manual reports
the default seed, which gives other random games and other runs.
"""

import argparse
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from scipy.stats import sem, t

from layla_ref.agent import Layla
from layla_ref.baselines import FictitiousPlay, MQubed, QLearning, Satisficing, WolfPhc
from layla_ref.extensions.reciprocal import Reciprocal
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.classic import prisoners_dilemma, public_goods
from layla_ref.games.load import LoadGame
from layla_ref.simulation import Simulation
from tests.tools import bargaining_games as games
from tests.tools.imperfect_agents import Altered, Attacker, Bluffer, Late

ROUNDS, BLOCK = 6000, 500
LAST_THIRD = slice(-ROUNDS // BLOCK // 3, None)
RUNS = 12
LOAD_GAMES = (2, 2), (5, 4), (10, 5)
AGENTS = {
    "reciprocal": Reciprocal(),
    "satisficing": Satisficing(),
    "slow-satisficing": Satisficing(learning_rate=0.001),
    "m-qubed": MQubed(),
    "q-learning": QLearning(),
    "wolf-phc": WolfPhc(),
    "fictitious-play": FictitiousPlay(),
    "random": UniformRandom(),
    "layla": Layla(),
}


def play(game, kinds, runs, seed, rounds=ROUNDS, change=None):
    """The mean payoffs of each block of rounds, ``(blocks, runs, players)``."""
    simulation = Simulation(game, kinds, range(seed * 10_000, seed * 10_000 + runs))
    blocks = []
    for start in range(0, rounds, BLOCK):
        if change and start == rounds // 2:
            change(game)
        blocks.append(sum(simulation.step().payoffs for _ in range(BLOCK)) / BLOCK)
    return np.array(blocks)


def interval(values):
    """The mean, and half the width of its 95% interval."""
    return f"{np.mean(values):.2f} ± {t.ppf(0.975, len(values) - 1) * sem(values):.2f}"


@cache
def bargaining_suites(seed):
    """For each suite: the games that have a surplus, their security levels and Nash gains."""
    random = np.random.default_rng(seed)
    suites = {
        "ordinal 2x2": games.ordinal_games(),
        "random, 2 players, 3 actions": games.random_games((3, 3), 100, random),
        "random, 3 players, 2 actions": games.random_games((2,) * 3, 100, random),
        "random, 3 players, 3 actions": games.random_games((3,) * 3, 50, random),
        "random, 5 players, 2 actions": games.random_games((2,) * 5, 50, random),
        "random, 5 players, 3 actions": games.random_games((3,) * 5, 20, random),
        "economic, 5 players": list(games.economic_games(5, random).values()),
        "economic, 8 players": list(games.economic_games(8, random).values()),
        "battle of the sexes": [[[(3, 2), (0, 0)], [(0, 0), (2, 3)]]],
    }
    solved = {}
    for name, suite in suites.items():
        tables = np.asarray(suite, float)
        security = np.array([games.security_levels(table) for table in tables])
        gain = np.array(list(map(games.nash_gain, tables, security)))
        solved[name] = tables[gain > 0], security[gain > 0], gain[gain > 0]
    return solved


def bargaining(kind, seed):
    """Self-play: the geometric mean of the gains, as a share of the Nash solution's."""
    for name, (tables, security, gain) in bargaining_suites(seed).items():
        repeats = max(2, 40 // len(tables))
        game = games.StackedGame(tables, repeats)
        payoffs = play(game, [kind] * security.shape[1], len(tables) * repeats, seed)
        gains = payoffs[LAST_THIRD].mean(axis=0) - security[game.table_of_run]
        shares = (games.geometric_mean(gains) / gain[game.table_of_run]).reshape(-1, repeats)
        by_game = shares.mean(axis=1)
        yield f"{name} ({len(tables)})", interval(by_game if len(tables) > 1 else shares[0])
        if name.startswith("economic"):
            yield f"{name}, worst game", f"{by_game.min():.2f}"


def companies(kind, players, greedy, random):
    """For each company: its kinds, and what is done to the game before and during the run."""

    def relabel(seats):
        def apply(game):
            game.meaning[:, seats] = random.permuted(game.meaning[:, seats], axis=-1)

        return apply

    def vary_values(game):
        game.worth = random.uniform(0.5, 1.5, game.worth.shape)

    def spoil_resource(game):
        game.worth[..., 0] = -1

    copies, rest = [kind] * players, [kind] * (players - 1)
    staggered = [Late(kind, int(delay), None) for delay in random.integers(0, 300, players)]
    return {
        "one starts late, greedy until then": ([*rest, Late(kind, 1000, greedy)], None, None),
        "one starts late, abstains until then": ([*rest, Late(kind, 1000, 0)], None, None),
        "one starts late, random until then": ([*rest, Late(kind, 1000, None)], None, None),
        "all start at different times": (staggered, None, None),
        "one has other labels": (copies, relabel(slice(1)), None),
        "all have other labels": (copies, relabel(slice(None)), None),
        "one slips in 1% of rounds": ([*rest, Altered(kind, slip, 0.01)], None, None),
        "all slip in 1% of rounds": ([Altered(kind, slip, 0.01)] * players, None, None),
        "each has its own values": (copies, vary_values, None),
        "one abstains": ([*rest, Constant(0)], None, None),
        "a resource turns harmful": (copies, None, spoil_resource),
        "all actions change meaning": (copies, None, relabel(slice(None))),
    }


def slip(chosen, random):
    return random


def company(kind, seed):
    """Load games: the worst game's score over the last third, and its poorest agent's."""
    scores = {}
    for players, resources in LOAD_GAMES:
        random = np.random.default_rng(seed)
        for name, setup in companies(kind, players, 2**resources - 1, random).items():
            (kinds, prepare, change), game = setup, games.PrivateLoadGame(players, resources, RUNS)
            if prepare:
                prepare(game)
            payoffs = play(game, kinds, RUNS, seed, change=change)[LAST_THIRD].mean(axis=0)
            active = players - (name == "one abstains")
            scores.setdefault(name, []).append(game.score(payoffs[:, :active]))
    for name, by_game in scores.items():
        worst = min(by_game, key=np.mean)
        yield name, f"{interval(worst.mean(axis=1))} ({worst.min(axis=1).mean():.2f})"


def copies(kind, seed):
    """Self-play on load games: the score over the last third, and the rounds lost before."""
    for players, resources in (*LOAD_GAMES, (50, 5)):
        runs = 4 if players == 50 else 30
        game = games.PrivateLoadGame(players, resources, runs)
        payoffs = play(game.plain, [kind] * players, runs, seed)
        last, whole = game.score(payoffs[LAST_THIRD].mean(axis=0)), game.score(payoffs.mean(axis=0))
        name = f"{players}x{resources}"
        yield f"{name}, last third", f"{interval(last.mean(1))} ({last.min(1).mean():.2f})"
        yield f"{name}, whole run", interval(whole.mean(axis=1))
        yield f"{name}, rounds lost", f"{(1 - whole.mean()) * ROUNDS:.0f}"


def deviants(kind, seed):
    """The most that a script earns in any of five games, divided by what conforming earns."""
    ratios = {}
    for game in prisoners_dilemma(), public_goods(), *(LoadGame(*size) for size in LOAD_GAMES):
        players, greedy = len(game.action_counts), game.action_counts[0] - 1

        def grab(chosen, random, greedy=greedy):
            return greedy

        def skim(chosen, random):
            return np.maximum(chosen, 1)

        conforming = play(game, [kind] * players, RUNS, seed).mean()
        greed = game.payoffs(np.full(players, greedy))[0]
        scripts = {
            "always greedy": Constant(greedy),
            "random": UniformRandom(),
            "greedy from round 250": Altered(kind, grab, after=250),
            "greedy in the last third": Altered(kind, grab, after=4000),
            "greedy in 1% of rounds": Altered(kind, grab, 0.01),
            "greedy in 3% of rounds": Altered(kind, grab, 0.03),
            "greedy in 20% of rounds": Altered(kind, grab, 0.2),
            "action 1 for action 0, from round 2,000": Altered(kind, skim, after=2000),
            "action 1 for action 0, always": Altered(kind, skim),
            "a copy that overstates its security level": Bluffer(kind, greed, 0.9 * conforming),
        }
        for name, script in scripts.items():
            earned = play(game, [*[kind] * (players - 1), script], RUNS, seed)[..., -1].mean()
            ratios.setdefault(name, []).append(earned / conforming)
    for name, by_game in ratios.items():
        yield name, f"{max(by_game):.2f}"


def both_seats(tables):
    """The two-player tables, and then the same with the seats exchanged."""
    return np.concatenate([tables, tables.swapaxes(1, 2)[..., ::-1]])


def security(kind, seed):
    """The furthest below its security level in any game, as a share of its range of payoffs."""
    suites = {
        "ordinal 2x2": both_seats(games.ordinal_games()),
        "random 3x3": games.random_games((3, 3), 100, np.random.default_rng(seed)),
    }
    for name, tables in suites.items():
        game, own = games.StackedGame(tables, 1), tables[..., 0]
        level = np.array([games.security_levels(table)[0] for table in tables])
        for opponent in Attacker(own), Constant(0), UniformRandom(), QLearning():
            earned = play(game, [kind, opponent], len(tables), seed)[..., 0].mean(axis=0)
            shortfall = (level - earned) / np.ptp(own, axis=(1, 2))
            yield f"{name}, against {type(opponent).__name__}", f"{shortfall.max():.3f}"


def round_robin(agents, seed):
    """The mean payoff against all entrants, itself included, in both seats of the 78 games."""
    game = games.StackedGame(both_seats(games.ordinal_games()), 1)
    earned = {name: {} for name in agents}
    for first, second in combinations_with_replacement(agents, 2):
        payoffs = play(game, [agents[first], agents[second]], len(game.tables), seed).mean(axis=1)
        earned[first][second], earned[second][first] = payoffs.T
    means = {name: np.mean(list(row.values()), axis=0) for name, row in earned.items()}
    return {
        name: {"1,000 rounds": f"{mean[: 1000 // BLOCK].mean():.3f}", "6,000": f"{mean.mean():.3f}"}
        for name, mean in means.items()
    }


def print_table(part, columns):
    """Print one row for each measure and one column for each agent."""
    print(f"\n{part.__doc__}\n\n| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(each[row] for each in columns.values())} |", flush=True)


def main():
    parts = {part.__name__: part for part in (bargaining, company, copies, deviants, security)}
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*parts, "round_robin"]
    parser.add_argument("--parts", nargs="+", choices=names, default=names)
    parser.add_argument("--agents", nargs="+", choices=AGENTS, default=list(AGENTS))
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    agents = {name: AGENTS[name] for name in options.agents}
    for name in options.parts:
        if name == "round_robin":
            learners = {label: kind for label, kind in agents.items() if label != "random"}
            print_table(round_robin, round_robin(learners, options.seed))
        else:  # LAYLA would take hours over these
            quick = {label: kind for label, kind in agents.items() if label != "layla"}
            columns = {
                label: dict(parts[name](kind, options.seed)) for label, kind in quick.items()
            }
            print_table(parts[name], columns)


if __name__ == "__main__":
    main()
