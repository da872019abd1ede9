"""Footfall's log lines. They go to the standard `footfall` logger, silent until a host turns it on."""

import logging
import re
from contextlib import suppress
from functools import cache
from typing import Any

from .commands import Command

LOGGER = logging.getLogger("footfall")
LOGGER.addHandler(logging.NullHandler())
_TAKEN = {*dir(logging.makeLogRecord({})), "message", "asctime"}
"""A record's own attributes, which `logging` lets nobody overwrite."""


def log(level: int, event: str, /, **fields: Any) -> None:
    """It never raises: a line is not worth a command, whatever the host's context and handlers do."""
    with suppress(Exception):
        _logger().log(level, event, **fields)


@cache
def _logger() -> Any:
    """A structlog logger. Its fields reach handlers as the record's attributes, and in its message."""
    import structlog  # Slow to import, and most processes never log.

    render = structlog.processors.LogfmtRenderer(key_order=["event"])

    def for_logging(_: Any, __: str, fields: Any) -> dict[str, Any]:
        trace = fields.pop("exc_info", None)
        line = render(None, "", {re.sub(r"[\0- ]", "_", key): value for key, value in fields.items()})
        attributes = {key: value for key, value in fields.items() if key not in _TAKEN}
        return {"msg": line, "extra": {**attributes, "fields": fields}, "exc_info": trace}

    processors = [structlog.stdlib.filter_by_level, structlog.contextvars.merge_contextvars, for_logging]
    return structlog.wrap_logger(LOGGER, processors, structlog.stdlib.BoundLogger)


def about(encounter: str, version: int, command: Command) -> dict[str, Any]:
    """The fields that every line about a command carries."""
    return {
        "encounter": encounter,
        "version": version,
        "command": command.__struct_config__.tag,
        "seat": command.by,
    }
