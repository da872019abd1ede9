"""Effects: how one begins, when it is due to end, and what follows from either."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from ...events import RELATIONS, Effect, EffectBegan, EffectEnded, Expiry, TileChange, Zone, limits
from .. import commands
from ..errors import Refused, no_such
from ..state.model import State
from .areas import zone_of
from .draft import Context, Draft, rule
from .falls import come_to_rest
from .occupancy import if_there_is_room, is_in_a_solid
from .sheets import after_change, make_room

_ON_A_CREATURE = "speed", "speeds", "can_move", "can_react", "size", "ignores"
_ON_AN_AREA = "tile", "affects", "stops"
_SAME_FOR_ALL = "wall", "floor", "stairs", "water"
"""Keys that shape the ground, which cannot differ between creatures or follow one about."""
_OTHER_RULINGS = "reaction", "enter"


@rule
def begin_effect(draft: Draft, command: commands.Effect) -> None:
    state, name = draft.state, command.name
    if name in state.effects:
        raise Refused(
            "invalid", f"There is already an effect '{name}'. End it, or give this one another name."
        )
    if len(state.effects) >= limits.EFFECTS:
        raise Refused("limit", f"A game has at most {limits.EFFECTS:,} effects at once.")
    if (command.who is None) == (command.area is None):
        raise Refused("invalid", "An effect is either on `who`, or over an `area`.")
    given = commands.not_at_default(command)
    if stray := [key for key in (_ON_AN_AREA if command.who else _ON_A_CREATURE) if key in given]:
        raise Refused("invalid", f"`{stray[0]}` goes with {'an `area`' if command.who else '`who`'}.")
    effect = Effect(
        who=command.who and draft.profile(command.who).id,
        zone=_zone(draft, command, zone_of(draft, command.area)) if command.area else None,
        ends=_expiry(draft, command),
        **{key: given[key] for key in _ON_A_CREATURE if key in given},
    )
    with _consequences(draft, effect, name):
        draft.emit(EffectBegan(name, effect))


def _zone(game: Context, command: commands.Effect, zone: Zone) -> Zone:
    sheets, tile = game.state.creatures, command.tile or TileChange()
    affects = (command.affects,) if isinstance(command.affects, str) else command.affects
    valid = dict.fromkeys(
        [*(RELATIONS if zone.around else ()), *(sheet.side for sheet in sheets.values()), *sheets]
    )
    if wrong := [name for name in affects or () if name not in valid]:
        raise Refused("invalid", f"affects: {no_such('side or creature', wrong[0], valid)}")
    if (shaping := _shaping(tile)) and (zone.around or affects is not None):
        raise Refused("invalid", f"`{shaping[0]}` needs an area that is fixed, and affects everyone.")
    if command.stops and command.name in _OTHER_RULINGS:
        raise Refused("invalid", f"'{command.name}' is the name of another ruling. Choose a different one.")
    return replace(zone, tile=tile, affects=affects, stops=command.stops)


def _shaping(tile: TileChange) -> list[str]:
    return [key for key in _SAME_FOR_ALL if key in commands.not_at_default(tile)]


def _expiry(game: Context, command: commands.Effect) -> Expiry | None:
    """No rounds pass while the party explores, so they are then counted from the start of the next fight."""
    state, until = game.state, command.until
    if until is None:
        return (
            Expiry(state.round + command.rounds + state.exploring, state.turn or None)
            if command.rounds
            else None
        )
    if command.rounds or (until.start is None) == (until.end is None):
        raise Refused(
            "invalid", "An effect lasts for `rounds`, or `until` the `start` or the `end` of a turn."
        )
    who = game.profile(until.start or until.end or "").id
    counts = who != state.turn or (until.end and not until.next)
    this_round = counts and who in state.owed and not state.exploring
    return Expiry(state.round + (not this_round), who, "start" if until.start else "end")


@rule
def end_effect(draft: Draft, command: commands.EndEffect) -> None:
    if command.name not in draft.state.effects:
        raise Refused("invalid", no_such("effect", command.name, draft.state.effects))
    _end(draft, command.name, "host")


def end_due_effects(draft: Draft) -> None:
    """One whose end would leave a creature no room anywhere lasts until a turn when there is some."""
    for name in [name for name, effect in draft.state.effects.items() if _is_due(draft.state, effect.ends)]:
        with if_there_is_room(draft):
            _end(draft, name, "expired")


def _is_due(state: State, ends: Expiry | None) -> bool:
    if ends is None or state.round != ends.round:
        return ends is not None and state.round > ends.round
    return ends.who not in state.owed or (ends.at == "start" and ends.who == state.turn)


def _end(draft: Draft, name: str, cause: str) -> None:
    with _consequences(draft, draft.state.effects[name], name):
        draft.emit(EffectEnded(name, cause))


@contextmanager
def _consequences(draft: Draft, effect: Effect, name: str) -> Iterator[None]:
    state = draft.state
    old, board = effect.who and draft.profile(effect.who), state.board
    if effect.zone:
        draft.work(sum(len(other.zone.columns) for other in state.effects.values() if other.zone) // 2)
    draft.work(len(state.at) // 20 + len(state.effects) // 10)
    yield
    if old:
        after_change(draft, old, name)
    if state.board is not board:
        draft.work(len(state.board.painted) // 2)
    if effect.zone and _shaping(effect.zone.tile):
        draft.work(sum(1 + sheet.size**2 // 2 for sheet in state.creatures.values()))
        for who in state.order:
            if is_in_a_solid(draft, who):
                make_room(draft, who)
            come_to_rest(draft, who)
