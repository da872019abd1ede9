"""The host's changes to creatures, in any phase."""

from msgspec import UNSET
from msgspec.structs import replace

from ...events import (
    UNSEEN,
    Creature,
    Mode,
    MoveAdjusted,
    PoolChanged,
    PostureChanged,
    ReactionAnswered,
    Ruled,
    Sheet,
    Square,
    TurnResumed,
    UpkeepWaived,
    changes,
    limits,
)
from .. import commands
from ..commands import given_in
from ..errors import Refused, no_such
from ..space.board import Board
from ..space.step import can_stay, has_room
from .draft import Context, Draft, rule
from .falls import close_in_place, close_move, come_to_rest
from .modes import with_new_grant
from .occupancy import free_square, is_inside, occupants
from .profile import Profile
from .scenery import trap_at
from .turns import follow_new_order, pass_turn, resume


@rule
def add(draft: Draft, command: commands.Add) -> None:
    add_creature(draft, command.creature)


def add_creature(draft: Draft, creature: Creature) -> None:
    state, book, who = draft.state, draft.book, creature.id
    if who in state.creatures or who == UNSEEN:
        raise Refused("invalid", f"The id '{who}' is taken.")
    if len(state.creatures) >= limits.CREATURES:
        raise Refused("limit", f"A game has at most {limits.CREATURES} creatures.")
    sheet = Sheet(**{field: getattr(creature, field) for field in Sheet.__struct_fields__})
    profile = Profile(book, state, sheet)
    at = state.board.square(creature.at, sheet.size)
    pools = profile.turn_pools | profile.full_pools
    if not book.rules.early_reactions:
        pools["reactions"] = 0
    mode = _supporting_mode(state.board, profile, at, creature.mode)
    draft.emit(changes.CreatureAdded(who, sheet, at, mode, pools))
    free_square(draft, who, at, mode)


def _supporting_mode(board: Board, profile: Profile, at: Square, wanted: Mode | None) -> Mode:
    who = profile.sheet.id
    if not has_room(board, wanted or "walk", at, profile.size):
        raise Refused("blocked", f"{at} is solid, or too tight for {who}.", at)
    if wanted not in (None, "walk", *profile.modes):
        raise Refused("mode_unavailable", no_such(f"mode of {who}'s called", wanted, profile.modes))
    modes: list[Mode] = (
        [wanted] if wanted else ["walk", *sorted(profile.modes, key=lambda mode: mode != "fly")]
    )
    for mode in modes:
        if can_stay(board, mode, at, profile.size):
            return "walk" if mode == "fly" and board.supports(at, profile.size) else mode
    raise Refused("no_footing", f"Nothing holds {who} at {at}.", at)


@rule
def remove(draft: Draft, command: commands.Remove) -> None:
    state, who = draft.state, command.who
    draft.profile(who)
    if len(state.order) == 1:
        raise Refused("invalid", f"{who} is the last creature, and a game needs one.")
    its_turn, acting = who == state.turn, who == state.actor
    if who in state.moves:
        close_in_place(draft, who, "removed")
    if acting or (its_turn and (state.waiting or is_inside(draft, state.actor))):
        _interrupt_actor(draft)
    draft.emit(changes.CreatureRemoved(who))
    if its_turn:
        draft.emit(TurnResumed(state.order[0]))
        pass_turn(draft)
    elif acting:
        resume(draft, state.turn)


def _interrupt_actor(draft: Draft) -> None:
    """End whatever the actor is in the middle of."""
    state = draft.state
    close_move(draft, state.actor, "halted")
    for ruling in state.rulings:
        draft.emit(Ruled(ruling.who, ruling.about, False))
    if state.phase != "ready":
        draft.emit(UpkeepWaived(state.actor) if state.phase == "upkeep" else TurnResumed(state.actor))


@rule
def put(draft: Draft, command: commands.Put) -> None:
    """Set a creature down, as one would a token: nothing is triggered."""
    state, who = draft.state, command.who
    to, profile = free_square(draft, who, command.to, command.mode or "walk"), draft.profile(who)
    present = state.status[who].mode
    keeps = (
        who in state.moves
        and command.mode in (None, present)
        and can_stay(state.board, present, to, profile.size)
    )
    mode = present if keeps else _supporting_mode(state.board, profile, to, command.mode)
    draft.emit(changes.Placed(who, to, mode))
    if mode != present:
        close_move(draft, who, "placed")


