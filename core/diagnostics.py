"""Footfall's log lines. They go to the standard `footfall` logger, silent until a host turns it on."""

import logging
from functools import cache
from typing import Any

from .commands import Command

LOGGER = logging.getLogger("footfall")
LOGGER.addHandler(logging.NullHandler())


@cache
def log() -> Any:
    """A structlog logger. Its fields reach handlers as the record's attributes, and in its message."""
    import structlog  # Slow to import, and most processes never log.

    def for_logging(_: Any, __: str, fields: Any) -> dict[str, Any]:
        trace = fields.pop("exc_info", None)
        line = structlog.processors.LogfmtRenderer(key_order=["event"])(None, "", dict(fields))
        return {"msg": line, "extra": {"fields": fields, **fields}, "exc_info": trace}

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
