"""What a host's own code does cannot harm a game, or another subscriber."""

import logging

import pytest
import structlog
from games import creature, start

from footfall.core import Act, Note

ADA = creature("ada", 0, 0)


@pytest.mark.parametrize("name", ["name", "message", "msg", "args", "two words", "fields", "getMessage"])
def test_a_context_variable_of_any_name_is_logged(name, caplog):
    with (
        caplog.at_level(logging.DEBUG, "footfall"),
        structlog.contextvars.bound_contextvars(**{name: "mine"}),
    ):
        start(ADA).submit(Note())
    assert caplog.records[0].fields[name] == "mine" and "=mine" in caplog.text


def test_a_handler_that_raises_costs_no_command_and_no_subscriber(caplog):
    game, heard = start(ADA), []
    game.subscribe(lambda commit: 1 / 0)
    game.subscribe(heard.append)
    with caplog.at_level(logging.DEBUG, "footfall"), caplog.filtering(lambda record: 1 / 0):
        assert [game.submit(Note())] == heard


@pytest.mark.parametrize("seat", [None, "ann"])
def test_each_subscriber_gets_tables_of_its_own(seat):
    game, heard = start(ADA), []
    game.subscribe(lambda commit: commit.events[0].paid.clear(), seat)
    game.subscribe(heard.append, seat)
    assert game.submit(Act("ada", "walk")).events[0].paid == heard[0].events[0].paid == {"seconds": 2}
