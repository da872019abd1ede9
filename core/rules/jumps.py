"""Leaps: jumps, and teleports that a move pays for. What one must clear, and its price."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Final, NamedTuple

from ...events import CUT_OFF, Column, Jumped, Mode, Place, Square, Teleported
from ..errors import Refused
from ..rulebooks.bodies import JumpRange
from ..space.board import Board
from ..space.cache import Cache
from ..space.geometry import columns_along, corners, offset
from ..space.step import TOO_DEEP, is_too_deep
from ..sums import tidy
from .draft import Context
from .modes import LEAPING_MODES, too_far
from .occupancy import occupants
from .steps import off_course, on_course

JUMP: Final = "jump"
CHECKED_JUMP = "vault"
"""In a path, `JUMP` asks for a jump by muscle. A `CHECKED_JUMP` has passed any check that it needs."""
_MUST_CLEAR = "A jump must clear all that it crosses, within the jumper's range."


class Arc(NamedTuple):
    ticks: int
    rise: int = 0
    """The squares from the take-off up to the highest ground that it clears."""
    clearance: int = 0
    """The same, up to the top of the tallest creature that it crosses too."""
    obstructed: bool = False
    """It passes over a creature, or over ground higher than both of its ends."""


def arc(game: Context, who: str, mode: str, here: Square, there: Square, paces: int = 0) -> Arc | Refused:
    """A leap by the mode, if that is one that leaps; or else by muscle, after a run-up of so many `paces`."""
    board, size = game.state.board, game.profile(who).size
    if here == there:
        return Refused("invalid", f"{who} is already at {there}.", there)
    if not board.fits(there, size):
        return Refused("blocked", f"{there} is solid, or too tight for {who}.", there)
    if others := occupants(game, who, there, known=True):
        return Refused("occupied", f"{others[0]} is at {there}.", there)
    if board.wet:
        held = mode in LEAPING_MODES and holding_mode(game, who, there)
        end = there if held else board.beneath(there, size)
        if is_too_deep(game.steps(who).gait, board.under(*end[:2], size, end[2]), end[2]):
            return Refused(TOO_DEEP.code, f"The water at {end} is too deep.", end, rule=TOO_DEEP.rule)
    ticks = game.book.metric.span(offset(here, there))
    game.work(2 + ticks * size**2 // (2 * game.book.metric.straight))
    if mode == "teleport":
        return (game.book.rules.teleport_sight and out_of_sight(game, who, here, there)) or Arc(ticks)
    found = _jump_arc(game, who, here, there, ticks)
    if isinstance(found, Refused):
        return found
    if mode in LEAPING_MODES:
        return _too_high(game, who, there, found) or found
    factor = game.book.rules.postures[game.state.status[who].posture]
    return _beyond_strength(game, who, here, there, found, paces * (mode == "walk")) or found._replace(
        ticks=found.ticks * factor
    )


def out_of_sight(game: Context, who: str, here: Square, there: Square) -> Refused | None:
    """A large creature sees a square if any of its corners sees where that corner would be."""
    size = game.profile(who).size
    lines = zip(corners(here, size), corners(there, size), strict=True)
    if any(game.state.board.clear_line(start, end, sight=True) for start, end in lines):
        return None
    return Refused("out_of_sight", f"{who} cannot see {there}.", there)


def _jump_arc(game: Context, who: str, here: Square, there: Square, ticks: int) -> Arc | Refused:
    board, size = game.state.board, game.profile(who).size
    columns = [
        (here[0] + dx, here[1] + dy) for dx, dy in columns_along(there[0] - here[0], there[1] - here[1])
    ]
    ends = max(here[2], there[2])
    lowest = max([ends, *(board.floor(x, y, size, ends) for x, y in columns[1:-1])])
    stop = None
    for top in (lowest, *(z for z in board.levels if z > lowest)):  # The lowest way over is taken.
        if not (board.has_headroom(here, top, size) and board.has_headroom(there, top, size)):
            stop = stop or there
            break
        line = [(x, y, top) for x, y in columns]
        if not (stop := _obstacle(game, line, size)):
            break
        game.work(len(line) * size**2)
    if stop:
        barrier = "A wall, a closed door or a floor" if board.storeys else "A wall or a closed door"
        return Refused("blocked", f"{barrier} stops {who}'s jump at {stop}.", stop)
    highest = top
    for x, y, other in (
        (*at[:2], other) for at in line[1:-1] for other in occupants(game, who, at, known=True)
    ):
        above = x, y, game.state.at[other][2] + game.state.creatures[other].size
        room = board.fits(above, size) and board.has_headroom((x, y, top), above[2], size)
        if not room or occupants(game, who, above, known=True):
            return Refused("blocked", f"There is no room above {other} for {who} to jump.", above)
        highest = max(highest, above[2])
    rise = top - here[2]
    return Arc(max(ticks, rise * game.book.metric.straight), rise, highest - here[2], highest > ends)


def _obstacle(game: Context, line: list[Square], size: int) -> Square | None:
    """The first square of a level line that a body cannot get into."""
    board, corners = game.state.board, game.book.rules.corners
    barred = (
        b for a, b in pairwise(line) if not (board.fits(b, size) and board.passable(a, b, size, corners))
    )
    return next(barred, None)


def _too_high(game: Context, who: str, there: Square, found: Arc) -> Refused | None:
    """A Jump speed goes as high as it can pay for. An action that is a jump has a height of its own."""
    move, rules = game.state.moves.get(who), game.book.rules
    action, height = game.book.actions[move.action] if move else None, found.clearance * rules.square
    if action is None or action.only_mode != JUMP or height <= action.height:
        return None
    message = f"That jump is {height} {rules.unit} high, and {who} can manage {action.height} this way."
    return Refused("too_far", message, there, height, action.height, _MUST_CLEAR)


def jump_range(game: Context, who: str, paces: int) -> JumpRange | None:
    """How far a creature jumps by muscle, after a run-up of so many squares."""
    return game.book.spring(game.profile(who).stats, paces * game.book.rules.square)


def _beyond_strength(
    game: Context, who: str, here: Square, there: Square, found: Arc, paces: int
) -> Refused | None:
    board, book, size = game.state.board, game.book, game.profile(who).size
    if (best := jump_range(game, who, paces)) is None:
        actions = [name for name, action in book.rules.actions.items() if action.only_mode == "jump"]
        ways = f"has actions for that: {', '.join(actions)}" if actions else "gives it no other way"
        return Refused("mode_unavailable", f"{who} has no speed to jump, and {book.title} {ways}.")
    afloat = is_too_deep(game.steps(who).gait, board.under(*here[:2], size, here[2]), here[2])
    if afloat or not (board.supports(here, size) and board.fits(here, size)):
        return Refused("no_footing", f"{who} has nothing to jump from at {here}.", here)
    (dx, dy, dz), unit = offset(here, there), book.rules.unit
    length, height = book.metric.distance(book.metric.span((dx, dy, 0))), found.clearance * book.rules.square
    grabs = dz == found.clearance and board.supports(there, size)
    longest, highest = best.long, best.high + best.reach * grabs
    if best.slope is not None and max(abs(dx), abs(dy)) > 1:
        highest = min(best.high, length * best.slope)
    elif best.slope is not None and height:  # A high jump goes one square along, whatever the long jump.
        longest = length
    for way, needed, most in ("long", length, longest), ("high", height, tidy(highest)):
        if needed > most:
            message = f"That jump is {needed} {unit} {way}, and {who} can manage {most} {unit} this way."
            return Refused("too_far", message, there, needed, most, _MUST_CLEAR)
    return None


def price_leap(game: Context, who: str, place: Place) -> tuple[Jumped | Teleported, Arc]:
    """The event of a leap within the open move, or its refusal."""
    state, size = game.state, game.profile(who).size
    move, mode, here = state.moves[who], state.status[who].mode, state.at[who]
    there = state.board.square(place, size, here)
    if others := occupants(game, who, there, known=True):
        raise Refused("occupied", f"{others[0]} is at {there}.", there)
    if mode not in LEAPING_MODES and there[:2] != here[:2] and state.board.fits(there, size):
        if not state.board.has_headroom(there, here[2], size):
            raise Refused("blocked", f"A floor or a wall lies between {who} and {there}.", there)
        there = there[0], there[1], max(there[2], here[2])  # The way down is a fall.
    if isinstance(found := arc(game, who, mode, here, there, move.paces), Refused):
        raise found
    if not on_course(move, here, there):
        raise off_course(who, move, here, there)
    needed = game.book.metric.between(move.spent, move.spent + found.ticks)
    if move.spent + found.ticks > move.limit:
        raise too_far(game, who, move, there, needed)
    if mode == "teleport":
        cut_off = state.board.tile(*there).terrain == CUT_OFF
        return Teleported(who, there, found.ticks, needed, cut_off), found
    return Jumped(who, (there,), (found.ticks,), needed), found


def holding_mode(game: Context, who: str, at: Square) -> Mode | None:
    """The mode that a creature takes where a leap leaves it, if any holds it there."""
    board, mover = game.state.board, game.profile(who)
    modes: list[Mode] = ["walk", "fly", "climb"]
    return next((m for m in modes if (m == "walk" or m in mover.modes) and mover.is_held(board, m, at)), None)


def landings(game: Context, who: str, mode: str, here: Square, radius: int) -> Iterator[Square]:
    """The squares within a radius where a leap could leave a creature. `arc` says which it can get to."""
    board, mover, z = game.state.board, game.profile(who), here[2]
    holds_elsewhere = board.lowest or board.tunnelled or "fly" in mover.modes or "climb" in mover.modes
    if not (mode in LEAPING_MODES and holds_elsewhere):
        return floors_near(game, who, here, radius)
    xs, ys = _columns_near(board, here, radius)
    zs = range(max(board.lowest, z - radius), min(board.ceiling, z + radius) + 1)
    game.work(len(xs) * len(ys) * len(zs) * mover.size**2 // 2)
    return (
        (i, j, k)
        for k, j, i in product(zs, ys, xs)
        if board.fits((i, j, k), mover.size) and holding_mode(game, who, (i, j, k))
    )


class _Floors(Cache[Column, list[Square]]):
    """Where a body of one size could stand in each column. A search asks about each many times."""

    def __init__(self, board: Board, size: int) -> None:
        self._board, self._body = board, size

    def __missing__(self, column: Column) -> list[Square]:
        floors = [(*column, z) for z in self._board.floors(*column, self._body)]
        return self.keep(column, floors, 200 + 70 * len(floors))


def floors_near(game: Context, who: str, here: Square, radius: int) -> Iterator[Square]:
    board, size = game.state.board, game.profile(who).size
    xs, ys = _columns_near(board, here, radius)
    game.work(len(xs) * len(ys) * (size**2 + len(board.storeys)) // 6)
    floors = board.derived[_Floors, size]
    return (square for y, x in product(ys, xs) for square in floors[x, y])


def _columns_near(board: Board, here: Square, radius: int) -> Iterator[range]:
    for n, side in (here[0], board.width), (here[1], board.height):
        yield range(max(0, n - radius), min(side, n + radius + 1))
