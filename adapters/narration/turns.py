"""Turns, actions, dice and damage."""

from ...events import EXPLORE, turns
from .scene import Line, Scene, describe
from .words import amount, figure, listed, spaced, worked

_CLOSINGS = {
    "halted": "is halted",
    "trap": "is stopped by the trap",
    "stuck": "has no way on, and is stopped",
    "fell": "loses the rest of the move",
}
_EFFORTS = "getting up", "mounting", "dismounting"
_TALLIES = "hours", "block_left"
"""How the names end of pools that only keep count."""
_HARMS = {
    "collision": "the collision",
    "fall": "the fall",
    "trap": "the trap",
}


@describe.register
def _bookkeeping(event: turns.TurnResumed | turns.MoveResumed | turns.Refreshed, scene: Scene) -> None:
    """The lines around these say all that they would."""


@describe.register
def _turn_started(event: turns.TurnStarted, scene: Scene) -> Line:
    return Line(f"Round {event.round}: {scene.name(event.who)}'s turn.")


@describe.register
def _exploration_began(event: turns.ExplorationBegan, scene: Scene) -> Line:
    return Line("The party explores.", "Outside a fight, anyone moves at any time and provokes nobody.")


@describe.register
def _fight_began(event: turns.FightBegan, scene: Scene) -> Line:
    return Line("A fight begins.")


@describe.register
def _turn_deferred(event: turns.TurnDeferred, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} has not yet acted, and waits for its new place in the order.",
        "Whatever the order, each creature has one turn in each round.",
    )


@describe.register
def _turn_ended(event: turns.TurnEnded, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} ends the turn.")


@describe.register
def _action_taken(event: turns.ActionTaken | turns.ActionInterposed, scene: Scene) -> Line:
    what = f'"{event.label}"' if event.label else f"the {spaced(event.action).title()} action"
    target = f" against {scene.name(event.target)}" if event.target else ""
    midway = " in mid-move" * (isinstance(event, turns.ActionInterposed) and not scene.rules.turn_move)
    prices = [amount(price, pool) for pool, price in event.paid.items() if price]
    verb, price = "uses" if event.label else "takes", f", for {listed(prices)}" if prices else ""
    action = scene.rules.actions.get(event.action)
    modifiers = [f"{spaced(name)} {by:+}" for name, by in action.modifiers.items()] if action else []
    effects = f" Until the next turn: {', '.join(modifiers)}." if modifiers else ""
    return Line(f"{scene.name(event.who)} {verb} {what}{target}{midway}{price}.{effects}")


@describe.register
def _move_opened(event: turns.MoveOpened | turns.MoveTakenUp, scene: Scene) -> Line | None:
    if event.move.action == EXPLORE or not event.move.grant:
        return None
    move, left = event.move, scene.left(event.who)
    action = scene.rules.actions.get(move.action)
    how = "cover" if action and action.verb and event.mode == "walk" else event.mode
    text = f"{scene.name(event.who)} has {scene.length(left)} to {how}"
    if left != move.grant:
        text += f": {move.grant} granted − {figure(move.grant - left)} spent"
    if event.working[1:]:
        text += f" ({worked(event.working, move.grant)})"
    divisor = f" ÷ {action.divisor}" if action and action.divisor > 1 else ""
    grants = [f"{move.multiple} × speed{divisor}"] if move.multiple else []
    grants += [scene.length(move.flat)] if move.flat > 0 else []
    bonuses = action.bonuses(scene.rules) if action else []
    has_own_sum = event.working or (action and action.checked and action.only_mode)
    grants = [] if has_own_sum and not bonuses else grants + bonuses
    rule = f"{spaced(move.action).title()} grants {' + '.join(grants)}"
    safe = move.safe_until >= 0 and scene.rules.provoke != "never"
    return Line(f"{text}.", f"{rule}{', and provokes nothing' if safe else ''}." if grants else None)


