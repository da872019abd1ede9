"""Random games are few and the same on every run. `FOOTFALL_GAMES=2000` hunts through fresh ones.

With `CI=true` a skipped test fails the run, since CI installs everything that a test could need.
"""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings

pytest.register_assert_rewrite("games", "properties")

HUNT = int(os.environ.get("FOOTFALL_GAMES", 0))

settings.register_profile(
    "footfall",
    max_examples=HUNT or 3,
    derandomize=not HUNT,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],  # A game follows from a seed, and a smaller seed is no simpler.
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("footfall")


class SkipsFail:
    def __init__(self):
        self.skipped = []

    def pytest_runtest_logreport(self, report):
        if report.skipped:
            self.skipped.append(report.nodeid)

    pytest_collectreport = pytest_runtest_logreport

    def pytest_sessionfinish(self, session):
        if self.skipped and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        for test in self.skipped:
            terminalreporter.write_line(f"CI allows no skip: {test}", red=True)


def pytest_configure(config):
    if os.environ.get("CI") == "true":
        config.pluginmanager.register(SkipsFail())
