"""Turns Footfall's log lines on. A host with its own logging sets the `footfall` logger's level instead."""

import logging
from collections.abc import Callable
from typing import Any, TextIO

import structlog

from ..core.toolkit import LOGGER

_PROCESSORS: list[Any] = [
    structlog.processors.add_log_level,
    structlog.processors.TimeStamper(fmt="iso"),
    structlog.processors.format_exc_info,
    structlog.processors.JSONRenderer(),
]


class _AsJson(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: Any = {
            **(getattr(record, "fields", None) or {"event": record.getMessage()}),
            "exc_info": record.exc_info,
        }
        for processor in _PROCESSORS:
            line = processor(None, record.levelname.lower(), line)
        return str(line)


def start_logging(level: int = logging.DEBUG, stream: TextIO | None = None) -> Callable[[], None]:
    """Write one JSON object a line to `stream`, or standard error. Returns the call that stops it."""
    handler = logging.StreamHandler(stream)
    handler.setFormatter(_AsJson())
    before = LOGGER.level
    LOGGER.addHandler(handler)
    LOGGER.setLevel(level)

    def stop() -> None:
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(before)

    return stop