@rule
def change(draft: Draft, command: commands.Change) -> None:
    state, book, who = draft.state, draft.book, command.who
    old = draft.profile(who)
    fields = given_in(command, {*Sheet.__struct_fields__} - {"id"})
    if command.posture is not UNSET:
        draft.emit(PostureChanged(who, book.named("posture", command.posture, book.rules.postures)))
        if not fields:
            return
    for table in "speeds", "stats":
        fields[table] = getattr(old.sheet, table) | fields.get(table, {})
    draft.emit(changes.CreatureChanged(who, replace(old.sheet, **fields)))
    new = draft.profile(who)
    if new.size > old.size:
        free_square(draft, who, state.at[who], state.status[who].mode)
    pools = old.full_pools
    for pool, full in new.full_pools.items():
        if by := max(full - pools.get(pool, 0), -state.status[who].pools.get(pool, 0)):
            draft.emit(PoolChanged(who, pool, by, "change"))
    if state.window and who in state.window.awaiting and not new.sheet.can_react:
        draft.emit(ReactionAnswered(who, False))
    mode = state.status[who].mode
    if not new.sheet.can_move or (mode in old.modes and mode not in new.modes):
        close_move(draft, who, "unable")
    elif (move := state.moves.get(who)) and new.modes != old.modes:
        after = with_new_grant(draft, who, move, mode)
        if after.spent > after.limit:
            close_move(draft, who, "spent")
        else:
            draft.emit(MoveAdjusted(who, after, after.grant - move.grant, "change"))
    come_to_rest(draft, who)


@rule
def reorder(draft: Draft, command: commands.Reorder) -> None:
    if sorted(command.order) != sorted(draft.state.order):
        raise Refused("invalid", f"The order must name each of these once: {', '.join(draft.state.order)}.")
    draft.emit(changes.Reordered(command.order))
    follow_new_order(draft)


@rule
def halt(draft: Draft, command: commands.Halt) -> None:
    draft.profile(command.who)
    if command.who not in draft.state.moves:
        raise Refused("no_movement", f"{command.who} has no move to halt.")
    close_move(draft, command.who, "halted")


@rule
def damage(draft: Draft, command: commands.Damage) -> None:
    draft.profile(command.who)
    draft.hurt(command.who, command.amount, "host", command.kind)


@rule
def adjust(draft: Draft, command: commands.Adjust) -> None:
    draft.profile(command.who)
    pools = draft.state.status[command.who].pools
    pool = draft.book.named("pool", command.pool, pools)
    draft.emit(PoolChanged(command.who, pool, max(command.amount, -pools[pool]), "host"))


@rule
def hide_or_reveal(draft: Draft, command: commands.Hide) -> None:
    state, who, hide = draft.state, command.who, not isinstance(command, commands.Reveal)
    if command.at is not None and who is None:
        draft.emit(changes.TrapSet(replace(trap_at(draft, command.at), hidden=hide)))
    elif who is None or command.at is not None:
        raise Refused("invalid", "Give either `who`, for a creature, or `at`, for a trap.")
    elif draft.profile(who).sheet.hidden == hide:
        raise Refused("invalid", f"{who} is {'already' if hide else 'not'} hidden.")
    elif not hide:
        draft.emit(changes.Revealed(who, state.at[who]))
    elif occupants(draft, who, state.at[who]):
        raise Refused("inside_creature", f"{who} cannot hide while it shares a square.", state.at[who])
    elif who in _waited_on(draft):
        raise Refused("reaction_pending", f"{who} cannot hide while it is part of a reaction or ruling.")
    else:
        draft.emit(changes.Hidden(who))


def _waited_on(game: Context) -> list[str | None]:
    window = game.state.window
    parties = [party for ruling in game.state.rulings for party in (ruling.who, ruling.target)]
    return [*parties, *((window.mover, *window.awaiting) if window else ())]


@rule
def note(draft: Draft, command: commands.Note) -> None:
    if command.who is not None:
        draft.profile(command.who)
    draft.emit(changes.Noted(command.kind, command.text, command.who, command.data, command.secret))
