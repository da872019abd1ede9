"""A game as the page reads it, in runs of commits called reels.

A reel starts with a scene: all that a commit can change. Then a frame for each commit says what it changed.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, astuple

from ...core import BadInput, Refused, Viewpoint
from ...core.toolkit import encode, rulebooks_by_name, tile_colour
from ...events import Column, Event, Moved, Number, Routed, Square, limits
from ..narration import narrate
from .marks import Mark, journey, marks

REEL = 200
"""The most commits in a reel. Seeking reads one reel, however long the game."""

_FIXED = "unit", "square", "width", "height", "ceiling", "rows", "legend", "walls"
_PLAIN_STEPS = frozenset({Moved, Routed})
"""Most commits hold only these, which leave the threats to the mover as they were."""

Zone = list[tuple[int, int, int, int]]
"""Columns as x, y, and the lowest and highest z, all counted from a creature."""


class Frame(Struct, omit_defaults=True, gc=False):
    lines: list[tuple[str, str | None]]
    """What happened, each line with its rule."""
    changes: dict[str, Any]
    marks: list[Mark] = []
    by: str | None = None
    aside: bool = False
    """An undo passes over it."""


class Landmark(NamedTuple):
    """A commit that the page needs to know of even when its reel is not open."""

    version: int
    round: int
    turn: str
    restores: int | None = None
    journey: dict[str, Number] | None = None


class Reel(Struct):
    since: int
    scene: dict[str, Any]
    frames: list[Frame]


def build_reel(viewpoint: Viewpoint[Any], since: int, *, paged: bool = False) -> tuple[Reel, list[Landmark]]:
    """The reel that starts at a version. A `paged` one ends early if its frames fill a page."""
    before, rules = viewpoint.at(since), viewpoint.rules
    scenes = _SceneTracker(before)
    reel, state = Reel(since, scenes.opening, []), scenes.state
    landmarks = [] if since else [Landmark(0, state.round, state.turn)]
    size = 0
    for commit, after in viewpoint.timeline(since, since + REEL):
        events, changes = commit.events, scenes.advance(after, commit.events)
        transitions = after.transitions()
        restores = None if commit.restores == commit.version - 1 else commit.restores
        command = getattr(commit, "command", None)  # A seat's report has none.
        lines = [(line.text, line.rule) for line in narrate(after, transitions, rules)]
        aside = commit.restores is not None or not events
        reel.frames.append(Frame(lines, changes, marks(transitions), command and command.by, aside))
        state, legs = scenes.state, journey(events)
        if "turn" in changes or "round" in changes or restores is not None or legs is not None:
            landmarks.append(Landmark(commit.version, state.round, state.turn, restores, legs))
        if paged and (size := size + len(encode(reel.frames[-1]))) >= limits.PAGE_BYTES:
            break
    return reel, landmarks


def setting(viewpoint: Viewpoint[Any]) -> dict[str, Any]:
    """What no commit changes."""
    board, books = viewpoint.board, rulebooks_by_name()
    return {
        "title": board.title or viewpoint.id,
        "rulebook": viewpoint.rules.title or getattr(books.get(board.rulebook), "title", board.rulebook),
        "reel": REEL,
        "reaction": viewpoint.rules.reaction_name,
        "colours": {key: tile_colour(tile) for key, tile in board.legend.items()},
        **{field: getattr(board, field) for field in _FIXED},
    }


def frames(viewpoint: Viewpoint[Any], since: int = 0) -> dict[str, Any]:
    """What the live page needs to draw and tell the commits after `since`. From 0, it gets the map too."""
    present = viewpoint.at(viewpoint.version)  # Play goes on meanwhile.
    reel, landmarks = build_reel(present, since, paged=True)
    answer = {"version": present.version, "reel": reel, "landmarks": landmarks}
    return answer if since else {**answer, "setting": setting(present)}


class _SceneTracker:
    """Follows a game forward. A scene is a `Situation`, the board's changeable parts, and `threats`."""

    def __init__(self, viewpoint: Viewpoint[Any]) -> None:
        self._viewpoint, self.state = viewpoint, viewpoint.state
        self._creatures = dict(self.state.creatures)
        self._parts = {**_board_parts(viewpoint), "threats": self._threats()}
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
        parts = _board_parts(viewpoint) if differences.board else {}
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


def _board_parts(viewpoint: Viewpoint[Any]) -> dict[str, Any]:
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
