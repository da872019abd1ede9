"""Puts a scenario's creatures on the map's starting places."""

from collections.abc import Sequence
from functools import cache
from itertools import product

from msgspec.structs import asdict, replace

from ...core import BadInput
from ...core.toolkit import Board, keyword, no_such
from ...events import Column, Creature, Name, Place, limits
from .table import Chart

_HEROES = "player", "players", "hero", "heroes"
_FOES = "enemy", "enemies", "monster", "monsters"


class Entrant(Creature, kw_only=True):
    """A creature as a file gives it: `at` may name a starting place, or be left to the map."""

    at: Place | Name | None = None  # type: ignore[assignment]


def placed(entrants: Sequence[Entrant], chart: Chart) -> list[Creature]:
    if len(entrants) > limits.CREATURES:
        raise BadInput(f"creatures: A game has at most {limits.CREATURES} creatures.")
    board = cache(lambda: Board(chart.map))
    places = {n: entrant.at for n, entrant in enumerate(entrants) if isinstance(entrant.at, tuple)}
    taken = {column for n, at in places.items() for column in _under(at, entrants[n].size)}
    wishes = {n: _wishes(n, entrants, chart) for n in range(len(entrants)) if n not in places}
    for n in sorted(wishes, key=lambda n: entrants[n].at is None):
        size = entrants[n].size
        for column in (column for name in wishes[n] for column in chart.starts[name]):
            if taken.isdisjoint(_under(column, size)) and board().fits(board().square(column, size), size):
                places[n] = column
                taken |= _under(column, size)
                break
        else:
            raise BadInput(
                f"creatures[{n}] ({entrants[n].id}): No starting place has room for it. Give `at`."
            )
    return [Creature(**asdict(replace(entrant, at=places[n]))) for n, entrant in enumerate(entrants)]


def _wishes(n: int, entrants: Sequence[Entrant], chart: Chart) -> list[str]:
    """The place that it names; or those named for it, or for its side; or those named for nobody."""
    entrant, place = entrants[n], f"creatures[{n}] ({entrants[n].id})"
    if isinstance(entrant.at, str):
        if names := [name for name in chart.starts if keyword(name) == keyword(entrant.at)]:
            return names
        raise BadInput(f"{place}: {no_such('starting place', entrant.at, chart.starts)}")
    if not chart.starts:
        raise BadInput(f"{place}: Give `at`, such as [0, 0]. This map has no starting places.")
    if names := [name for name in chart.starts if _mentions(name, entrant.id)]:
        return names
    spare = [name for name in chart.starts if not any(_mentions(name, other.id) for other in entrants)]
    sides = {other.side for other in entrants}
    if names := [name for name in spare if _mentions(name, entrant.side)]:
        return names
    spare = [name for name in spare if not any(_mentions(name, side) for side in sides)]
    ours, theirs = (_HEROES, _FOES) if entrant.side == "party" else (_FOES, _HEROES)
    spare = [name for name in spare if not any(_mentions(name, word) for word in theirs)]
    return sorted(spare, key=lambda name: not any(_mentions(name, word) for word in ours))


def _mentions(name: str, word: str) -> bool:
    return f"_{keyword(word)}_" in f"_{keyword(name)}_"


def _under(at: Place, size: int) -> set[Column]:
    return set(product(range(at[0], at[0] + size), range(at[1], at[1] + size)))
