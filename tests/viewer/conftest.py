import sys
from itertools import count
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent))

from browsing import CHROMIUM, Tab, Table, chromium

from footfall.adapters.server import Server
from footfall.adapters.viewer import replay_page


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so it must be gone before other areas' tests."""
    if CHROMIUM is None:
        pytest.skip("there is no Chromium on PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens an address. An error or a dialog on any page fails the test."""
    tabs = []

    def open_tab(url, **device):
        tabs.append(Tab(browser, url, **device))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def watch(visit, tmp_path):
    """Opens a store's replay from a file, with no network."""
    paths = (tmp_path / f"{n}.html" for n in count())

    def open_replay(store, version=0, device=None, **options):
        (path := next(paths)).write_text(replay_page(store, **options), encoding="utf-8")
        tab = visit(f"{path.as_uri()}#{version}", offline=True, **(device or {}))
        tab.shows(version)
        return tab

    return open_replay


@pytest.fixture
def table(visit, request):
    """Parametrized indirectly, it takes the server's options."""
    with Server(secret="a secret that is long enough for a test", **getattr(request, "param", {})) as server:
        table = Table(server, visit)
        with table.running:
            yield table
