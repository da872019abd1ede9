"""Turns Footfall's log lines on. A host with its own logging sets the `footfall` logger's level instead."""

import logging
from collections.abc import Callable
from typing import TextIO

import structlog

from ..core.diagnostics import LOGGER


def start_logging(level: int = logging.DEBUG, stream: TextIO | None = None) -> Callable[[], None]:
    """Write one JSON object a line to `stream`, or standard error. Returns the call that stops it."""
    handler = logging.StreamHandler(stream)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                _own_fields,
                structlog.processors.add_log_level,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.format_exc_info,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.JSONRenderer(),
            ]
        )
    )
    before = LOGGER.level
    LOGGER.addHandler(handler)
    LOGGER.setLevel(level)

    def stop() -> None:
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(before)

    return stop


def _own_fields(_: object, __: str, line: structlog.typing.EventDict) -> structlog.typing.EventDict:
    return {**line, **getattr(line["_record"], "fields", {})}
