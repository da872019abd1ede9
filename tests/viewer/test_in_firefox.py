"""The main tests again, in Debian's Firefox."""

import pytest
from browsing import FIREFOX, firefox
from test_an_evening import folder, test_a_whole_evening_from_a_bare_map  # noqa: F401
from test_live_table import test_two_seats_and_the_host_play_the_demo  # noqa: F401
from test_replay_page import test_the_board_shows_prices_modes_threats_pushes_and_teleports  # noqa: F401
from test_turns_at_the_table import test_a_turn_is_played_by_keyboard_alone  # noqa: F401


@pytest.fixture(scope="module")
def browser():
    if FIREFOX is None:
        pytest.skip("there is no firefox-esr on PATH")
    with firefox() as running:
        yield running
