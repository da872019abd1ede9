"""A bound on a host's own Python. It counts lines and not time, so that play and audit agree."""

import sys
from collections.abc import Callable
from dis import get_instructions, hasjrel
from functools import lru_cache, wraps
from types import CodeType, FrameType
from typing import Any, ParamSpec, Self, TypeVar

from ...events import limits

P = ParamSpec("P")
T = TypeVar("T")
_OURS = __name__.partition(".")[0] + "."


class Fault(BaseException):
    """A fault in an extension. It is no `Exception`, so that a loop which catches those still ends."""


@lru_cache(maxsize=1024)
def _spins(code: CodeType) -> bool:
    """Python reports no line for a jump to itself, as in `while True: pass`."""
    return any(step.opcode in hasjrel and step.argval == step.offset for step in get_instructions(code))


class Lines:
    """Within it, the lines run outside Footfall are counted. It gives way to a debugger, or to coverage."""

    def __init__(self) -> None:
        self._run, self._tracing = 0, [False]

    def __enter__(self) -> Self:
        self._tracing.append(free := sys.gettrace() is None)
        if free:
            sys.settrace(self._call)
        return self

    def __exit__(self, *_: object) -> None:
        if self._tracing.pop():
            sys.settrace(None)

    def _call(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_globals.get("__name__", "").startswith(_OURS):
            return None
        frame.f_trace_opcodes = _spins(frame.f_code)
        return self._line

    def _line(self, frame: FrameType, event: str, _: object) -> Any:
        self._run += 1
        if self._run > limits.EXTENSION_LINES:
            raise Fault(f"it ran more than {limits.EXTENSION_LINES:,} lines")
        return self._line


def uncounted(function: Callable[P, T]) -> Callable[P, T]:
    """For Footfall's own work within an extension, which has its own limits, and is faster untraced."""

    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        if not isinstance(getattr(tracer := sys.gettrace(), "__self__", None), Lines):
            return function(*arguments, **options)
        sys.settrace(None)
        try:
            return function(*arguments, **options)
        finally:
            sys.settrace(tracer)

    return call
