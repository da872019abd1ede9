"""Creatures join the game, leave it, and are changed or set down by the host."""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from ...events import changes, limits
from ...events.creatures import UNSEEN, Creature, Mode, Sheet
from ...events.moves import UpkeepWaived
from ...events.reactions import ReactionAnswered, Ruled
from ...events.turns import MoveAdjusted, PoolChanged, TurnResumed
from ...events.values import Square
from .. import commands
from ..draft import Draft
from ..errors import Refused, no_such
from ..profile import Profile
from ..space.board import Board
from .budget import regranted
from .displacement import free_square
from .settling import close_move, come_to_rest, end_move
from .stepping import has_room, holds
from .turns import pass_turn, resume


def add(draft: Draft, command: commands.Add) -> None:
    admit(draft, command.creature)


def admit(draft: Draft, creature: Creature) -> None:
    state, book, who = draft.state, draft.book, creature.id
    if who in state.creatures or who == UNSEEN:
        raise Refused("invalid", f"The id '{who}' is taken.")
    if len(state.creatures) >= limits.CREATURES:
        raise Refused("limit", f"A game has at most {limits.CREATURES} creatures.")
    sheet = Sheet(**{field: getattr(creature, field) for field in Sheet.__struct_fields__})
    profile = Profile(book, {}, sheet)
    at = state.board.square(creature.at, sheet.size)
    pools = profile.allowance | book.pools(sheet, profile.stats)
    if not book.rules.early_reactions:
        pools["reactions"] = 0
    mode = _holding_mode(state.board, profile, at, creature.mode)
    draft.emit(changes.CreatureAdded(who, sheet, at, mode, pools))
    free_square(draft, who, at, mode)


def _holding_mode(board: Board, profile: Profile, at: Square, wanted: Mode | None) -> Mode:
    who = profile.sheet.id
    if not has_room(board, wanted or "walk", at, profile.size):
        raise Refused("blocked", f"{at} is solid, or too tight for {who}.", at)
    if wanted not in (None, "walk", *profile.usable):
        raise Refused("mode_unavailable", no_such(f"mode of {who}'s called", wanted, profile.usable))
    modes: list[Mode] = (
        [wanted] if wanted else ["walk", *sorted(profile.usable, key=lambda mode: mode != "fly")]
    )
    for mode in modes:
        if holds(board, mode, at, profile.size):
            return "walk" if mode == "fly" and board.supports(at, profile.size) else mode
    raise Refused("no_footing", f"Nothing holds {who} at {at}.", at)


def remove(draft: Draft, command: commands.Remove) -> None:
    state, who = draft.state, command.who
    draft.profile(who)
    if len(state.order) == 1:
        raise Refused("invalid", f"{who} is the last creature, and a game needs one.")
    index, its_turn, acting = state.order.index(who), who == state.turn, who == state.actor
    if who in state.moves:
        end_move(draft, who, "removed")
    if its_turn or acting:
        _clear_the_floor(draft)
    draft.emit(changes.CreatureRemoved(who))
    if its_turn:
        draft.emit(TurnResumed(state.order[0]))
        pass_turn(draft, index)
    elif acting:
        resume(draft, state.turn)


def _clear_the_floor(draft: Draft) -> None:
    """End whatever the actor is in the middle of."""
    state = draft.state
    close_move(draft, state.actor, "halted")
    for ruling in state.rulings:
        draft.emit(Ruled(ruling.who, ruling.about, False))
    if state.phase != "ready":
        draft.emit(UpkeepWaived(state.actor) if state.phase == "upkeep" else TurnResumed(state.actor))


def put(draft: Draft, command: commands.Put) -> None:
    """Set a creature down, as one would a token: nothing is triggered."""
    state, who = draft.state, command.who
    to, profile = free_square(draft, who, command.to, command.mode or "walk"), draft.profile(who)
    present = state.status[who].mode
    keeps = (
        who in state.moves
        and command.mode in (None, present)
        and holds(state.board, present, to, profile.size)
    )
    mode = present if keeps else _holding_mode(state.board, profile, to, command.mode)
    draft.emit(changes.Placed(who, to, mode))
    if mode != present:
        close_move(draft, who, "placed")


def change(draft: Draft, command: commands.Change) -> None:
    state, book, who = draft.state, draft.book, command.who
    old = draft.profile(who)
    given = {key: value for key, value in asdict(command).items() if value is not UNSET}
    fields = {key: given[key] for key in Sheet.__struct_fields__ if key in given and key != "id"}
    for table in "speeds", "stats":
        fields[table] = getattr(old.sheet, table) | fields.get(table, {})
    draft.emit(changes.CreatureChanged(who, replace(old.sheet, **fields)))
    new = draft.profile(who)
    if new.size > old.size:
        free_square(draft, who, state.at[who], state.status[who].mode)
    pools = book.pools(old.sheet, old.stats)
    for pool, full in book.pools(new.sheet, new.stats).items():
        if by := max(full - pools.get(pool, 0), -state.status[who].pools.get(pool, 0)):
            draft.emit(PoolChanged(who, pool, by, "change"))
    if state.window and who in state.window.awaiting and not new.sheet.can_react:
        draft.emit(ReactionAnswered(who, False))
    mode = state.status[who].mode
    if not new.sheet.can_move or (mode in old.usable and mode not in new.usable):
        close_move(draft, who, "unable")
    elif (move := state.moves.get(who)) and new.usable != old.usable:
        after = regranted(draft, who, move, mode)
        if after.spent > after.limit:
            close_move(draft, who, "spent")
        else:
            draft.emit(MoveAdjusted(who, after, after.grant - move.grant, "change"))
    come_to_rest(draft, who)


def reorder(draft: Draft, command: commands.Reorder) -> None:
    if sorted(command.order) != sorted(draft.state.order):
        raise Refused("invalid", f"The order must name each of these once: {', '.join(draft.state.order)}.")
    draft.emit(changes.Reordered(command.order))
