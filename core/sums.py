"""Arithmetic that remembers its steps, so that the words for a figure cannot disagree with it."""

from fractions import Fraction
from operator import add, mul, sub
from typing import Any, Self

from ..events import Number, Term, Working

_OPERATIONS: dict[str, Any] = {"+": add, "-": sub, "*": mul, "/": Fraction, "at_most": min, "at_least": max}
_SIGNS = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ ", "at_most": ", at most ", "at_least": ", at least "}


def tidy(number: Number | Fraction) -> Number:
    """For showing: without float noise, and without a needless `.0`."""
    if isinstance(number, int):
        return int(number)
    rounded = round(float(number) if isinstance(number, Fraction) else number, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def _exact(number: Number) -> int | Fraction:
    """A float is taken as it is written, so that 0.1 is a tenth."""
    return int(number) if isinstance(number, int) else Fraction(str(number))


class Worked(int):
    """A whole number, and how it came about. Any hook that returns an `int` may return one."""

    working: Working = ()


def working_of(figure: int) -> Working:
    return figure.working if isinstance(figure, Worked) else ()


class Sum:
    """`Sum(6, "speed").times(2).at_most(9, "left this round")`. A step that changes nothing is left out."""

    def __init__(self, value: Number, label: str = "") -> None:
        self.value = _exact(value)
        self.working = working_of(value) if isinstance(value, Worked) else (Term(tidy(value), label),)

    def _then(self, op: Any, value: Number, label: str) -> Self:
        before, self.value = self.value, _OPERATIONS[op](self.value, _exact(value))
        if self.value != before:
            self.working += (Term(tidy(value), label, op),)
        return self

    def plus(self, value: Number, label: str = "") -> Self:
        return self._then("+" if value >= 0 else "-", abs(value), label)

    def minus(self, value: Number, label: str = "") -> Self:
        return self.plus(-value, label)

    def times(self, value: Number, label: str = "") -> Self:
        return self._then("*", value, label)

    def over(self, value: Number, label: str = "") -> Self:
        return self._then("/", value, label)

    def at_most(self, value: Number, label: str = "") -> Self:
        return self._then("at_most", value, label)

    def at_least(self, value: Number, label: str = "") -> Self:
        return self._then("at_least", value, label)

    def whole(self) -> Worked:
        """Rounded down."""
        figure = Worked(self.value // 1)
        figure.working = self.working
        return figure


def total(working: Working) -> Number:
    value = 0
    for term in working:
        value = _OPERATIONS[term.op](value, _exact(term.value))
    return tidy(value)


def spelt(working: Working) -> str:
    """`(4 rolled + 3 for running) × 1.25 downhill`"""
    text, loose = "", False
    for term in working:
        if (loose and term.op in "*/") or (", at " in text and not term.op.startswith("at_")):
            text, loose = f"({text})", False
        loose |= bool(text) and term.op in "+-"
        text += f"{_SIGNS[term.op] if text else ''}{term.value:,} {term.label}".rstrip()
    return text
