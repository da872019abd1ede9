"""Switches, altitude, forced movement and traps."""

from ...events import EXPLORE, moves
from .scene import Line, Scene, describe
from .steps import posture_rule
from .words import VERBS, counted, listed, spaced, square, worked

_FORCED = {"push": "is pushed", "pull": "is pulled", "slide": "is slid", "drag": "is dragged"}


@describe.register
def _bookkeeping(event: moves.Routed | moves.UpkeepDue, scene: Scene) -> None:
    """The path is told as it is taken, and upkeep as it is paid or not."""


@describe.register
def _overlapped(event: moves.Overlapped, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} is in another creature's square, and must move on.",
        "A move may end in an ally's square only if the next action leaves it."
        if scene.rules.end_in_allies
        else "A move may pass through a creature, but not end in one.",
    )


@describe.register
def _retreated(event: moves.Retreated, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} goes back to {square(event.to)}.",
        "Whoever is stopped inside another creature returns to the last free square of the move.",
    )


@describe.register
def _mode_switched(event: moves.ModeSwitched, scene: Scene) -> Line:
    if event.move.action == EXPLORE:
        return Line(f"{scene.name(event.who)} switches to {event.mode}.")
    rules, toll = scene.rules, scene.rules.switch_toll
    left = worked(event.working, event.left, rules.unit)
    price = f"costs {scene.length(toll)}" if toll else "is free"
    effect = "keeps the distance left" if rules.switch == "keep" else "what was spent counts at the new speed"
    return Line(
        f"{scene.name(event.who)} switches to {event.mode}: {left} left.",
        f"A switch of mode {price}, and {effect}.",
    )


@describe.register
def _mode_taken(event: moves.ModeTaken, scene: Scene) -> Line | None:
    if event.mode == "walk":
        return None
    return Line(
        f"{scene.name(event.who)} now {VERBS.get(event.mode, f'{event.mode}s')}, to stay there.",
        "After a leap, a creature takes a mode that holds it, or falls.",
    )


def _upkeep_rule(scene: Scene) -> str:
    cost, drop = scene.length(scene.rules.upkeep_cost), scene.length(scene.rules.square)
    return f"A flier that starts its turn aloft spends {cost} of movement at once, or sinks {drop}."


@describe.register
def _upkeep_paid(event: moves.UpkeepPaid, scene: Scene) -> Line:
    text = f"{scene.name(event.who)} pays {scene.length(event.cost)} of upkeep to hold altitude."
    return Line(text, _upkeep_rule(scene))


@describe.register
def _upkeep_waived(event: moves.UpkeepWaived, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} owes no upkeep this turn.",
        "A flier does not sink onto a creature, and owes nothing once it is on the floor.",
    )


@describe.register
def _sank(event: moves.Sank, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} pays no upkeep, and sinks to {square(event.to)}.", _upkeep_rule(scene)
    )


@describe.register
def _landed(event: moves.Landed, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} lands.")


@describe.register
def _fell(event: moves.Fell, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} falls {scene.length(event.height)} to {square(event.to)}.",
        "A creature that nothing holds falls to the first free support.",
    )


@describe.register
def _displaced(event: moves.Displaced, scene: Scene) -> Line:
    if event.force == "no_room":
        return Line(
            f"{scene.name(event.who)} is put at {square(event.path[-1])}.",
            "A creature that cannot stay where it is goes to the nearest square with room for it.",
        )
    way = f"{counted(len(event.path), 'square')} to {square(event.path[-1])}"
    return Line(
        f"{scene.name(event.who)} {_FORCED[event.force]} {way}.",
        "Forced movement provokes nothing and ignores terrain, but springs traps.",
    )


@describe.register
def _collided(event: moves.Collided, scene: Scene) -> Line:
    where, remaining = square(event.square), scene.length(event.remaining)
    return Line(f"{scene.name(event.who)} meets an obstacle at {where}, with {remaining} still to go.")


@describe.register
def _teleported(event: moves.Teleported, scene: Scene) -> Line:
    origin = f" from {square(mover.at)}" if (mover := scene.was(event.who)) else ""
    price = f": {scene.length(event.cost)}{scene.with_left(event.who)}" if event.price else ""
    warning = " Walls cut that square off from the rest of the map." if event.cut_off else ""
    return Line(
        f"{scene.name(event.who)} teleports{origin} to {square(event.to)}{price}.{warning}",
        "A teleport enters no square on the way, and provokes nothing.",
    )


@describe.register
def _trap_triggered(event: moves.TrapTriggered, scene: Scene) -> Line:
    trap = event.trap
    return Line(
        f"{scene.name(event.who)} springs a {'hidden ' if trap.hidden else ''}trap at {square(trap.at)}.",
        "Touching a trap's floor springs it, willingly or not.",
    )


@describe.register
def _jumped(event: moves.Jumped, scene: Scene) -> Line:
    mover = scene.was(event.who)
    factor = scene.rules.postures.get(mover.posture, 1) if mover and mover.mode != "jump" else 1
    slowed = f" (× {factor} while {spaced(mover.posture)})" if mover and factor > 1 else ""
    return Line(
        f"{scene.name(event.who)} jumps to {square(event.path[-1])}: {scene.length(event.cost)}{slowed}"
        f"{scene.with_left(event.who)}.",
        "A jump enters no square on the way.",
    )


@describe.register
def _slid(event: moves.Slid, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} slides on to {square(event.path[-1])}.",
        "A slippery step carries the mover a square further, for nothing.",
    )


@describe.register
def _tunnelled(event: moves.Tunnelled, scene: Scene) -> Line:
    return Line(f"A tunnel is left through {listed(map(square, event.squares))}.")


@describe.register
def _searched(event: moves.Searched, scene: Scene) -> Line:
    first, last = square(min(event.squares)), square(max(event.squares))
    where = f"{len(event.squares)} squares, from {first} to {last}" if event.squares[1:] else first
    return Line(f"{scene.name(event.who)} searches {where}.")


@describe.register
def _posture_changed(event: moves.PostureChanged, scene: Scene) -> Line:
    slows = scene.rules.postures.get(event.posture, 1) > 1
    text = f"{scene.name(event.who)} is now {spaced(event.posture)}."
    return Line(text, posture_rule(event.posture, scene) if slows else None)
