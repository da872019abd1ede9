"""Distance and lines between squares, in whole numbers."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, islice, product
from typing import Literal

from msgspec import Struct

from ...events import Column, Number, Square
from ..sums import tidy

Diagonal = Literal["alternating", "alternating_long", "one", "one_and_half", "exact", "two", "none"]

DIRECTIONS: tuple[Square, ...] = tuple(
    sorted(
        ((dx, dy, dz) for dz, dy, dx in product((0, -1, 1), repeat=3) if dx or dy or dz),
        key=lambda step: sum(map(abs, step)),
    )
)
"""The 26 neighbours, straight ones first so that routes prefer them."""

_TICKS: dict[Diagonal, tuple[int, int]] = {
    "alternating": (2, 3),
    "alternating_long": (2, 3),
    "one": (1, 1),
    "one_and_half": (2, 3),
    "exact": (1_000_000, 1_414_214),
    "two": (1, 2),
    "none": (1, 2),
}


class Metric(Struct, frozen=True, gc=False):
    """Steps are priced in ticks. This turns ticks into the book's unit of distance, and back."""

    straight: int
    diagonal: int
    square: int
    round_up: int | None
    """Ticks added before rounding down to whole squares; None where fractions count."""

    @classmethod
    @lru_cache
    def of(cls, diagonal: Diagonal, square: int) -> "Metric":
        round_up = {"alternating_long": 1, "one_and_half": None, "exact": None}.get(diagonal, 0)
        return cls(*_TICKS[diagonal], square, round_up)

    def distance(self, ticks: int) -> Number:
        if self.round_up is None:
            return tidy(ticks * self.square / self.straight)
        return (ticks + self.round_up) // self.straight * self.square

    def between(self, before: int, after: int) -> Number:
        """The distance from one count of ticks to another, which depends on how each is rounded."""
        if (up := self.round_up) is None:
            return self.distance(after - before)
        return ((after + up) // self.straight - (before + up) // self.straight) * self.square

    def ticks(self, distance: Number) -> int:
        return round(distance * self.straight) // self.square

    def limit(self, distance: int) -> int:
        """The most ticks that a distance pays for."""
        if self.round_up is None:
            return distance * self.straight // self.square
        return (distance // self.square + 1) * self.straight - 1 - self.round_up

    def carry(self, ticks: int) -> int:
        """The part of a square that rounding has not yet charged, or has charged early."""
        return 0 if self.round_up is None else ticks - self.ticks(self.distance(ticks))

    def step(self, here: Square, there: Square) -> int:
        axes = (here[0] != there[0]) + (here[1] != there[1]) + (here[2] != there[2])
        return self.diagonal if axes > 1 else self.straight

    def span(self, offset: Square) -> int:
        """Ticks as the crow flies: the longest axis, with a diagonal for each square of the middle one."""
        _, middle, longest = sorted(map(abs, offset))
        return (longest - middle) * self.straight + middle * self.diagonal


def offset(start: Square, end: Square) -> Square:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def shifted(square: Square, by: Square) -> Square:
    return square[0] + by[0], square[1] + by[1], square[2] + by[2]


def centre(at: Square, size: int) -> Square:
    """In half squares, so that it is whole for any size."""
    return 2 * at[0] + size, 2 * at[1] + size, 2 * at[2] + size


def gap(a: Square, a_size: int, b: Square, b_size: int) -> Square:
    """Steps along each axis between the nearest squares of two bodies: all 0 if they overlap."""
    return (
        max(b[0] - a[0] - a_size + 1, a[0] - b[0] - b_size + 1, 0),
        max(b[1] - a[1] - a_size + 1, a[1] - b[1] - b_size + 1, 0),
        max(b[2] - a[2] - a_size + 1, a[2] - b[2] - b_size + 1, 0),
    )


def around(at: Square, size: int, other_size: int = 1, margin: int = 0) -> Iterator[Square]:
    """Where a body of `other_size` would be within `margin` of this one. By default, its own squares."""
    x, y, z = (range(n - other_size + 1 - margin, n + size + margin) for n in at)
    return product(x, y, z)


def corners(at: Square, size: int) -> list[Square]:
    """The outermost squares of a body."""
    x, y, z = (range(n, n + size, max(1, size - 1)) for n in at)
    return list(product(x, y, z))


def ray(start: Square, direction: Square) -> Iterator[Square]:
    """The squares of the true line, without the start and without end. Halves round toward zero."""
    longest = max(map(abs, direction))
    for k in count(1):
        dx, dy, dz = (
            (2 * k * abs(d) + longest - 1) // (2 * longest) * (1 if d > 0 else -1) for d in direction
        )
        yield start[0] + dx, start[1] + dy, start[2] + dz


def line(start: Square, end: Square) -> Iterable[Square]:
    """The squares of the true line after its start, up to its end."""
    dx, dy, dz = direction = offset(start, end)
    length = max(abs(dx), abs(dy), abs(dz))
    return (end,) if length == 1 else islice(ray(start, direction), length)


def packed(square: Square) -> int:
    """A square on the map, or a direction, as one integer. The numbers add up as the squares do."""
    return square[0] + (square[1] << 12) + (square[2] << 24)


def unpacked(number: int) -> Square:
    return number & 4095, number >> 12 & 4095, number >> 24


def towards(a: Square, a_size: int, b: Square, b_size: int) -> Square:
    """The direction from one body to another, in half squares. It is level if their heights overlap."""
    dx, dy, dz = offset(centre(a, a_size), centre(b, b_size))
    return dx, dy, 2 * gap(a, a_size, b, b_size)[2] * (1 if dz > 0 else -1)


@lru_cache(maxsize=4096)
def columns_along(dx: int, dy: int) -> tuple[tuple[int, int], ...]:
    """The offsets of the columns on a level line, from its start to its end."""
    return ((0, 0), *((x, y) for x, y, _ in islice(ray((0, 0, 0), (dx, dy, 0)), max(abs(dx), abs(dy)))))


def ramp(at: Column, to: Column, first: int, last: int, column: Column) -> int:
    """A column's height on a slope across a rectangle. It runs along the longer side."""
    axis = abs(to[1] - at[1]) > abs(to[0] - at[0])
    length, n = abs(to[axis] - at[axis]), abs(column[axis] - at[axis])
    return first + (2 * n * (last - first) + length) // (2 * length) if length else last
