"""One step among creatures. Moves, previews, reach and routes all get their steps from here."""

from collections.abc import Sequence

from ...events import OpenMove, Square
from ..errors import Refused
from ..rulebooks.bodies import Entry
from ..space.geometry import offset, shifted
from ..space.prices import CREATURE, Gait, among_creatures
from ..space.step import Barred, Edge, Steps, board_step
from .draft import Context
from .occupancy import occupants
from .profile import Profile


def step(
    game: Context, mover: Profile, move: OpenMove, gait: Gait, here: Square, edge: Edge, others: Sequence[str]
) -> Edge | Refused:
    """A step of the bare board, as the open move and the `others` in the square entered leave it."""
    there = edge[0]
    if move.track and not on_course(move, here, there):
        return off_course(mover.id, move, here, there)
    others = [other for other in others if other not in mover.unseen]
    if blocker := blocker_among(game, mover, move, others):
        return Refused("enemy_in_the_way", f"{blocker} bars {mover.id}'s way at {there}.", there)
    return priced_among(game, mover, move, gait, here, edge, others) if others else edge


def priced_among(
    game: Context, mover: Profile, move: OpenMove, gait: Gait, here: Square, edge: Edge, others: Sequence[str]
) -> Edge:
    """A step at the price that the book's data, and then its hook, put on the `others` in the square."""
    if is_difficult(mover, move, others):
        edge = mover.board(game.state).derived[Steps, among_creatures(gait)][here, edge[0]]
    if not game.book.prices_creatures:
        return edge
    there, price, cause = edge
    in_sight = tuple(body for body in map(mover.body, others) if not body.sheet.hidden)
    raised = int(game.book.step_price(Entry(mover.body(mover.id), in_sight, price, cause))) if in_sight else 0
    return (there, raised, cause or CREATURE) if raised > price else edge


def is_difficult(mover: Profile, move: OpenMove, others: Sequence[str]) -> bool:
    """Whether the creatures in a square make it difficult terrain."""
    return move.through in others or any(map(mover.is_slowed_by, others))


def blocker_among(game: Context, mover: Profile, move: OpenMove, others: Sequence[str]) -> str | None:
    """The first of the creatures in a square that bars the mover's way, if any does."""
    for other in others:
        won = other == move.through or other in game.state.status[mover.id].passages
        if not (won or mover.may_pass(other) or mover.may_share(others)):
            return other
    return None


def on_course(move: OpenMove, here: Square, there: Square) -> bool:
    """Whether a step or a leap keeps to the line or area that the move is confined to."""
    track = move.track
    if move.area:
        return 0 <= there[0] - track[0][0] < move.area and 0 <= there[1] - track[0][1] < move.area
    return not track or (here in track and there in track[track.index(here) + 1 :])


def off_course(who: str, move: OpenMove, here: Square, there: Square) -> Refused:
    return Refused("off_line", f"{who}'s '{move.action}' cannot go from {here} to {there}.", there)


def slide_end(game: Context, who: str, gait: Gait, here: Square, there: Square) -> Square:
    """Where a slippery step leaves the mover: a square further, unless it knows of something in the way."""
    board, beyond, move = game.state.board, shifted(there, offset(here, there)), game.state.moves.get(who)
    blocked = (
        isinstance(board_step(board, gait, there, beyond), Barred)
        or not board.fits(beyond, gait.size)
        or occupants(game, who, there, known=True)
        or occupants(game, who, beyond, known=True)
        or (move and not on_course(move, there, beyond))
    )
    return there if blocked else beyond
