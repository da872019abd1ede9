"""Following a path: it is priced whole, then taken as far as the first thing that cuts it short."""

from typing import cast, get_args

from msgspec.structs import replace

from ...events.creatures import Mode, OpenMove
from ...events.moves import ModeSwitched, Moved, Overlapped
from ...events.reactions import MovePaused, ReactionOffered
from ...events.values import Number, Plan, Square
from ..draft import Draft
from ..errors import Refused, no_such
from ..reading import keyword
from .budget import on_course, switched
from .crowd import bump, is_inside, may_pass, occupants
from .settling import close_if_spent, close_move, fall, spring, traps_met
from .stepping import DROP, ground_for
from .threats import provoked, watchers
from .wayfinding import has_way_out


def follow(draft: Draft, who: str, plan: Plan, answered: bool = False) -> None:
    """Take a path. `answered` says that reactions to its first step are already settled."""
    if len(plan) > 1 and str in map(type, plan):
        rehearsed(draft, who, plan)
    while plan:
        if not isinstance(first := plan[0], str):
            plan = _walk(draft, who, plan, None, answered)
        elif first == DROP:
            plan = _walk(draft, who, plan[1:2], DROP, answered)
        else:
            plan = () if switch(draft, who, _mode(first)) else plan[1:]
        answered = False
    if draft.state.phase == "moving":
        close_if_spent(draft, who)


def rehearsed(draft: Draft, who: str, plan: Plan) -> int:
    """The ticks spent after a path, if nothing interrupts it. Raises the refusal of any of its legs."""
    trial = draft.branch()
    while plan:
        if plan[0] == DROP:
            if len(plan) != 2 or isinstance(plan[1], str):
                raise Refused("invalid", "A drop is followed by one square, which ends the path.")
            trial.emit(price(trial, who, plan[1:], DROP)[0])
            break
        if isinstance(plan[0], str):
            trial.emit(_switching(trial, who, _mode(plan[0])))
            plan = plan[1:]
        else:
            stretch, _ = price(trial, who, plan)
            trial.emit(stretch)
            plan = plan[len(stretch.path) :]
    return trial.state.moves[who].spent


def _mode(word: str) -> Mode:
    if keyword(word) not in get_args(Mode):
        raise Refused("invalid", no_such("mode", word, get_args(Mode)))
    return cast(Mode, keyword(word))


def price(draft: Draft, who: str, plan: Plan, mode: str | None = None) -> tuple[Moved, bool]:
    """Vet the squares of a path up to its first switch. Also says whether they meet any creature."""
    state, profile = draft.state, draft.profile(who)
    move, status, here = state.moves[who], state.status[who], state.at[who]
    ground = ground_for(state.board, profile.gaits[mode or status.mode, status.posture])
    spent, crowded = move.spent, False
    path: list[Square] = []
    prices: list[int] = []
    causes: list[str] = []
    for place in plan:
        if isinstance(place, str):
            break
        there, ticks, cause = ground[here, place]
        spent += ticks
        if move.track and not on_course(move, here, there):
            raise Refused("off_line", f"{who}'s '{move.action}' cannot go from {here} to {there}.", there)
        if met := occupants(draft, who, there):
            crowded = True
            _vet_passing(draft, who, replace(move, spent=spent), there, met, bool(mode))
        if spent > move.limit:
            raise too_far(draft, who, move, there, _cost(draft, move.spent, spent))
        path.append(there)
        prices.append(ticks)
        causes.append(cause)
        here = there
    cost = _cost(draft, move.spent, spent)
    return Moved(who, tuple(path), tuple(prices), cost, tuple(causes) if any(causes) else ()), crowded


