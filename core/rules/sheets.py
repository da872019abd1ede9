"""What follows when a creature's sheet changes, whether by the host, an effect or a link."""

from ...events import Displaced, MoveAdjusted, PoolChanged, ReactionAnswered
from .draft import Draft
from .falls import close_move, come_to_rest, trigger_traps
from .modes import can_fly, with_new_grant
from .occupancy import is_free, nearest_room
from .profile import Profile


def after_change(draft: Draft, old: Profile, cause: str) -> None:
    """Bring a creature's square, pools, reaction and move into line with its new sheet."""
    state, who = draft.state, old.id
    new = draft.profile(who)
    pools = old.full_pools
    for pool, full in new.full_pools.items():
        if by := max(full - pools.get(pool, 0), -state.status[who].pools.get(pool, 0)):
            draft.emit(PoolChanged(who, pool, by, cause))
    if state.window and who in state.window.awaiting and not new.sheet.can_react:
        draft.emit(ReactionAnswered(who, False))
    if new.size > old.size:
        make_room(draft, who)
    mode = state.status[who].mode
    lost = not can_fly(draft, who) if mode == "fly" else mode in old.modes and mode not in new.modes
    if lost or not new.sheet.can_move:
        close_move(draft, who, "unable")
    elif (move := state.moves.get(who)) and new.modes != old.modes:
        after = with_new_grant(draft, who, move, mode)
        if after.spent > after.limit:
            close_move(draft, who, "spent")
        else:
            draft.emit(MoveAdjusted(who, after, after.grant - move.grant, cause))
    come_to_rest(draft, who)


def make_room(draft: Draft, who: str) -> None:
    """A creature that no longer fits where it is goes to the nearest square where it does."""
    state = draft.state
    if who not in state.riders and not is_free(draft, who, state.at[who]):
        draft.emit(Displaced(who, "no_room", (nearest_room(draft, who, state.at[who]),)))
        if not trigger_traps(draft, who, None):
            come_to_rest(draft, who)
