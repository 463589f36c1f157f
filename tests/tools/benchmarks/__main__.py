"""Measure speed and memory, each beside its yardstick: ``nox -s bench [-- SECTION ...]``."""

import argparse
import os

# Before numpy and torch load. Child processes inherit it.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from tests.tools.benchmarks import commands, features, large_games, scaling, sharing, throughput

SECTIONS = {
    "throughput": throughput.against_open_spiel,
    "sizes": throughput.other_cases,
    "bandwidth": large_games.bandwidth,
    "memory": large_games.memory,
    "scaling": scaling.growth,
    "players": scaling.players,
    "workers": scaling.workers,
    "commands": commands.start_and_analyse,
    "oracle": commands.oracle,
    "features": features.small_and_large,
    "sharing": sharing.shared_batches,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    print("| Work | Measured | Beside | Ratio |\n|---|---|---|---|")
    for name in names:
        for row in SECTIONS[name]():
            print(row, flush=True)


if __name__ == "__main__":
    main()
