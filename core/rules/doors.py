"""Doors and thin walls: a creature opens a door, and the host locks, hides, adds and removes them."""

from msgspec.structs import replace

from ...events import Door, Line, changes
from .. import commands
from ..errors import Refused, no_such
from ..space.board import Board
from ..space.fittings import as_wall, overlap
from ..space.geometry import around
from ..space.layout import check_lines
from .actions import act
from .draft import Context, Draft, rule
from .reactions import continue_play
from .scenery import after_board_change
from .turns import become_actor


def _door(game: Context, id: str) -> Door:
    doors = game.state.board.doors
    if id not in doors:
        raise Refused("invalid", no_such("door", id, doors))
    return doors[id]


def doors_beside(game: Context, who: str) -> list[str]:
    board, body = game.state.board, around(game.state.at[who], game.profile(who).size)
    if not (board.doors and board.walls):
        return []
    return sorted({door for square in body for door in board.walls.doors_beside(square, board.open_doors)})


@rule
def set_door(draft: Draft, command: commands.SetDoor) -> None:
    if command.by is not None and command.who is None:
        raise Refused("forbidden", "A seat works a door with one of its creatures. Give `who`.")
    door = _door(draft, command.door)
    if command.open is None and (command.locked is None or command.who):
        raise Refused("invalid", "Say what to do with the door: give `open`, or else `locked` and no `who`.")
    if command.locked is not None:
        draft.emit(changes.DoorLocked(door.id, command.locked))
    if command.open is not None:
        if command.who:
            _work_door(draft, command.who, _door(draft, door.id), command.open)
        draft.emit(changes.DoorSet(door.id, command.open, command.who))
        after_board_change(draft)
    continue_play(draft)


def _work_door(draft: Draft, who: str, door: Door, open: bool) -> None:
    become_actor(draft, who)
    if door.id not in doors_beside(draft, who):
        message, why = f"{who} is not beside the door '{door.id}'.", "A creature works a door from beside it."
        raise Refused("not_adjacent", message, draft.state.at[who], rule=why)
    if open == (door.id in draft.state.board.open_doors):
        raise Refused("invalid", f"The door '{door.id}' is already {'open' if open else 'closed'}.")
    if door.locked and open:
        raise Refused("locked", f"The door '{door.id}' is locked.")
    if (action := draft.book.rules.door_action) and not draft.state.exploring:
        act(draft, commands.Act(who, action))


def hide_door(draft: Draft, id: str, hide: bool) -> None:
    if (door := _door(draft, id)).hidden == hide:
        raise Refused("invalid", f"The door '{id}' is {'already' if hide else 'not'} hidden.")
    found = replace(door, hidden=False, open=id in draft.state.board.open_doors)
    draft.emit(changes.DoorHidden(id) if hide else changes.DoorRevealed(found))


def _refit(draft: Draft, added: Line | None = None) -> Board:
    """The board, once the work of laying out its walls again has been counted."""
    board = draft.state.board
    if added and len(set(added)) == 1:
        raise Refused("invalid", "A wall or a door needs two different points.")
    lines = [wall.line for wall in board.fittings.walls] + [door.line for door in board.doors.values()]
    draft.work(50 + sum(map(len, lines)) // 2)
    check_lines([*lines, added] if added else lines)
    return board


@rule
def add_door(draft: Draft, command: commands.AddDoor) -> None:
    board = _refit(draft, command.door.line)
    if command.door.id in board.doors:
        raise Refused("invalid", f"There is already a door '{command.door.id}'.")
    door = board.fittings.matched(replace(board.layout.sized(command.door), inset=True))
    for wall in board.fittings.unwalled(door) if door.hidden else ():  # This is all that seats see.
        draft.emit(changes.WallAdded(wall))
    draft.emit(changes.DoorAdded(door))
    after_board_change(draft)


@rule
def remove_door(draft: Draft, command: commands.RemoveDoor) -> None:
    """It leaves its doorway open."""
    door = _door(draft, command.door)
    if (_refit(draft).fittings.along(door) and door.inset) or door.hidden:
        draft.emit(changes.WallRemoved(as_wall(door)))
    draft.emit(changes.DoorRemoved(door.id))
    after_board_change(draft)


@rule
def add_wall(draft: Draft, command: commands.AddWall) -> None:
    wall = as_wall(command.wall)
    draft.emit(changes.WallAdded(_refit(draft, wall.line).layout.sized(wall)))
    after_board_change(draft)


@rule
def remove_wall(draft: Draft, command: commands.RemoveWall) -> None:
    board = _refit(draft, as_wall(command.wall).line)
    gap = board.layout.sized(as_wall(command.wall))
    if secret := next((door for door in board.doors.values() if door.hidden and overlap(door, gap)), None):
        raise Refused("invalid", f"The secret door '{secret.id}' is there. Reveal or remove it first.")
    if not board.fittings.along(gap):
        raise Refused("invalid", "No thin wall runs along that line, at those altitudes.")
    draft.emit(changes.WallRemoved(gap))
    after_board_change(draft)
