"""How a log tells a command that a clock sent from one that somebody chose."""

from ..core import Command

MARK = "timeout@"
"""The id of a command that was sent when time ran out starts with this."""


def timed_out(command: Command) -> bool:
    return command.by is None and (command.id or "").startswith(MARK)
