"""The steps out of each square, remembered for the plain search."""

from ...events.values import Square
from ..space.geometry import offset
from ..space.survey import Frame, Work
from .stepping import Ground
from .sweeping import Sweeper

Exit = tuple[int, int, str]
"""The `number` of a step's direction, its price, and what makes it difficult. Like squares share them."""

_PATCH = 32
_SWEEP_AFTER = 8
_SQUARES_KEPT = 500_000


def number(square: Square) -> int:
    """A square on the map, or a direction, as one integer. The numbers add up as the squares do."""
    return square[0] + (square[1] << 12) + (square[2] << 24)


def square_of(number: int) -> Square:
    return number & 4095, number >> 12 & 4095, number >> 24


class Exits:
    """A few squares of a patch are priced one by one. Past that, sweeping all of it is cheaper."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._single: dict[Square, dict[Square, tuple[Exit, ...]]] = {}
        self._swept: dict[Square, list[tuple[Exit, ...]]] = {}
        self._margin = ground.gait.size + 1
        self._side = _PATCH + 2 * self._margin
        self._air = range(ground.board.highest + 3, ground.board.ceiling - ground.gait.size + 1)
        """One layer of open air is like another."""

    def at(self, here: Square, work: Work) -> tuple[Exit, ...]:
        x, y, z = here
        patch = x // _PATCH, y // _PATCH, self._air.start if z in self._air else z
        if swept := self._swept.get(patch):
            return swept[(y % _PATCH + self._margin) * self._side + x % _PATCH + self._margin]
        single = self._single.setdefault(patch, {})
        if here not in single:
            work(20 + 10 * self._ground.gait.size**2)
            single[here] = tuple(
                (number(offset(here, to)), price, why) for to, price, why in self._ground.exits(here)
            )
            if len(single) >= _SWEEP_AFTER:
                self._sweep(patch, work)
        return single[here]

    def _sweep(self, patch: Square, work: Work) -> None:
        if len(self._swept) * _PATCH**2 > _SQUARES_KEPT:
            self._swept, self._single = {}, {}
        x, y, z = patch
        frame = Frame(x * _PATCH - self._margin, y * _PATCH - self._margin, self._side, self._side)
        work(200)
        sweep = Sweeper(self._ground, frame, work).at(z)
        steps = [(number(way), *priced) for way, prices in sweep.items() for priced in prices]
        digits = [f"{bits:0{self._side**2}b}"[::-1] for prices in sweep.values() for bits in prices.values()]
        patterns = list(map("".join, zip(*digits, strict=True))) or [""] * self._side**2
        shared = {
            pattern: tuple(step for step, digit in zip(steps, pattern, strict=True) if digit == "1")
            for pattern in set(patterns)
        }
        self._swept[patch] = [shared[pattern] for pattern in patterns]


def exits_of(ground: Ground) -> Exits:
    exits: Exits | None = ground.compiled.get(Exits)
    return exits or ground.compiled.setdefault(Exits, Exits(ground))
