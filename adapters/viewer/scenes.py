"""What the page draws at one version, called a scene, and how each commit changes it."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import compress
from operator import ne
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from ...core import BadInput, BoardState, Refused, Viewpoint
from ...core.toolkit import encode, tile_colour
from ...events import Column, Event, Moved, Routed, Square

_MAP = "scene", "width", "height", "ceiling", "rows", "storeys", "legend", "walls"
_PLAIN_STEPS = frozenset({Moved, Routed})
"""Most commits hold only these, which leave the threats to the mover as they were."""

Zone = list[tuple[int, int, int, int]]
"""Columns as x, y, and the lowest and highest z, all counted from a creature."""


def drawn_map(board: BoardState) -> dict[str, Any]:
    """The bulk of a board, which seldom changes. A scene holds only its `key`."""
    parts = {field: getattr(board, field) for field in _MAP}
    colours = {key: tile_colour(tile) for key, tile in board.legend.items()}
    return {"key": sha256(encode(parts)).hexdigest()[:16], "colours": colours, **parts}


def bare_scene(board: BoardState) -> tuple[dict[str, Any], dict[str, Any]]:
    """A map that has no game on it yet, and its scene."""
    map = drawn_map(board)
    return map, {
        "order": [],
        "creatures": {},
        "awaiting": [],
        "threats": {},
        "effects": {},
        **_board_parts(board, map),
    }


def _board_parts(board: BoardState, map: dict[str, Any]) -> dict[str, Any]:
    painted = [(place, tile, tile_colour(tile)) for place, tile in board.painted]
    return {"map": map["key"], "painted": painted, "doors": board.doors, "traps": board.traps}


class SceneTracker:
    """Follows a game forward. A scene is a `Situation`, the board's changeable parts, and `threats`."""

    def __init__(self, viewpoint: Viewpoint[Any]) -> None:
        self._viewpoint, self.state = viewpoint, viewpoint.state
        self._creatures = dict(self.state.creatures)
        self.maps: dict[str, dict[str, Any]] = {}
        """Those that it has come across, by key."""
        self._parts = {**self._board_parts(), "threats": self._threats()}
        self.opening = {**asdict(self.state), "creatures": dict(self._creatures), **self._parts}

    def advance(self, viewpoint: Viewpoint[Any], events: Sequence[Event]) -> dict[str, Any]:
        """The fields that have changed; under `creatures`, each one's own. `order` says who is left."""
        differences, old = viewpoint.differences(self._viewpoint), self.state
        self._viewpoint, self.state = viewpoint, viewpoint.state
        changes = _changed(old, replace(self.state, version=old.version, creatures=old.creatures))
        creatures = {}
        for who in differences.creatures:
            creature, known = self.state.creatures[who], self._creatures.get(who)
            if fields := _changed(known, creature) if known else asdict(creature):
                creatures[who], self._creatures[who] = fields, creature
        parts = self._board_parts() if differences.board else {}
        if parts or not (events and _PLAIN_STEPS.issuperset(map(type, events))):
            parts["threats"] = self._threats()
        changes |= {name: part for name, part in parts.items() if part != self._parts[name]}
        self._parts |= parts
        return {**changes, "creatures": creatures} if creatures else changes

    def _board_parts(self) -> dict[str, Any]:
        map = drawn_map(board := self._viewpoint.board)
        return _board_parts(board, self.maps.setdefault(map["key"], map))

    def _threats(self) -> dict[str, Zone]:
        """Where each enemy of the acting creature threatens it."""
        try:
            threats = self._viewpoint.threats(self.state.actor)
        except (Refused, BadInput):  # The actor is unseen, or its rulebook is not installed.
            return {}
        return {foe: _zone(self._creatures[foe].at, squares) for foe, squares in threats.items() if squares}


def _changed(old: Struct, new: Struct) -> dict[str, Any]:
    values = astuple(new)
    return dict(compress(zip(new.__struct_fields__, values, strict=True), map(ne, astuple(old), values)))


@lru_cache(maxsize=4096)
def _zone(at: Square, squares: tuple[Square, ...]) -> Zone:
    """Counted from the creature, most zones are alike, and so compress to almost nothing."""
    heights: dict[Column, list[int]] = {}
    for x, y, z in sorted(squares):
        heights.setdefault((x - at[0], y - at[1]), []).append(z - at[2])
    return [(*column, levels[0], levels[-1]) for column, levels in heights.items()]
