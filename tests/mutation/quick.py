"""A pytest plugin for mutation runs, which ask only whether a test fails."""

from hypothesis import Phase, settings


def pytest_configure():
    settings.register_profile("unshrunk", settings(), phases=[Phase.explicit, Phase.generate])
    settings.load_profile("unshrunk")
