"""Effects and links as layers: what they make of the sheets under them, which stay as they are."""

from collections.abc import Iterable, Sequence
from math import prod

from msgspec.structs import replace

from ...events import Effect, Mode, Sheet, limits
from .model import Roster, State


def effects_on(state: State, who: str) -> list[Effect]:
    return [effect for effect in state.effects.values() if effect.who == who]


def with_effects(sheet: Sheet, effects: Iterable[Effect]) -> Sheet:
    """Where two effects set the same thing, the later one counts."""
    for effect in effects:
        given = {name: getattr(effect, name) for name in ("can_move", "can_react", "size")}
        sheet = replace(
            sheet,
            speeds=sheet.speeds | effect.speeds,
            ignores=tuple(dict.fromkeys(sheet.ignores + effect.ignores)),
            **{name: value for name, value in given.items() if value is not None},
        )
    return sheet


def changed_speed(speed: int, effects: Sequence[Effect]) -> int:
    """Every factor, and then every addition, so that their order does not matter. Nothing adds to × 0."""
    changes = [effect.speed for effect in effects if effect.speed]
    if not changes or not (scaled := speed * prod(change.times for change in changes)):
        return 0 if changes else speed
    return max(0, int(min(limits.SPEED, round(scaled, 6) + sum(change.plus for change in changes))))


def changed_speeds(speeds: dict[Mode, int], effects: Sequence[Effect]) -> dict[Mode, int]:
    return {mode: changed_speed(speed, effects) for mode, speed in speeds.items()}


def own_sheet(state: State, who: str) -> Sheet:
    return state.own_sheets.get(who) or state.creatures[who]


def unmounted(state: State, who: str) -> Sheet:
    """A creature's sheet under its effects, whether or not it rides."""
    rides = who in state.links and state.links[who].kind == "rider"
    return with_effects(state.own_sheets[who], effects_on(state, who)) if rides else state.creatures[who]


def lay_sheets(state: State, changed: Iterable[Sheet] = ()) -> None:
    """Make the roster anew. To the rules, a rider is as large as its mount, and does not move by itself."""
    own = {**state.creatures, **state.own_sheets, **{sheet.id: sheet for sheet in changed}}
    layered: dict[str, Sheet] = {}
    for effect in state.effects.values():
        if who := effect.who:
            layered[who] = with_effects(layered.get(who) or own[who], [effect])
    for who, mount in state.riders.items():
        size = (layered.get(mount) or own[mount]).size
        layered[who] = replace(layered.get(who) or own[who], size=size, can_move=False)
    state.creatures, state.own_sheets = Roster(own | layered), {who: own[who] for who in layered}
