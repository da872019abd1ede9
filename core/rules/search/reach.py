"""Every square where a move could end, and its cost."""

from collections.abc import Mapping

from ....events import Number, OpenMove, Square
from ...space.bitboard.flood import Flood
from ...space.bitboard.reachable import MAX_FRONTS, Reachable
from ..draft import Context
from .dijkstra import Search
from .overlay import Overlay, Ways, can_flood
from .switching import flood_each_mode


def reach(game: Context, who: str, move: OpenMove, ways: Ways) -> Mapping[Square, Number]:
    flood = flood_each_mode if ways.switching else _flood
    if can_flood(game, who, move, ways) and (found := flood(game, who, move, ways.safe)) is not None:
        return found
    start, costs = game.state.at[who], dict[Square, Number]()
    for square, spent in Search(game, who, move, start, ways):
        if square != start:
            costs.setdefault(square, game.book.metric.between(move.spent, spent))
    return costs


def _flood(game: Context, who: str, move: OpenMove, safe: bool) -> Reachable | None:
    metric, start, mode = game.book.metric, game.state.at[who], game.state.status[who].mode
    if not 0 <= (budget := move.limit - move.spent) < MAX_FRONTS:
        return None
    overlay = Overlay(game, who, move, start, radius := budget // metric.straight, safe)
    box = overlay.masks(mode).box(start, radius, budget, game.cached_work)
    if box is None or not (first := box.bit(start) & box.sources):
        return None
    crowd = overlay.crowd(box)
    fronts = Flood(box, overlay.obstacles(box, mode, crowd)).fronts([first], budget)
    return Reachable(box, fronts, crowd.no_stopping, metric, move.spent)
