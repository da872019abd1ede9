"""Following a path. It is priced whole, then taken as far as the first thing that cuts it short.

A path is taken a leg at a time: a switch of mode, a leap, a drop, or the steps up to one of those.
"""

from itertools import takewhile
from typing import cast, get_args

from msgspec.structs import replace

from ...events import (
    Mode,
    ModeSwitched,
    MoveAdjusted,
    Moved,
    Overlapped,
    Place,
    Plan,
    Ruling,
    RulingRequested,
    Slid,
    Square,
    Teleported,
)
from ..errors import Refused, no_such
from ..parsing import keyword
from ..space.geometry import offset
from ..space.prices import SLIPPERY
from ..space.step import DROP, Steps, can_stay
from .draft import Context, Draft
from .dragging import drag_along
from .falls import close_if_spent, come_to_rest, fall, hit_the_ground, trigger_traps
from .jumps import CHECKED_JUMP, JUMP, price_leap
from .modes import LEAPING_MODES, leave_tunnel, switch_working, switched, too_far, used_up
from .occupancy import is_inside, occupants, overlapping, reveal_on_contact
from .passing import check_passing, require_way_out, stop_if_stuck
from .profile import Profile
from .steps import slide_end, step
from .threats import able_to_react, ask, foes_along, pause, provoked, provoked_by_jump, provoked_on_entering
from .traps import traps_touched
from .zones import wait_in_zone, zone_entered

ACROBATICS = "acrobatics"

Leg = Moved | Teleported | ModeSwitched
"""The event of a leg that nothing cuts short."""


