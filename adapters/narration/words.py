"""Small phrases."""

from collections.abc import Iterable, Sequence

from ...core.toolkit import spelt, tidy, total
from ...events.values import Number, Working

VERBS = {"fly": "flies"}
"""Any other mode adds an s."""


def spaced(keyword: str) -> str:
    return keyword.replace("_", " ")


def figure(number: Number) -> str:
    return f"{number if type(number) is int else tidy(round(number, 2)):,}"


def counted(number: Number, noun: str) -> str:
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def amount(number: Number, unit: str) -> str:
    """So much of a unit or a pool, whose name may be a plural: 1 second, 2 seconds, 1 m."""
    return f"{figure(number)} {spaced(unit.removesuffix('s') if number == 1 and unit[2:] else unit)}"


def worked(working: Working, result: Number, unit: str = "") -> str:
    """A rule's own sum, and its result: `7 × 0.75 uphill = 5.25, rounded up to 6 miles`."""
    exact, told = total(working), amount(result, unit).rstrip()
    if len(working) < 2:
        return told
    if exact == result:
        return f"{spelt(working)} = {told}"
    return f"{spelt(working)} = {figure(exact)}, rounded {'up' if exact < result else 'down'} to {told}"


def listed(parts: Iterable[str]) -> str:
    *others, last = list(parts) or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def square(at: Sequence[int]) -> str:
    """An altitude of 0 goes without saying."""
    return f"({', '.join(map(str, at if at[2:] and at[2] else at[:2]))})"


def duration(seconds: Number) -> str:
    """In the largest unit that there are two of, or exactly one."""
    units = {"day": 86_400, "hour": 3_600, "minute": 60}
    fitting = (unit for unit, length in units.items() if seconds == length or seconds >= 2 * length)
    unit = next(fitting, "second")
    return counted(seconds / units.get(unit, 1), unit)


def literal(value: object) -> str:
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
