"""Following a path: it is priced whole, then taken as far as the first thing that cuts it short."""

from itertools import takewhile
from typing import cast, get_args

from msgspec.structs import replace

from ...events.creatures import Mode
from ...events.moves import ModeSwitched, Moved, Overlapped
from ...events.values import Place, Plan, Square
from ..draft import Draft
from ..errors import Refused, no_such
from ..profile import Profile
from ..reading import keyword
from .arcs import LEAPING
from .budget import on_course, switched, too_far
from .crowd import bump, is_inside, occupants
from .digging import leave_tunnel
from .leaping import VAULT, leap, priced_leap
from .passing import leave_no_one_stuck, refuse_to_share, require_way_out, vet_passing
from .settling import close_if_spent, fall, spring, traps_met
from .sliding import must_balance, slid, slide_on
from .stepping import DROP, SLIPPERY, Ground, ground_for
from .threats import pause, provoked, watchers


def follow(draft: Draft, who: str, plan: Plan, answered: bool = False) -> None:
    """Take a path. `answered` says that reactions to its first step are already settled."""
    state = draft.state
    profile = state.creatures.profiles.get(who) or draft.profile(who)
    if len(plan) > 1:
        draft.exert(len(plan) * step_work(draft, profile))
        if state.board.slick or str in map(type, plan):
            rehearsed(draft, who, plan)
    while plan:
        if type(plan[0]) is str or state.status[who].mode in LEAPING:
            plan = _other_than_steps(draft, profile, plan, answered)
        else:
            stretch, crowded = price(draft, profile, plan)
            if crowded or profile.wary or state.traps or state.board.slick:
                plan = _walk(draft, stretch, crowded, plan, None, answered)
            else:  # Nothing could cut it short.
                draft.emit(stretch)
                plan = plan[len(stretch.path) :]
        answered = False
    if state.phase == "moving":
        close_if_spent(draft, who)


def step_work(draft: Draft, profile: Profile) -> int:
    """What pricing one step may cost, at worst."""
    return 1 + profile.size**2 // 2 + len(draft.state.at) // (8 if profile.bulky else 100)


def _other_than_steps(draft: Draft, profile: Profile, plan: Plan, answered: bool) -> Plan:
    """Take the leap, drop or switch that a path begins with. Returns what is still to be taken."""
    who, first = profile.sheet.id, plan[0]
    if not isinstance(first, str):
        return leap(draft, who, *_landing(plan), answered)
    if first == DROP:
        return _walk(draft, *price(draft, profile, _off_the_ledge(plan), DROP), plan[1:], DROP, answered)
    return () if switch(draft, who, _mode(first)) else plan[1:]


def _off_the_ledge(plan: Plan) -> Plan:
    if len(plan) != 2 or isinstance(plan[1], str):
        raise Refused("invalid", "A drop is followed by one square, which ends the path.")
    return plan[1:]


def take_up(draft: Draft, who: str, plan: Plan, answered: bool) -> None:
    """Go on with a path that has waited. The host may have closed it meanwhile, and then it is dropped."""
    before, told = draft.state.copy(), len(draft.events)
    try:
        if plan[0] == VAULT:
            leap(draft, who, *_landing(plan[1:]), answered)
        else:
            follow(draft, who, plan, answered)
    except Refused as refusal:
        if refusal.code in ("invalid", "limit"):
            raise
        draft.rewind(before, told)


def rehearsed(draft: Draft, who: str, plan: Plan) -> int:
    """The ticks spent after a path, if nothing interrupts it. Raises the refusal of any of its legs."""
    trial = draft.branch()
    while plan:
        plan = _rehearse_leg(trial, who, plan)
    return trial.state.moves[who].spent


def _rehearse_leg(trial: Draft, who: str, plan: Plan) -> Plan:
    if plan[0] == DROP:
        trial.emit(price(trial, trial.profile(who), _off_the_ledge(plan), DROP)[0])
        return ()
    if isinstance(plan[0], str):
        trial.emit(_switching(trial, who, _mode(plan[0])))
        return plan[1:]
    if trial.state.status[who].mode in LEAPING:
        place, rest = _landing(plan)
        trial.emit(priced_leap(trial, who, place)[0])
        return rest
    start, (stretch, _) = trial.state.at[who], price(trial, trial.profile(who), plan)
    trial.emit(stretch)
    rest = plan[len(stretch.path) :]
    if SLIPPERY in stretch.causes:
        slide, rest = slid(trial, who, (start, *stretch.path)[-2], rest)
        if slide:
            trial.emit(slide)
    return rest


def _landing(plan: Plan) -> tuple[Place, Plan]:
    """In a mode that leaps, the squares up to the next switch are one leap, to the last of them."""
    squares = len(list(takewhile(lambda place: not isinstance(place, str), plan)))
    return cast(Place, plan[squares - 1]), plan[squares:]


def _mode(word: str) -> Mode:
    if keyword(word) not in get_args(Mode):
        raise Refused("invalid", no_such("mode", word, get_args(Mode)))
    return cast(Mode, keyword(word))


