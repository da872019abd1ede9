"""Everything on the table that a commit can change, and how it differs from one commit to the next."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, astuple

from ...core import BadInput, Refused, Viewpoint
from ...core.toolkit import tile_colour
from ...events import Column, Event, Moved, Routed, Square

_PLAIN_STEPS = frozenset({Moved, Routed})
"""Most commits hold only these, which leave the threats to the mover as they were."""

Zone = list[tuple[int, int, int, int]]
"""Columns as x, y, and the lowest and highest z, all counted from a creature."""


class Scenes:
    """Follows a game forward. A scene is a `Situation`, the board's changeable parts, and `threats`."""

    def __init__(self, viewpoint: Viewpoint[Any]) -> None:
        self._viewpoint, self.state = viewpoint, viewpoint.state
        self._creatures = dict(self.state.creatures)
        self._parts = {**_fittings(viewpoint), "threats": self._threats()}
        self.opening = {**asdict(self.state), "creatures": dict(self._creatures), **self._parts}

    def advance(self, viewpoint: Viewpoint[Any], events: Sequence[Event]) -> dict[str, Any]:
        """The fields that have changed; under `creatures`, each one's own. `order` says who is left."""
        differences, old = viewpoint.differences(self._viewpoint), self.state
        self._viewpoint, self.state = viewpoint, viewpoint.state
        changes = _changed(old, self.state)
        del changes["version"]
        creatures = {}
        for who in differences.creatures:
            creature, known = self.state.creatures[who], self._creatures.get(who)
            if fields := _changed(known, creature) if known else asdict(creature):
                creatures[who], self._creatures[who] = fields, creature
        parts = _fittings(viewpoint) if differences.board else {}
        if parts or not (events and _PLAIN_STEPS.issuperset(map(type, events))):
            parts["threats"] = self._threats()
        changes |= {name: part for name, part in parts.items() if part != self._parts[name]}
        self._parts |= parts
        return {**changes, "creatures": creatures} if creatures else changes

    def _threats(self) -> dict[str, Zone]:
        """Where each enemy of the acting creature threatens it."""
        actor, squares = self.state.actor, dict[str, list[Square]]()
        with suppress(Refused, BadInput):  # The actor is unseen, or its rulebook is not installed.
            for square, foes in self._viewpoint.threatened(actor).items():
                for foe in foes:
                    squares.setdefault(foe, []).append(square)
        return {foe: _zone(self._creatures[foe].at, frozenset(found)) for foe, found in squares.items()}


def _changed(old: Struct, new: Struct) -> dict[str, Any]:
    fields = zip(new.__struct_fields__, astuple(old), astuple(new), strict=True)
    return {name: now for name, then, now in fields if name != "creatures" and now != then}


def _fittings(viewpoint: Viewpoint[Any]) -> dict[str, Any]:
    board = viewpoint.board
    painted = [(*column, tile, tile_colour(tile)) for column, tile in board.painted]
    return {"painted": painted, "doors": board.doors, "traps": board.traps}


@lru_cache(maxsize=4096)
def _zone(at: Square, squares: frozenset[Square]) -> Zone:
    """Counted from the creature, most zones are alike, and so compress to almost nothing."""
    heights: dict[Column, list[int]] = {}
    for x, y, z in sorted(squares):
        heights.setdefault((x - at[0], y - at[1]), []).append(z - at[2])
    return [(*column, levels[0], levels[-1]) for column, levels in heights.items()]
