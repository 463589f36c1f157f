"""A pytest plugin for mutation runs, which ask only whether a test fails."""

import resource

from hypothesis import Phase, settings

MOST_BYTES = 2 * 2**30


def pytest_configure():
    # A mutant that loses a bound must not take the machine's memory with it.
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    settings.register_profile("unshrunk", settings(), phases=[Phase.explicit, Phase.generate])
    settings.load_profile("unshrunk")
