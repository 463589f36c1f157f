"""Test the tests: run mutmut over the normative modules, and fail under 95% killed."""

import json
import sys
from argparse import ArgumentParser
from hashlib import sha256
from pathlib import Path

from tests.tools.mutation.score import REQUIRED_PERCENT, counts, listing, passes, row, unkilled
from tests.tools.mutation.trial import copy_project, judge

ROOT = Path(__file__).parents[3]
OUT = ROOT / "build" / "mutation"
COPY, LEDGER, SURVIVORS = OUT / "copy", OUT / "verdicts.json", OUT / "survivors.txt"


def normative_modules():
    package = ROOT / "layla_ref"
    folders = (package / name for name in (".", "games", "utility", "strategy", "social"))
    paths = (path for folder in folders for path in sorted(folder.glob("[!_]*.py")))
    return [path.relative_to(package).with_suffix("").as_posix() for path in paths]


def parse_arguments():
    parser = ArgumentParser(prog="nox -s mutation --", description=__doc__)
    parser.add_argument("modules", nargs="*", help="such as social/pom (default: all)")
    parser.add_argument(
        "--survivors",
        action="store_true",
        help="keep the last run's kills in the modules whose source has not changed",
    )
    parser.add_argument("--jobs", type=int, default=1, help="mutants to test at once (default: 1)")
    arguments, known = parser.parse_args(), normative_modules()
    if unknown := sorted(set(arguments.modules) - set(known)):
        parser.error(f"{unknown[0]} is not one of the normative modules: {', '.join(known)}")
    arguments.modules = arguments.modules or known
    return arguments


def tried(module, earlier, jobs):
    """A module's entry in the ledger. The names of mutants hold only for the same source."""
    source = sha256((COPY / "layla_ref" / f"{module}.py").read_bytes()).hexdigest()
    if earlier is None or earlier["source"] != source:
        return {"source": source, "mutants": judge(COPY, module, jobs=jobs)}
    again = unkilled(earlier["mutants"])
    verdicts = judge(COPY, module, again, jobs) if again else {}
    return {"source": source, "mutants": earlier["mutants"] | verdicts}


def main():
    arguments = parse_arguments()
    copy_project(ROOT, COPY)
    ledger, mutants = json.loads(LEDGER.read_bytes()) if LEDGER.exists() else {}, {}
    print(row("module", ["mutants", "killed", "survived", "other"]))
    for module in arguments.modules:
        earlier = ledger.get(module) if arguments.survivors else None
        ledger[module] = tried(module, earlier, arguments.jobs)
        mutants |= ledger[module]["mutants"]
        LEDGER.write_text(json.dumps(ledger), encoding="utf-8")
        SURVIVORS.write_text(listing(mutants), encoding="utf-8")
        print(row(module, counts(ledger[module]["mutants"])), flush=True)
    total, killed, *_ = totals = counts(mutants)
    print(row("all", totals))
    if total:
        print(f"{killed / total:.1%} killed, and {REQUIRED_PERCENT}% required. See {SURVIVORS}")
    return 0 if passes(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
