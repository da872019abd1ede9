"""What digging leaves behind."""

from ...events.changes import Revealed
from ...events.moves import Tunnelled
from ...events.values import Square
from ..draft import Draft
from ..space.geometry import around


def leave_tunnel(draft: Draft, who: str, path: tuple[Square, ...]) -> None:
    state, profile = draft.state, draft.profile(who)
    if not draft.book.tunnels(profile.stats):
        return
    dug = {square: None for at in path for square in around(at, profile.size) if state.board.solid(*square)}
    if dug and profile.sheet.hidden:  # Everyone sees the tunnel.
        draft.emit(Revealed(who, state.at[who]))
    if dug:
        draft.emit(Tunnelled(tuple(dug)))
