"""Dice notation, and dice that roll the same for the same seed and key on every Python."""

import re
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from ..events import limits
from .errors import BadInput

_NOTATION = re.compile(r"(?:(\d{0,9})d(\d{1,9}|%)(?=[+-]|$))?([+-]?\d{1,9})?", re.ASCII)


class Dice(NamedTuple):
    number: int
    sides: int
    bonus: int


@lru_cache(maxsize=256)
def parse_dice(notation: str) -> Dice:
    """Read `2d6+1`, `d%`, or a flat `3`."""
    found = _NOTATION.fullmatch(re.sub(r"\s*([d+-])\s*", r"\1", notation.strip().casefold()))
    if not found or not found[0]:
        raise BadInput(f"'{notation}' is not a roll such as 1d10, 2d6+1, d% or 3.")
    number, sides, bonus = found.groups()
    if sides is None:
        return Dice(0, 1, int(bonus))
    dice = Dice(int(number or 1), 100 if sides == "%" else int(sides), int(bonus or 0))
    if not (1 <= dice.number <= limits.DICE and 1 <= dice.sides <= limits.DIE_SIDES):
        raise BadInput(f"'{notation}': a roll has 1 to {limits.DICE} dice of 1 to {limits.DIE_SIDES} sides.")
    return dice


def seeded_face(seed: str, key: str, sides: int) -> int:
    return int.from_bytes(sha256(f"{seed}:{key}".encode()).digest()) % sides + 1
