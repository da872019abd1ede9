"""The commands worth trying now. Only those that the rules accept are offered."""

from collections.abc import Iterator, Sequence

from ...events import limits
from ..commands import (
    Act,
    Choice,
    Command,
    Drop,
    EndTurn,
    Enter,
    Halt,
    Jump,
    Move,
    Movement,
    Posture,
    React,
    Resolve,
    SetDoor,
    Stop,
    Switch,
    Teleport,
)
from ..errors import Refused
from ..rulebooks.bodies import hostile
from ..rulebooks.catalogue import Batch, Travel
from ..rules.doors import doors_beside
from ..rules.draft import Context
from ..rules.jumps import JUMP, floors_near, jump_range, landings
from ..rules.modes import LEAPING_MODES
from ..rules.opening import is_untouched
from ..rules.reactions import ATTACK
from ..rules.threats import in_reach
from ..space.geometry import DIRECTIONS, gap
from ..space.step import DROP
from ..state.machine import refusals
from ..state.model import Phase, State
from .reach import ready_to_move


def candidates(game: Context, only: str | None, seat: str | None) -> Iterator[Command]:
    """A move is offered a square at a time, and a journey a period at a time. The host's commands are not."""
    state = game.state
    own = [
        who for who in state.order if only in (None, who) and seat in (None, state.creatures[who].controller)
    ]
    for ruling in state.rulings:
        outcomes = [None] if ruling.about == ATTACK else [True, False]
        yield from (Resolve(ruling.who, success) for success in outcomes if ruling.who in own)
    if window := state.window:
        yield from (
            React(who, take, window.id) for who in window.awaiting if who in own for take in (True, False)
        )
    for who in own:
        if game.book.rules.any_time or state.exploring or who == state.actor:
            phase = _phase_for(state, who)
            for kind, offers in (Act, _actions), (Movement, _movements), (Choice, _other_choices):
                yield from offers(game, who) if phase not in refusals(kind) else ()
            if (free := ready_to_move(game, who)).state.moves.keys() > state.moves.keys():
                yield from (offer for offer in _movements(free, who) if type(offer) is not Stop)
        elif taken := state.status[who].taken:
            yield from (
                Act(who, name)
                for name, action in game.book.rules.actions.items()
                if action.readied_by in taken
            )
    leader = own[0] if state.exploring and own else state.turn
    if leader in own and (state.phase not in refusals(Travel) or is_untouched(game, leader)):
        yield from _journeys(game, leader, seat)


def _phase_for(state: State, who: str) -> Phase:
    """The phase that the creature's command would meet, which out of turn is not the game's."""
    if who == state.actor or state.waiting:
        return state.phase
    return "moving" if who in state.moves else "ready"


def _journeys(game: Context, who: str, seat: str | None) -> Iterator[Command]:
    """For the creature with those of its side that the asker commands, and for it alone."""
    sheets, profile = game.state.creatures, game.profile(who)
    fellows = (
        sheets[id] for id in game.state.order if id not in profile.elsewhere and id not in profile.unseen
    )
    side = tuple(s.id for s in fellows if s.side == profile.sheet.side and seat in (None, s.controller))
    for party in dict.fromkeys((side, (who,))):
        yield from (
            Travel(party, **how) for how in game.book.journeys([profile.body(id).stats for id in party])
        )


