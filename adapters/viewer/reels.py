"""A game as the page reads it, in runs of commits called reels.

A reel starts with a scene: all that a commit can change. Then a frame for each commit says what it changed.
"""

from itertools import repeat
from typing import Any, NamedTuple

from msgspec import Struct

from ...core import Command, Encounter, Rules, Viewpoint
from ...core.toolkit import encode, rulebooks_by_name
from ...events import Amended, Redone, Undone, limits
from ...events.chain import SEGMENT
from ..narration import narrate
from ..timeouts import timed_out
from .forms import command_forms
from .marks import Leg, Mark, legs, marks
from .scenes import SceneTracker

REEL = 2 * SEGMENT
"""The most commits in a reel. Seeking reads one reel, however long the game; each starts at a checkpoint."""

_REWINDS: dict[type, str] = {Undone: "undo", Redone: "redo"}


class Frame(Struct, omit_defaults=True, gc=False):
    lines: list[tuple[str, str | None]]
    """What happened, each line with its rule."""
    changes: dict[str, Any]
    marks: list[Mark] = []
    by: str | None = None
    sender: str | None = None
    time: int | None = None
    """In seconds since 1970."""
    aside: bool = False
    """An undo passes over it."""
    rewind: str | None = None
    """Its first line tells an "undo" or a "redo"."""
    late: bool = False
    """A clock sent it."""


class Landmark(NamedTuple):
    """A commit that the page needs to know of even when its reel is not open."""

    version: int
    round: int
    turn: str
    restores: int | None = None
    legs: list[Leg] | None = None
    amends: int | None = None


class Reel(Struct):
    since: int
    scene: dict[str, Any]
    frames: list[Frame]


class Built(NamedTuple):
    reel: Reel
    landmarks: list[Landmark]
    maps: dict[str, dict[str, Any]]
    """Those that its scenes name."""


def build_reel(
    viewpoint: Viewpoint[Any], since: int, game: Encounter | None, *, paged: bool = False
) -> Built:
    """The reel that starts at a version. A `paged` one ends early if its frames fill a page.

    A seat is not told commands, so it takes the whole `game` to say which of them a clock sent.
    """
    before, rules, until = viewpoint.at(since), viewpoint.rules, since + REEL
    scenes = SceneTracker(before)
    reel, state = Reel(since, scenes.opening, []), scenes.state
    landmarks = [] if since else [Landmark(0, state.round, state.turn)]
    wholes, size = game.commits(since, until) if game else repeat(None), 0
    for (commit, after), whole in zip(viewpoint.timeline(since, until), wholes, strict=False):
        events, changes = commit.events, scenes.advance(after, commit.events)
        transitions = after.transitions()
        lines = [(line.text, line.rule) for line in narrate(after, transitions, rules)]
        own: Command | None = getattr(commit, "command", None)  # A seat's report has none.
        command = whole.command if whole else own
        amends = events[0].version if events and isinstance(events[0], Amended) else None
        frame = Frame(
            lines,
            changes,
            marks(transitions),
            by=own.by if own else None,
            sender=own.sender if own else None,
            time=int(commit.time.timestamp()) if commit.time else None,
            aside=(commit.restores is not None and amends is None) or not events,
            rewind=_REWINDS.get(type(events[0])) if events else None,
            late=bool(lines and command and timed_out(command)),
        )
        reel.frames.append(frame)
        restores = None if commit.restores == commit.version - 1 else commit.restores
        state, travelled = scenes.state, legs(events)
        if "turn" in changes or "round" in changes or restores is not None or travelled is not None:
            landmarks.append(Landmark(commit.version, state.round, state.turn, restores, travelled, amends))
        if paged and (size := size + len(encode(frame))) >= limits.PAGE_BYTES:
            break
    return Built(reel, landmarks, scenes.maps)


def setting(title: str, rulebook: str, rules: Rules, sides: list[str]) -> dict[str, Any]:
    """What no commit changes."""
    return {
        "title": title,
        "rulebook": rules.title or getattr(rulebooks_by_name().get(rulebook), "title", rulebook),
        "reel": REEL,
        "sides": sides,
        "unit": rules.unit,
        "square": rules.square,
        "reaction": rules.reaction_name,
        "searches": {name: action.area for name, action in rules.actions.items() if action.area},
    }


def setting_of(viewpoint: Viewpoint[Any]) -> dict[str, Any]:
    """Its `sides` are those that everyone saw at the start, so that all pages colour them alike."""
    board, creatures = viewpoint.board, viewpoint.at(0).state.creatures.values()
    sides = list(dict.fromkeys(creature.side for creature in creatures if not creature.hidden))
    return setting(board.title or viewpoint.id, board.rulebook, viewpoint.rules, sides)


def frames(viewpoint: Viewpoint[Any], since: int = 0, game: Encounter | None = None) -> dict[str, Any]:
    """What the live page needs to draw and tell the commits after `since`. From 0, the setting too."""
    present, host = (
        viewpoint.at(viewpoint.version),
        isinstance(viewpoint, Encounter),
    )  # Play goes on meanwhile.
    reel, landmarks, _ = build_reel(present, since, None if host else game, paged=True)
    answer = {"version": present.version, "reel": reel, "landmarks": landmarks}
    if since:
        return answer
    return {
        **answer,
        "setting": setting_of(present),
        "forms": command_forms(present.rulebook, present.extensions, host=host),
    }