def follow(draft: Draft, who: str, plan: Plan, answered: bool = False) -> None:
    """Take a path. `answered` says that reactions to its first step are already settled."""
    state = draft.state
    mover = state.creatures.profiles.get(who) or draft.profile(who)
    if len(plan) > 1:
        draft.work(len(plan) * (1 + mover.size**2 // 2 + len(state.at) // (8 if mover.among_large else 100)))
        if mover.board(state).slippery or str in map(type, plan):
            total_price(draft, who, plan)  # It has several legs, any of which may be refused.
    eventful = mover.may_be_interrupted or state.traps or state.board.slippery
    while plan:
        leg, rest, crowded = _price_leg(draft, mover, plan)
        if type(leg) is Moved:
            if eventful or crowded:
                rest = _walk(draft, leg, plan, rest, crowded, answered)
            else:
                draft.emit(leg)
        elif type(leg) is ModeSwitched:
            if _switch(draft, leg, rest):
                break
        elif _leap(draft, leg, plan, rest, answered):  # type: ignore[arg-type]
            break
        plan, answered = rest, False
    close_if_spent(draft, who)


def resume_path(draft: Draft, who: str, plan: Plan, answered: bool) -> None:
    """Go on with a path that has waited. The host may have closed it meanwhile, and then it is dropped."""
    saved = draft.save()
    try:
        follow(draft, who, plan, answered)
    except Refused as refusal:
        if refusal.code in ("invalid", "limit"):
            raise
        draft.rewind(*saved)


def total_price(game: Context, who: str, plan: Plan) -> int:
    """The ticks spent after a path, if nothing interrupts it. Raises the refusal of any of its legs."""
    trial = game.branch()
    while plan:
        start, (leg, plan, _) = trial.state.at[who], _price_leg(trial, trial.profile(who), plan)
        trial.emit(leg)
        if type(leg) is Moved and SLIPPERY in leg.causes:
            slide, plan = _price_slide(trial, who, (start, *leg.path)[-2], plan)
            if slide:
                trial.emit(slide)
    return trial.state.moves[who].spent


# Pricing


def _price_leg(game: Context, mover: Profile, plan: Plan) -> tuple[Leg, Plan, bool]:
    """The first leg of a path, the rest of the path, and whether it may meet a creature."""
    state, who = game.state, mover.id
    move, status, here = state.moves[who], state.status[who], state.at[who]
    mode: str = status.mode
    crowded = False
    if type(plan[0]) is str or mode in LEAPING_MODES:
        if plan[0] != DROP:
            return *_price_leap_or_switch(game, who, plan), False
        if len(plan) != 2 or isinstance(plan[1], str):
            raise Refused("invalid", "A drop is followed by one square, which ends the path.")
        mode, plan, crowded = DROP, plan[1:], True
    board = mover.board(state) if mover.has_own_board else state.board
    steps = board.derived[Steps, mover.gaits[mode, status.posture, move.action]]
    spent = before = move.spent
    taken = state.at.values() if len(plan) == 1 else {*state.at.values()}
    path: tuple[Square, ...] = ()
    prices: tuple[int, ...] = ()
    causes: tuple[str, ...] = ()
    for place in plan:
        if type(place) is str:
            break
        there, ticks, cause = edge = steps[here, place]  # type: ignore[index]
        if move.track or mover.among_large or there in taken:  # Or `step` would change nothing.
            others = overlapping(game, mover, there)
            if isinstance(found := step(game, mover, move, steps.gait, here, edge, others), Refused):
                raise found
            if others:
                (_, ticks, cause), crowded, ends = found, True, len(path) == len(plan) - 1
                after = replace(move, spent=spent + ticks)
                check_passing(game, who, after, there, drops=mode == DROP, ends=ends)
        if (spent := spent + ticks) > move.limit:
            raise too_far(game, who, move, there, game.book.metric.between(before, spent))
        here = there
        path += (there,)
        prices += (ticks,)
        if cause or causes:
            causes = (*(causes or ("",) * (len(path) - 1)), cause)
            if cause == SLIPPERY:
                break
    return (
        Moved(who, path, prices, game.book.metric.between(before, spent), causes),
        plan[len(path) :],
        crowded,
    )


def _price_leap_or_switch(game: Context, who: str, plan: Plan) -> tuple[Leg, Plan]:
    first = plan[0]
    if not isinstance(first, str):  # In a mode that leaps, the squares up to the next word are one leap.
        squares = len(list(takewhile(lambda place: not isinstance(place, str), plan)))
        return price_leap(game, who, cast(Place, plan[squares - 1]))[0], plan[squares:]
    by_muscle = first == CHECKED_JUMP or (keyword(first) == JUMP and JUMP not in game.profile(who).modes)
    if by_muscle and len(plan) > 1 and not isinstance(plan[1], str):
        leg, state = price_leap(game, who, plan[1])[0], game.state
        held = can_stay(state.board, state.status[who].mode, end := _end(leg), state.creatures[who].size)
        if plan[2:] and not (held or isinstance(plan[2], str)):
            raise Refused("no_footing", f"{who} would fall from {end}, so its path cannot go on.", end)
        return leg, plan[2:]
    return _price_switch(game, who, first), plan[1:]


def _end(leg: Moved | Teleported) -> Square:
    return leg.path[-1] if isinstance(leg, Moved) else leg.to


def _price_switch(game: Context, who: str, word: str) -> ModeSwitched:
    state, mode = game.state, cast(Mode, keyword(word))
    if mode not in get_args(Mode):
        raise Refused("invalid", no_such("mode", word, get_args(Mode)))
    if mode == state.status[who].mode:
        raise Refused("invalid", f"{who}'s mode is already '{mode}'.")
    after = switched(game, who, state.moves[who], mode, state.at[who])
    return ModeSwitched(
        who, mode, game.left(after), after, switch_working(game, who, state.moves[who], after, mode)
    )


def _price_slide(game: Context, who: str, came_from: Square, rest: Plan) -> tuple[Slid | None, Plan]:
    """The slide after a slippery step, and the path that is left. A path may name the free square or not."""
    state, gait = game.state, game.steps(who).gait
    if (to := slide_end(game, who, gait, came_from, state.at[who])) == state.at[who]:
        return None, rest
    named = (
        rest and not isinstance(rest[0], str) and state.board.square(rest[0], gait.size, state.at[who]) == to
    )
    return Slid(who, (to,), (0,), 0), rest[1:] if named else rest


# Taking a leg, as far as it goes


def _switch(draft: Draft, leg: ModeSwitched, rest: Plan) -> bool:
    """Returns whether a trap, set off by landing, has cut the path short."""
    lands = draft.state.status[leg.who].mode == "fly"
    draft.emit(leg)
    if not rest:  # Or the next leg has its own check.
        require_way_out(draft, leg.who)
    return lands and trigger_traps(draft, leg.who, None)


def _leap(draft: Draft, leg: Moved | Teleported, plan: Plan, rest: Plan, answered: bool) -> bool:
    """Returns whether a check, a hidden creature, a reaction or a trap has cut the path short."""
    state, who = draft.state, leg.who
    here, move, there = state.at[who], state.moves[who], _end(leg)
    if isinstance(plan[0], str) and plan[0] != CHECKED_JUMP:
        plan, dc = (CHECKED_JUMP, *plan[1:]), draft.book.rules.obstacle_dc
        if dc is not None and price_leap(draft, who, there)[1].obstructed:
            draft.emit(RulingRequested(who, Ruling(who, ACROBATICS, path=plan, dc=dc)))
            return True
    if unseen := occupants(draft, who, there):
        reveal_on_contact(draft, who, unseen)
        stop_if_stuck(draft, who)
        return True
    if isinstance(leg, Moved) and not answered and move.spent + leg.prices[0] > move.safe_until:
        foes = able_to_react(draft, who, move, max(map(abs, offset(here, there))), ambush=True)
        if reactors := provoked_by_jump(draft, foes, draft.profile(who).size, here, there):
            pause(draft, who, plan, reactors)
            return True
    draft.emit(leg)
    if draft.book.actions[move.action].only_mode == JUMP:  # The action is that one jump.
        after = state.moves[who]
        draft.emit(MoveAdjusted(who, used_up(draft, after), -draft.left(after), "one jump"))
        if there[2] < here[2] and state.board.supports(there, draft.profile(who).size):
            hit_the_ground(draft, who, here[2], there)
    if (isinstance(leg, Moved) or draft.book.rules.teleport_traps) and trigger_traps(draft, who, here):
        return True
    if not (rest and isinstance(rest[0], str)):  # Or the path itself takes a mode that holds it.
        come_to_rest(draft, who)
    return who not in state.moves or _waits_on_arrival(draft, who, here, rest, isinstance(leg, Moved))


def _walk(draft: Draft, leg: Moved, plan: Plan, rest: Plan, crowded: bool, answered: bool) -> Plan:
    """Take steps as far as their first interruption. Returns the path that is still to be taken."""
    state, who, path, mover = draft.state, leg.who, leg.path, draft.profile(leg.who)
    move, start, drops = state.moves[who], state.at[who], plan[0] == DROP
    if move.heading and _must_balance(draft, who, path[0]):
        draft.emit(RulingRequested(who, Ruling(who, "balance", path=plan)))
        return ()
    near = foes_along(draft, mover, {start, *path}) if mover.foes else {}
    here, spent, stopped = start, move.spent, False
    for taken, there in enumerate(path):
        spent += leg.prices[taken]
        if crowded and (unseen := [other for other in occupants(draft, who, there) if other in mover.unseen]):
            _advance(draft, leg, taken, crowded)
            reveal_on_contact(draft, who, unseen)
            stop_if_stuck(draft, who)
            return ()
        exposed = here in near and spent > move.safe_until and (taken or not answered)
        if exposed and (reactors := provoked(draft, near[here], mover.size, here, there)):
            if draft.declined is None:
                _advance(draft, leg, taken, crowded)
                pause(draft, who, plan[:drops] + path[taken:] + rest, reactors)
                return ()
            draft.declined += [(foe, here) for foe in ask(draft, who, reactors)]
            if state.moves[who].asked:
                near = foes_along(draft, mover, {*path[taken:]})
        if (
            (entering := there in near and provoked_on_entering(draft, near[there], mover.size, here, there))
            or (state.traps and any(traps_touched(draft, who, here, there)))
            or (mover.zones and zone_entered(draft, mover, here, there))
        ):
            _advance(draft, leg, taken + 1, crowded)
            rest = path[taken + 1 :] + rest
            if trigger_traps(draft, who, here):
                rest, stopped = (), True
            break
        here = there
    else:
        _advance(draft, leg, len(path), crowded)
    came_from = (start, *path)[taken]
    if drops and not stopped:
        fall(draft, who)
    elif not stopped and leg.causes and leg.causes[taken] == SLIPPERY:
        rest = _slide(draft, who, came_from, rest)
    if not ((mover.zones or (mover.foes and draft.book.rules.provoke_entering)) and who in state.moves):
        return rest
    provokes = bool(entering) or state.at[who] != there  # A step is judged before it leaves any tunnel.
    return () if _waits_on_arrival(draft, who, came_from, rest, provokes) else rest


def _waits_on_arrival(draft: Draft, who: str, came_from: Square, rest: Plan, provokes: bool) -> bool:
    """Returns whether the move now waits: in a zone just entered, or for foes whose reach was."""
    mover, move, at = draft.profile(who), draft.state.moves[who], draft.state.at[who]
    if zone := zone_entered(draft, mover, came_from, at):
        wait_in_zone(draft, who, zone, rest)
    elif provokes and draft.book.rules.provoke_entering and move.spent > move.safe_until:
        foes = able_to_react(draft, who, move, 0, ambush=True)
        if reactors := provoked_on_entering(draft, foes, mover.size, came_from, at):
            pause(draft, who, rest, reactors, entered=True)
    return draft.state.waiting


def _advance(draft: Draft, leg: Moved, steps: int, crowded: bool) -> None:
    """Take the first steps of a leg, and remember the last free square if they end in a creature."""
    if not steps:
        return
    state, who = draft.state, leg.who
    start, spent, mode = state.at[who], state.moves[who].spent, state.status[who].mode
    if steps < len(leg.path):
        prices, causes = leg.prices[:steps], leg.causes[:steps]
        total = draft.book.metric.between(spent, sum(prices, spent))
        leg = Moved(who, leg.path[:steps], prices, total, causes if any(causes) else ())
    draft.emit(leg)
    if mode == "dig":
        leave_tunnel(draft, who, leg.path)
    if state.links:
        drag_along(draft, who, (start, *leg.path))
    if crowded and is_inside(draft, who):
        free = (square for square in reversed((start, *leg.path)) if not occupants(draft, who, square))
        # Whoever it drags may have taken the only one.
        if refuge := next(free, None if state.moves[who].refuge else start):
            draft.emit(Overlapped(who, refuge, mode))


def _slide(draft: Draft, who: str, came_from: Square, rest: Plan) -> Plan:
    """Slide, which provokes nothing. Returns the path that is still to be taken."""
    here, (slide, rest) = draft.state.at[who], _price_slide(draft, who, came_from, rest)
    if slide is None:
        return rest
    if unseen := occupants(draft, who, slide.path[0]):
        reveal_on_contact(draft, who, unseen)
        return ()
    draft.emit(slide)
    drag_along(draft, who, (here, *slide.path))
    return () if trigger_traps(draft, who, here) else rest


def _must_balance(game: Context, who: str, there: Square) -> bool:
    """A sliding mover that turns needs a Balance check. Those who swim by a speed pass it."""
    state = game.state
    swims = state.status[who].mode == "swim" and "swim" in game.profile(who).speeds
    return not swims and offset(state.at[who], there) != state.moves[who].heading
