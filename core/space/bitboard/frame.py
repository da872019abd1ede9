"""A rectangle of the map, whose columns are the bits of an integer."""

from collections.abc import Iterable
from typing import NamedTuple

from ....events import Column


class Frame(NamedTuple):
    """Its columns are numbered row by row."""

    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> int:
        return self.width * self.height

    def mask(self, columns: Iterable[Column]) -> int:
        """The bits of those columns that are in the frame."""
        left, top, width, height = self
        digits = bytearray(b"0" * (width * height))
        for x, y in columns:
            if 0 <= x - left < width and 0 <= y - top < height:
                digits[~((y - top) * width + x - left)] = ord("1")
        return int(digits, 2)

    def column(self, bits: int) -> Column:
        """One of some columns."""
        y, x = divmod(bits.bit_length() - 1, self.width)
        return self.x + x, self.y + y

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def inset(self, margin: int) -> int:
        row = (1 << self.width - margin) - (1 << margin)
        return repeated(row, self.width, self.height - 2 * margin) << margin * self.width


def shift(bits: int, by: int) -> int:
    return bits << by if by >= 0 else bits >> -by


def repeated(bits: int, every: int, times: int) -> int:
    """Copies of some bits, end to end."""
    if times < 2:
        return bits * (times == 1)
    half = repeated(bits, every, times // 2)
    whole = half | half << times // 2 * every
    return whole << every | bits if times % 2 else whole