@describe.register
def _move_adjusted(event: turns.MoveAdjusted, scene: Scene) -> Line | None:
    left = scene.left(event.who)
    if event.move.through and not event.by and event.cause == "enter":
        return Line(f"{scene.name(event.who)} may tumble through {scene.name(event.move.through)}'s square.")
    if not event.by or event.move.action == EXPLORE:
        return None
    if event.cause in _EFFORTS:
        price = f"{scene.length(-event.by)} on {event.cause}"
        return Line(f"{scene.name(event.who)} spends {price}; {scene.length(left)} left.")
    change = f"{'loses' if event.by < 0 else 'gains'} {scene.length(abs(event.by))}"
    return Line(
        f"{scene.name(event.who)} {change} ({spaced(event.cause)}); {scene.length(left)} left.",
        "A failed entry into an enemy's square loses the step's price." if event.cause == "enter" else None,
    )


@describe.register
def _move_set_aside(event: turns.MoveSetAside, scene: Scene) -> Line | None:
    return Line(f"{scene.name(event.who)} has no movement left.") if event.cause == "spent" else None


@describe.register
def _move_closed(event: turns.MoveClosed | turns.MoveLapsed, scene: Scene) -> Line | None:
    if event.cause == "deferred" or not (event.abandoned or event.cause in _CLOSINGS):
        return None
    action = (mover := scene.was(event.who)) and mover.action
    if action and action == scene.rules.turn_move and event.cause in ("end_turn", EXPLORE):
        return None  # Nobody asked for that move.
    how = f"{scene.name(event.who)} {_CLOSINGS.get(event.cause, 'stops')}"
    if not event.abandoned:
        return Line(f"{how}.")
    return Line(f"{how}, with {scene.length(event.abandoned)} unused.", "Movement left unused is lost.")


@describe.register
def _pool_changed(event: turns.PoolChanged, scene: Scene) -> Line | None:
    if event.pool.endswith(_TALLIES) and event.cause != "host":
        return None
    change = f"{'spends' if event.by < 0 else 'gains'} {amount(abs(event.by), event.pool)}"
    return Line(f"{scene.name(event.who)} {change} ({spaced(event.cause)}).", event.reason or None)


@describe.register
def _rolled(event: turns.Rolled, scene: Scene) -> Line:
    bonus = event.total - sum(event.faces)
    sums = " + ".join(map(str, event.faces)) + (f" {'+' if bonus > 0 else '−'} {abs(bonus)}" if bonus else "")
    result = sums if sums == str(event.total) else f"{sums} = {event.total}"
    whose = " (the host's own dice)" if event.supplied else ""
    roller = f"{scene.name(event.who) if event.who else 'The host'}{' secretly' * event.secret}"
    cause = f" ({spaced(event.cause)})" * (event.cause != "host")
    return Line(f"{roller} rolls {event.dice}{cause}: {result}{whose}.")


@describe.register
def _healed(event: turns.Healed, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} is healed of {figure(event.amount)} damage.")


@describe.register
def _damaged(event: turns.Damaged, scene: Scene) -> Line:
    kind = "" if event.kind in ("damage", event.cause) else f"{spaced(event.kind)} "
    source = (_HARMS | {"reaction": f"the {scene.rules.reaction_name}"}).get(event.cause)
    kind = f"unresisted {kind}" if event.unresisted else kind
    text = f"{scene.name(event.who)} takes {figure(event.amount)} {kind}damage"
    text += f" from {source}" if source else ""
    text += f": {worked(event.working, event.amount)}" if event.working[1:] else ""
    return Line(f"{text}.", _damage_rule(event.cause, scene))


def _damage_rule(cause: str, scene: Scene) -> str | None:
    rules = scene.rules
    if cause == "collision":
        dice = rules.collision_damage
        return f"A push or pull into an obstacle deals {dice}, plus 1 for every 1 {rules.unit} still to go."
    if cause == "fall":
        harmful = f" of more than {scene.length(rules.fall_safe)}" * bool(rules.fall_safe)
        return f"A fall{harmful} deals {rules.fall_damage} for every {scene.length(rules.fall_interval)}."
    return None