def _cost(draft: Draft, before: int, after: int) -> Number:
    metric = draft.book.metric
    straight, _, square, round_up = metric
    if round_up is None:
        return metric.distance(after - before)
    return ((after + round_up) // straight - (before + round_up) // straight) * square


def too_far(draft: Draft, who: str, move: OpenMove, square: Square, needed: Number) -> Refused:
    left, unit = draft.left(move), draft.book.rules.unit
    message = f"{who} needs {needed} {unit} to reach {square}, and has {left} {unit} left."
    return Refused("too_far", message, square, needed, left)


def _vet_passing(
    draft: Draft, who: str, after: OpenMove, square: Square, met: list[str], final: bool
) -> None:
    known = [other for other in met if other not in draft.profile(who).unseen]
    for other in known:
        if not may_pass(draft, who, other):
            raise Refused("enemy_in_the_way", f"{other} bars {who}'s way at {square}.", square)
    if known and after.spent <= after.limit and (final or not has_way_out(draft, who, after, square)):
        left, unit = draft.left(after), draft.book.rules.unit
        message = f"{who} would have {left} {unit} left, too little to get out of {known[0]}'s square."
        raise Refused("no_way_out", message, square, left=left)


def _walk(draft: Draft, who: str, plan: Plan, mode: str | None, answered: bool) -> Plan:
    """Go as far as the next switch or interruption. Returns the path that is still to be taken."""
    state = draft.state
    stretch, crowded = price(draft, who, plan, mode)
    path = stretch.path
    foes = watchers(draft, who, state.moves[who], len(path)) if draft.profile(who).foes else []
    if not (foes or crowded or state.traps or mode):
        draft.emit(stretch)
        return plan[len(path) :]

    profile, move, here = draft.profile(who), state.moves[who], state.at[who]
    spent, grounded = move.spent, state.status[who].mode != "fly"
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
            pause(draft, who, ((DROP,) if mode else ()) + path[taken:] + plan[len(path) :], reactors)
            return ()
        if grounded and state.traps and any(traps_met(draft, who, here, there)):
            _advance(draft, stretch, taken + 1, crowded)
            return () if spring(draft, who, here) else plan[taken + 1 :]
        here = there
    _advance(draft, stretch, len(path), crowded)
    if mode:
        fall(draft, who)
    return plan[len(path) :]


def _advance(draft: Draft, stretch: Moved, steps: int, crowded: bool) -> None:
    """Take the first steps of a stretch, and remember the last free square if they end in a creature."""
    if not steps:
        return
    state, who = draft.state, stretch.who
    start, spent = state.at[who], state.moves[who].spent
    if steps < len(stretch.path):
        prices, causes = stretch.prices[:steps], stretch.causes[:steps]
        cost = _cost(draft, spent, sum(prices, spent))
        stretch = Moved(who, stretch.path[:steps], prices, cost, causes if any(causes) else ())
    draft.emit(stretch)
    if crowded and is_inside(draft, who):
        for square in reversed((start, *stretch.path)):
            if not occupants(draft, who, square):
                draft.emit(Overlapped(who, square, state.status[who].mode))
                break


def pause(draft: Draft, who: str, plan: Plan, reactors: list[str]) -> None:
    draft.emit(MovePaused(who, draft.state.origin, plan))
    for reactor in sorted(reactors, key=draft.state.order.index):
        draft.emit(ReactionOffered(reactor, who))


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
    state = draft.state
    flying = state.status[who].mode == "fly"
    draft.emit(_switching(draft, who, mode))
    if _is_stuck(draft, who):
        raise Refused("no_way_out", f"{who} would be left with no way out of this square.", state.at[who])
    return flying and spring(draft, who, None)


def _is_stuck(draft: Draft, who: str) -> bool:
    state = draft.state
    return is_inside(draft, who) and not has_way_out(draft, who, state.moves[who], state.at[who])


def leave_no_one_stuck(draft: Draft, who: str) -> None:
    """A mover inside another creature, whose way out has been closed, is stopped."""
    if who in draft.state.moves and _is_stuck(draft, who):
        close_move(draft, who, "stuck")
