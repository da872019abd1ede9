"""A game cut into reels: a whole scene, then a frame for each commit that says only what changed."""

from typing import Any, NamedTuple

from msgspec import Struct

from ...core import Viewpoint
from ...core.toolkit import encode, rulebooks_by_name, tile_colour
from ...events import Number, limits
from ..narration import narrate
from .marks import Mark, journey, marks
from .scenes import Scenes

REEL = 200
"""The most commits in a reel. Seeking reads one reel, however long the game."""

_FIXED = "unit", "square", "width", "height", "ceiling", "rows", "legend", "walls"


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


def cut(viewpoint: Viewpoint[Any], since: int, *, paged: bool = False) -> tuple[Reel, list[Landmark]]:
    """The reel that starts at a version. A `paged` one ends early if its frames fill a page."""
    before, rules = viewpoint.at(since), viewpoint.rules
    scenes = Scenes(before)
    reel, state = Reel(since, scenes.opening, []), scenes.state
    landmarks = [] if since else [Landmark(0, state.round, state.turn)]
    size = 0
    for commit, after in viewpoint.timeline(since, since + REEL):
        events, changes = commit.events, scenes.advance(after, commit.events)
        transitions = after.transitions()
        restores = None if commit.restores == commit.version - 1 else commit.restores
        command = getattr(commit, "command", None)  # A seat's report has none.
        reel.frames.append(
            Frame(
                [(line.text, line.rule) for line in narrate(after, transitions, rules)],
                changes,
                marks(transitions),
                command and command.by,
                commit.restores is not None or not events,
            )
        )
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
        "rulebook": books[board.rulebook].title if board.rulebook in books else board.rulebook,
        "reel": REEL,
        "reaction": viewpoint.rules.reaction_name,
        "colours": {key: tile_colour(tile) for key, tile in board.legend.items()},
        **{field: getattr(board, field) for field in _FIXED},
    }


def frames(viewpoint: Viewpoint[Any], since: int = 0) -> dict[str, Any]:
    """What the live page needs to draw and tell the commits after `since`. From 0, it gets the map too."""
    present = viewpoint.at(viewpoint.version)  # Play goes on meanwhile.
    reel, landmarks = cut(present, since, paged=True)
    answer = {"version": present.version, "reel": reel, "landmarks": landmarks}
    return answer if since else {**answer, "setting": setting(present)}