def _leaps(game: Context, who: str) -> Iterator[Command]:
    """No further than `OFFERED_LEAP` squares, and onto floors unless it must leap out of a creature."""
    state, metric, profile = game.state, game.book.metric, game.profile(who)
    move, here, present = state.moves[who], state.at[who], state.status[who].mode
    ranges = {
        mode: max(move.limit, metric.limit(move.multiple * speed)) - move.spent
        for mode, speed in profile.modes.items()
        if mode in LEAPING_MODES
    }
    if present in LEAPING_MODES:  # An action may lend it.
        ranges.setdefault(present, move.limit - move.spent)
    if JUMP not in ranges and (muscle := jump_range(game, who, move.paces)):
        ranges[JUMP] = metric.limit(max(int(muscle.long), metric.square))
    for mode, ticks in ranges.items():
        radius = min(limits.OFFERED_LEAP, ticks // metric.straight)
        must_leap = move.refuge and mode == present
        ends = landings(game, who, mode, here, radius) if must_leap else floors_near(game, who, here, radius)
        for there in ends:
            if state.board.fits(there) and metric.span((there[0] - here[0], there[1] - here[1], 0)) <= ticks:
                yield Jump(who, there) if mode == JUMP else Teleport(who, there)


def _other_choices(game: Context, who: str) -> Iterator[Command]:
    yield from (
        Posture(who, name) for name in game.book.rules.postures if name != game.state.status[who].posture
    )
    yield from (SetDoor(id, id not in game.state.board.open_doors, who) for id in doors_beside(game, who))
    yield Drop(who)
    yield EndTurn(who)


def _actions(game: Context, who: str) -> Iterator[Act]:
    state, profile = game.state, game.profile(who)
    move = state.moves.get(who)
    for name, action in game.book.rules.actions.items():
        if move and not (action.interposes or move.refuge):  # Inside an ally, the next action may lead out.
            continue
        targets: Sequence[str | None] = [None]
        if action.charges:
            targets = [other.id for other in state.creatures.values() if hostile(profile.sheet, other)]
        elif action.pushes:
            targets = [other for other in state.order if other != who and in_reach(game, who, other)]
        moves = bool(action.speeds or action.distance)
        openings = [(None, False), *([(None, True)] if moves and state.phase == "upkeep" else ())]
        if moves and not (action.mode or action.only_mode or move):
            openings += [(mode, False) for mode in profile.modes if mode != state.status[who].mode]
        for seconds in (
            range(max(1, action.timed[0]), min(action.timed[1], 60) + 1) if action.timed else [None]
        ):
            for target in targets:
                yield from (Act(who, name, mode, hold, target, seconds) for mode, hold in openings)


def _movements(game: Context, who: str) -> Iterator[Command]:
    state, profile = game.state, game.profile(who)
    at = state.at[who]
    if state.status[who].mode in LEAPING_MODES:
        beside = (
            state.board.square((at[0] + dx, at[1] + dy), profile.size, at)
            for dx, dy, dz in DIRECTIONS
            if not dz
        )
        yield from (Move(who, (square,)) for square in beside)
    else:
        yield from (Move(who, (square,)) for square, _, _ in game.steps(who).exits(at))
    yield from (
        Drop(who, square[:2])
        for square, _, _ in game.steps(who, DROP).exits(at)
        if state.board.supports(at, profile.size)
    )
    yield from (Switch(who, mode) for mode in profile.modes if mode != state.status[who].mode)
    for other in state.creatures.values():
        if hostile(profile.sheet, other) and max(gap(at, profile.size, state.at[other.id], other.size)) == 1:
            yield Enter(who, other.id)
    yield from _leaps(game, who)
    yield Stop(who)


def default_command(game: Context) -> Command:
    """The least that moves a waiting game on: no outcome, no reaction, or the end of the turn."""
    state = game.state
    if state.rulings:
        return Resolve(state.rulings[0].who, success=False)
    if window := state.window:
        return Batch(tuple(React(who, False, window.id) for who in window.awaiting[: limits.BATCH]))
    if state.exploring:
        raise Refused("not_awaited", "The game waits for nobody while the party explores.")
    if state.actor != state.turn and not game.book.rules.any_time:
        return Halt(state.actor)
    halt = [Halt(state.actor)] if state.actor in state.moves and state.moves[state.actor].refuge else []
    return Batch((*halt, EndTurn(state.turn))) if halt else EndTurn(state.turn)
