"""Random games are few and the same on every run. `--hypothesis-profile=long` hunts through fresh ones.

With `CI=true` a skipped test fails the run, since CI installs everything that a test could need.
"""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings

pytest.register_assert_rewrite("games", "properties")

settings.register_profile(
    "quick",
    max_examples=3,  # The first is always the simplest.
    stateful_step_count=50,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),  # A whole game is a large and slow example.
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=100, derandomize=False, print_blob=True
)
settings.load_profile("quick")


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
