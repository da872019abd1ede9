"""The steps out of each square, remembered for the plain search."""

from ...events.values import Square
from ..space.geometry import offset
from ..space.survey import Frame
from .stepping import Ground
from .sweeping import Sweeper

Exit = tuple[Square, int, str]
"""A step's direction, its price, and what makes it difficult. Squares with like surroundings share them."""

_PATCH = 32
_SWEEP_AFTER = 8
_SQUARES_KEPT = 500_000


class Exits:
    """A few squares of a patch are priced one by one. Past that, sweeping all of it is cheaper."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._single: dict[Square, dict[Square, tuple[Exit, ...]]] = {}
        self._swept: dict[Square, list[tuple[Exit, ...]]] = {}
        self._margin = ground.gait.size + 1
        self._side = _PATCH + 2 * self._margin

    def at(self, here: Square) -> tuple[Exit, ...]:
        x, y, z = here
        patch = x // _PATCH, y // _PATCH, z
        if swept := self._swept.get(patch):
            return swept[(y % _PATCH + self._margin) * self._side + x % _PATCH + self._margin]
        single = self._single.setdefault(patch, {})
        if here not in single:
            single[here] = tuple(
                (offset(here, to), price, why) for to, price, why in self._ground.exits(here)
            )
            if len(single) >= _SWEEP_AFTER:
                self._sweep(patch)
        return single[here]

    def _sweep(self, patch: Square) -> None:
        if len(self._swept) * _PATCH**2 > _SQUARES_KEPT:
            self._swept, self._single = {}, {}
        x, y, z = patch
        frame = Frame(x * _PATCH - self._margin, y * _PATCH - self._margin, self._side, self._side)
        sweep = Sweeper(self._ground, frame).at(z)
        steps = [(way, *priced) for way, prices in sweep.items() for priced in prices]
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