def price(draft: Draft, profile: Profile, plan: Plan, mode: str | None = None) -> tuple[Moved, bool]:
    """Vet the squares of a path up to its first switch or slide. Also says whether they meet any creature."""
    state, who = draft.state, profile.sheet.id
    move, status, here = state.moves[who], state.status[who], state.at[who]
    gait = profile.gaits[mode or status.mode, status.posture]
    ground: Ground = state.board.grounds.get(gait) or ground_for(state.board, gait)
    spent, crowded = move.spent, False
    path: tuple[Square, ...] = ()
    prices: tuple[int, ...] = ()
    causes: tuple[str, ...] = ()
    for place in plan:
        if type(place) is str:
            break
        there, ticks, cause = ground[here, place]  # type: ignore[index]
        spent += ticks
        if move.track and not on_course(move, here, there):
            raise Refused("off_line", f"{who}'s '{move.action}' cannot go from {here} to {there}.", there)
        if (profile.bulky or there in state.at.values()) and occupants(draft, who, there):
            crowded = True
            vet_passing(draft, who, replace(move, spent=spent), there, bool(mode))
            if who != state.turn and len(path) == len(plan) - 1:
                refuse_to_share(draft, who, there)
        if spent > move.limit:
            raise too_far(draft, who, move, there, draft.book.metric.between(move.spent, spent))
        here = there
        path += (there,)
        prices += (ticks,)
        if cause or causes:
            causes = (*(causes or ("",) * (len(path) - 1)), cause)
            if cause == SLIPPERY:
                break
    total = draft.book.metric.between(move.spent, spent)
    return Moved(who, path, prices, total, causes), crowded


def _walk(draft: Draft, stretch: Moved, crowded: bool, plan: Plan, mode: str | None, answered: bool) -> Plan:
    """Take a stretch as far as its first interruption. Returns the path that is still to be taken."""
    state, who, path = draft.state, stretch.who, stretch.path
    profile = draft.profile(who)
    foes = watchers(draft, who, state.moves[who], len(path)) if profile.foes else []
    move, start, marker = state.moves[who], state.at[who], (DROP,) if mode else ()
    if move.heading and must_balance(draft, who, path[0], marker + plan):
        return ()
    here, spent, grounded = start, move.spent, state.status[who].mode != "fly"
    for taken, there in enumerate(path):
        spent += stretch.prices[taken]
        if crowded and (
            unseen := [other for other in occupants(draft, who, there) if other in profile.unseen]
        ):
            _advance(draft, stretch, taken, crowded)
            bump(draft, who, unseen)
            leave_no_one_stuck(draft, who)
            return ()
        exposed = foes and spent > move.safe_until and (taken or not answered)
        if exposed and (reactors := provoked(draft, foes, profile.size, here, there)):
            _advance(draft, stretch, taken, crowded)
            pause(draft, who, marker + path[taken:] + plan[len(path) :], reactors)
            return ()
        if grounded and state.traps and any(traps_met(draft, who, here, there)):
            _advance(draft, stretch, taken + 1, crowded)
            if spring(draft, who, here):
                return ()
            break
        here = there
    else:
        _advance(draft, stretch, len(path), crowded)
    if mode:
        fall(draft, who)
    elif stretch.causes and stretch.causes[taken] == SLIPPERY:
        return slide_on(draft, who, (start, *path)[taken], plan[taken + 1 :])
    return plan[taken + 1 :]


def _advance(draft: Draft, stretch: Moved, steps: int, crowded: bool) -> None:
    """Take the first steps of a stretch, and remember the last free square if they end in a creature."""
    if not steps:
        return
    state, who = draft.state, stretch.who
    start, spent, mode = state.at[who], state.moves[who].spent, state.status[who].mode
    if steps < len(stretch.path):
        prices, causes = stretch.prices[:steps], stretch.causes[:steps]
        total = draft.book.metric.between(spent, sum(prices, spent))
        stretch = Moved(who, stretch.path[:steps], prices, total, causes if any(causes) else ())
    draft.emit(stretch)
    if mode == "dig":
        leave_tunnel(draft, who, stretch.path)
    if crowded and is_inside(draft, who):
        for square in reversed((start, *stretch.path)):
            if not occupants(draft, who, square):
                draft.emit(Overlapped(who, square, mode))
                break


def _switching(draft: Draft, who: str, mode: Mode) -> ModeSwitched:
    state = draft.state
    if mode == state.status[who].mode:
        raise Refused("invalid", f"{who}'s mode is already '{mode}'.")
    after = switched(draft, who, state.moves[who], mode, state.at[who])
    if isinstance(after, Refused):
        raise after
    return ModeSwitched(who, mode, draft.left(after), after)


def switch(draft: Draft, who: str, mode: Mode) -> bool:
    """Change mode within a move. Returns whether a trap, sprung by landing, has cut it short."""
    flying = draft.state.status[who].mode == "fly"
    draft.emit(_switching(draft, who, mode))
    require_way_out(draft, who)
    return flying and spring(draft, who, None)
