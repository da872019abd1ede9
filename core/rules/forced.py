"""Forced movement: pushes, pulls, slides and teleports. None of it provokes, or spends the target's move."""

from typing import NamedTuple

from ...events import Collided, Displaced, Force, Number, Square
from ..commands import Pull, Push, Slide, Teleport
from ..errors import Refused
from ..space.geometry import gap, offset, ray, towards
from ..sums import Sum, tidy
from .draft import Context, Draft, rule
from .falls import come_to_rest, teleport_to, trigger_traps
from .jumps import out_of_sight
from .occupancy import free_square, occupants, require_together, reveal_on_contact
from .traps import traps_touched

_NOWHERE = 0, 0, 0


class Source(NamedTuple):
    at: Square
    size: int


@rule
def push_or_pull(draft: Draft, command: Push) -> None:
    state, who = draft.state, command.target
    size = draft.profile(who).size
    if isinstance(command.source, str):
        source = Source(state.at[draft.profile(command.source).id], state.creatures[command.source].size)
        require_together(draft, who, command.source)
    else:
        source = Source(state.board.square(command.source, 1, state.at[who]), 1)
    if isinstance(command, Pull):
        _force(draft, "pull", who, _towards(draft, who, source), command.distance, source)
    else:
        _force(draft, "push", who, towards(*source, state.at[who], size), command.distance)


def shove(draft: Draft, who: str, target: str, distance: int) -> None:
    """A push by a creature's own action. One with nowhere to go comes to nothing."""
    source = Source(draft.state.at[who], draft.profile(who).size)
    way = towards(*source, draft.state.at[target], draft.profile(target).size)
    _move_along(draft, "push", target, way, distance, None, ())


@rule
def slide(draft: Draft, command: Slide) -> None:
    draft.profile(command.target)
    dx, dy, dz = (*command.direction, 0)[:3]
    _force(draft, "slide", command.target, (dx, dy, dz), command.distance)


def _force(
    draft: Draft, force: Force, who: str, way: Square, distance: int, source: Source | None = None
) -> None:
    if _levelled(draft, who, way) == _NOWHERE:
        raise Refused("invalid", f"This {force} has no direction in which to move {who}.")
    _move_along(draft, force, who, way, distance, source, ())


def _towards(game: Context, who: str, source: Source) -> Square:
    return towards(game.state.at[who], game.state.creatures[who].size, *source)


def _levelled(game: Context, who: str, way: Square) -> Square:
    """A creature on the floor loses any downward part of its direction. Water with room below is no floor."""
    board, (x, y, z), size = game.state.board, game.state.at[who], game.state.creatures[who].size
    sinks = board.fits((x, y, z - 1), size) and board.has_headroom((x, y, z - 1), z, size)
    on_floor = board.supports((x, y, z), size) and not sinks
    return (way[0], way[1], 0) if on_floor and way[2] < 0 else way


def _draws_nearer(source: Source, size: int, here: Square, there: Square) -> bool:
    far, near = (sum(d * d for d in towards(at, size, *source)) for at in (here, there))
    return max(gap(here, size, *source)) > 1 and near < far


def _move_along(
    draft: Draft,
    force: Force,
    who: str,
    way: Square,
    distance: int | None,
    source: Source | None,
    behind: tuple[str, ...],
) -> None:
    """Move a creature along a line: by a distance, or one square when others are driven into it."""
    state, rules, metric = draft.state, draft.book.rules, draft.book.metric
    size, here = state.creatures[who].size, state.at[who]
    squeezes = rules.squeezing and size > 1 and state.status[who].mode != "dig"
    room = size - (squeezes and not state.board.fits(here, size))  # Nobody is forced to begin squeezing.
    if (way := _levelled(draft, who, way)) == _NOWHERE:
        return
    path: list[Square] = []

    def emit_path() -> None:
        if path:
            draft.emit(Displaced(who, force, tuple(path)))
            path.clear()

    spent = 0
    for there in ray(here, way):
        draft.work(1 + size**3 // 8)
        ticks = metric.step(here, there)
        paid = not spent if distance is None else spent + ticks <= metric.limit(distance)
        if not paid or (source and not _draws_nearer(source, size, here, there)):
            break
        if not (state.board.fits(there, room) and state.board.passable(here, there, room, rules.corners)):
            emit_path()
            remaining = tidy((distance or rules.square) - metric.distance(spent))
            if source and rules.pull_remaining == "to_source":
                remaining = min(
                    remaining, metric.distance(metric.span(gap(here, size, *source))) - rules.square
                )
            _collide(draft, force, who, there, remaining)
            break
        if met := occupants(draft, who, there):
            emit_path()
            reveal_on_contact(draft, who, met)
            if not rules.chains or force == "slide":
                break
            for other in met:
                if other not in behind and other in occupants(draft, who, there):
                    its_way = _towards(draft, other, source) if source else offset(here, there)
                    _move_along(draft, force, other, its_way, None, source, (*behind, who))
            if occupants(draft, who, there):
                break
        path.append(there)
        spent += ticks
        if any(traps_touched(draft, who, here, there)):
            emit_path()
            if trigger_traps(draft, who, here):
                break
        if met:
            break
        here = there
    emit_path()
    come_to_rest(draft, who)


def _collide(draft: Draft, force: Force, who: str, square: Square, remaining: Number) -> None:
    draft.emit(Collided(who, square, remaining))
    if force != "slide" and (dice := draft.book.rules.collision_damage):
        rolled = Sum(draft.roll(who, dice, "collision").total, "rolled")
        draft.hurt(who, rolled.plus(int(remaining), "for the distance left").whole(), "collision")


def forced_teleport(draft: Draft, command: Teleport) -> None:
    who, book, size = command.who, draft.book, draft.profile(command.who).size
    to = draft.state.board.square(command.to, size, here := draft.state.at[who])
    needed = book.metric.distance(book.metric.span(offset(here, to)))
    if command.range is not None and needed > command.range:
        unit = book.rules.unit
        message = f"{to} is {needed} {unit} from {who}, and the teleport's range is {command.range} {unit}."
        raise Refused("too_far", message, to, needed, command.range)
    free_square(draft, who, to)
    if book.rules.teleport_sight and (refusal := out_of_sight(draft, who, here, to)):
        raise refusal
    teleport_to(draft, who, to)
