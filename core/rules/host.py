"""The host's changes to creatures, in any phase."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import UNSET
from msgspec.structs import replace

from ...events import (
    UNSEEN,
    Creature,
    Detached,
    EffectEnded,
    Healed,
    Mode,
    PoolChanged,
    PostureChanged,
    Sheet,
    Square,
    TurnEnded,
    TurnResumed,
    changes,
    limits,
)
from .. import commands
from ..commands import given_in
from ..errors import Refused, no_such
from ..space.board import Board
from ..state.layers import own_sheet
from .data import patch_data
from .doors import hide_door
from .draft import Context, Draft, rule
from .falls import close_in_place, close_move, come_to_rest
from .links import set_down
from .occupancy import free_square, is_inside, occupants
from .profile import Profile
from .scenery import trap_at
from .sheets import after_change
from .turns import first_ready, follow_new_order, interrupt_actor, pass_turn, resume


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
    if sheet.known_to and not sheet.hidden:
        raise Refused("invalid", "`known_to` goes with `hidden`.")
    profile = Profile(book, state, sheet)
    at = state.board.square(creature.at, sheet.size)
    mode = supporting_mode(state.board, profile, at, creature.mode)
    draft.emit(changes.CreatureAdded(who, sheet, at, mode, profile.first_pools | profile.full_pools))
    free_square(draft, who, at, mode)
    if creature.posture:
        draft.emit(PostureChanged(who, book.named("posture", creature.posture, book.rules.postures)))
    if mode == "fly":  # The book may ground it.
        come_to_rest(draft, who)
    if creature.data or creature.seen_by:
        patch_data(draft, who, creature.data, creature.seen_by)


def supporting_mode(board: Board, profile: Profile, at: Square, wanted: Mode | None) -> Mode:
    who = profile.sheet.id
    if not profile.has_room(board, wanted or "walk", at):
        raise Refused("blocked", f"{at} is solid, or too tight for {who}.", at)
    if wanted not in (None, "walk", *profile.modes):
        raise Refused("mode_unavailable", no_such(f"mode of {who}'s called", wanted, profile.modes))
    modes: list[Mode] = (
        [wanted] if wanted else ["walk", *sorted(profile.modes, key=lambda mode: mode != "fly")]
    )
    for mode in modes:
        if profile.is_held(board, mode, at):
            return "walk" if mode == "fly" and profile.is_held(board, "walk", at) else mode
    raise Refused("no_footing", f"Nothing holds {who} at {at}.", at)


@rule
def remove(draft: Draft, command: commands.Remove) -> None:
    state, who = draft.state, draft.profile(command.who).id
    followers = [draft.profile(other) for other, link in state.links.items() if link.to == who]
    leaders = [draft.profile(state.links[who].to)] if who in state.links else []
    with taking_out(draft, [who]):
        for follower in followers:
            set_down(draft, follower)
        for leader in leaders:
            after_change(draft, leader, "detached")


@contextmanager
def taking_out(draft: Draft, leaving: list[str]) -> Iterator[None]:
    """Take creatures out of the game, with their links and effects. Play goes on after the block."""
    state, gone = draft.state, set(leaving)
    _require_turn_taker(draft, but=gone)
    its_turn, acting = state.turn in gone, state.actor in gone
    for who in leaving:
        if who in state.moves:
            close_in_place(draft, who, "removed")
    lingers = draft.book.rules.any_time and not (state.waiting or is_inside(draft, state.actor))
    if acting or (its_turn and not lingers):
        interrupt_actor(draft)
    for who in [who for who, link in state.links.items() if who in gone or link.to in gone]:
        draft.emit(Detached(who, "removed"))
    for name in [name for name, effect in state.effects.items() if effect.bearer in gone]:
        draft.emit(EffectEnded(name, "removed"))
    for who in leaving:
        draft.work(len(state.at) // 10)
        draft.emit(changes.CreatureRemoved(who))
    yield
    if its_turn:
        draft.emit(TurnResumed(state.order[0]))
        pass_turn(draft)
    elif acting:
        resume(draft, state.turn or min(state.order, key=lambda who: state.creatures[who].hidden))


def _require_turn_taker(game: Context, but: set[str]) -> None:
    if not first_ready(game.state, tuple(who for who in game.state.order if who not in but)):
        raise Refused("invalid", "That would leave no creature to take turns, and a game needs one.")


@rule
def put(draft: Draft, command: commands.Put) -> None:
    """Set a creature down, as one would a token: nothing is triggered."""
    state, who = draft.state, command.who
    if who in state.riders:
        draft.emit(Detached(who, "placed"))
    to, profile = free_square(draft, who, command.to, command.mode or "walk"), draft.profile(who)
    present = state.status[who].mode
    keeps = (
        who in state.moves and command.mode in (None, present) and profile.is_held(state.board, present, to)
    )
    mode = present if keeps else supporting_mode(state.board, profile, to, command.mode)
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
    if fields or command.posture is UNSET:
        own = own_sheet(state, who)
        for table in "speeds", "stats":
            fields[table] = getattr(own, table) | fields.get(table, {})
        draft.emit(changes.CreatureChanged(who, replace(own, **fields)))
    if draft.profile(who).size > old.size:
        free_square(draft, who, state.at[who], state.status[who].mode)
    after_change(draft, old, "change")
    if command.waiting is True:
        _require_turn_taker(draft, but=set())
        _stand_by(draft, who)


def _stand_by(draft: Draft, who: str) -> None:
    """A creature that has been told to wait stops what it is doing, and gives up its turn."""
    state = draft.state
    if state.exploring:
        return
    if who in (state.actor, state.turn):
        interrupt_actor(draft)
    close_move(draft, who, "halted")
    if who == state.turn:
        draft.emit(TurnEnded(who))
        pass_turn(draft)
    elif who == state.actor:
        resume(draft, state.turn)


@rule
def reorder(draft: Draft, command: commands.Reorder) -> None:
    draft.emit(changes.Reordered(full_order(draft, command.order)))
    follow_new_order(draft)


def full_order(game: Context, order: tuple[str, ...]) -> tuple[str, ...]:
    """An order may leave out those who are waiting, and they then come last."""
    state, named = game.state, set(order)
    order += tuple(who for who in state.order if who not in named and state.creatures[who].waiting)
    if sorted(order) != sorted(state.order):
        raise Refused("invalid", f"The order must name each of these once: {', '.join(state.order)}.")
    return order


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
def heal(draft: Draft, command: commands.Heal) -> None:
    who = draft.profile(command.who).id
    draft.emit(Healed(who, min(command.amount, draft.state.status[who].damage)))


@rule
def adjust(draft: Draft, command: commands.Adjust) -> None:
    draft.profile(command.who)
    pools = draft.state.status[command.who].pools
    pool = draft.book.named("pool", command.pool, pools)
    draft.emit(PoolChanged(command.who, pool, max(command.amount, -pools[pool]), "host"))


@rule
def hide_or_reveal(draft: Draft, command: commands.Hide) -> None:
    state, who, hide = draft.state, command.who, not isinstance(command, commands.Reveal)
    if command.known_to and not (hide and who):
        raise Refused("invalid", "`known_to` goes with hiding a creature.")
    if [who, command.at, command.door].count(None) != 2:
        raise Refused("invalid", "Give one of `who`, for a creature; `at`, for a trap; and `door`.")
    if command.door:
        hide_door(draft, command.door, hide)
    elif who is None:
        draft.emit(changes.TrapSet(replace(trap_at(draft, command.at or ()), hidden=hide)))
    elif (sheet := draft.profile(who).sheet).hidden == hide and not (
        hide and command.known_to != sheet.known_to
    ):
        raise Refused("invalid", f"{who} is {'already' if hide else 'not'} hidden.")
    elif not hide:
        draft.emit(changes.Revealed(who, state.at[who]))
    elif occupants(draft, who, state.at[who]):
        raise Refused("inside_creature", f"{who} cannot hide while it shares a square.", state.at[who])
    elif any(who in (follower, link.to) for follower, link in state.links.items()):
        raise Refused("invalid", f"{who} cannot hide while it is attached to another creature.")
    elif who in _waited_on(draft) and not sheet.hidden:
        raise Refused("reaction_pending", f"{who} cannot hide while it is part of a reaction or ruling.")
    else:
        draft.emit(changes.Hidden(who, command.known_to))


def _waited_on(game: Context) -> list[str | None]:
    window = game.state.window
    parties = [party for ruling in game.state.rulings for party in (ruling.who, ruling.target)]
    return [*parties, *((window.mover, *window.awaiting) if window else ())]


@rule
def note(draft: Draft, command: commands.Note) -> None:
    if command.who is not None:
        draft.profile(command.who)
    draft.emit(
        changes.Noted(
            command.kind, command.text, command.who, command.data, command.secret, command.by, command.to
        )
    )
