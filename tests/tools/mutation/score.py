"""Count the verdicts. Only a failed test is a kill, and every mutant counts."""

REQUIRED_PERCENT = 95


def unkilled(mutants):
    return [name for name, mutant in mutants.items() if mutant["verdict"] != "killed"]


def counts(mutants):
    """All mutants, the killed, the survivors, and those with no test or no verdict."""
    verdicts = [mutant["verdict"] for mutant in mutants.values()]
    killed, survived = verdicts.count("killed"), verdicts.count("survived")
    return len(verdicts), killed, survived, len(verdicts) - killed - survived


def passes(mutants):
    total, killed, *_ = counts(mutants)
    return 100 * killed >= REQUIRED_PERCENT * total


def row(label, cells):
    return f"{label:<26}" + "".join(f"{cell:>10}" for cell in cells)


def listing(mutants):
    """What each mutant that was not killed changed."""
    return "".join(
        "\n".join([f"{name}: {mutants[name]['verdict']}", *mutants[name]["change"], "\n"])
        for name in unkilled(mutants)
    )
