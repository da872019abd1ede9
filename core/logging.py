"""Footfall's log lines. They go to the standard `footfall` logger, silent until a host turns it on."""

import logging
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

LOGGER = logging.getLogger("footfall")
LOGGER.addHandler(logging.NullHandler())
_TAKEN = {*dir(logging.makeLogRecord({})), "message", "asctime"}
"""A record's own attributes, which `logging` lets nobody overwrite."""


class Logger:
    """Lines that share some fields. These reach handlers as the record's attributes, and in its `fields`."""

    def __init__(self, **context: object) -> None:
        self._context = context

    def __call__(self, level: int, event: str, /, **fields: object) -> None:
        """It never raises: a line is not worth a command, whatever the host's context and handlers do."""
        with suppress(Exception):
            self._bound.log(level, event, **fields)

    @cached_property
    def _bound(self) -> Any:
        import structlog  # Slow to import, and most processes never log.

        processors = [structlog.stdlib.filter_by_level, structlog.contextvars.merge_contextvars, _for_logging]
        return structlog.wrap_logger(LOGGER, processors, structlog.stdlib.BoundLogger).bind(**self._context)


class _Message(dict[str, object]):
    """It is rendered only if a handler asks for the record's text."""

    def __str__(self) -> str:
        from structlog.processors import LogfmtRenderer

        fields = {re.sub(r"[\0- ]", "_", key): value for key, value in self.items()}
        return LogfmtRenderer(key_order=["event"])(None, "", fields)


def _for_logging(_: Any, __: str, fields: Any) -> dict[str, Any]:
    trace = fields.pop("exc_info", None)
    attributes = {key: value for key, value in fields.items() if key not in _TAKEN}
    return {"msg": _Message(fields), "extra": {**attributes, "fields": fields}, "exc_info": trace}


log = Logger()
