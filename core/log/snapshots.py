"""A state as bytes. Snapshots are only a cache: one that is damaged or outdated reads as None."""

from functools import cache
from hashlib import sha256
from typing import Any, get_type_hints

from msgspec import MsgspecError, inspect, msgpack

from ...events import Map, Sheet, Trap
from ..errors import BadInput
from ..space.board import Edits
from ..state.data import Data
from ..state.maps import empty_state
from ..state.model import Roster, State, Traps

_CHECK = 32
_OWN_CODEC = {
    "board": tuple[Map | None, Edits],
    "data": dict[str, Data] | None,
    "creatures": dict[str, Sheet] | None,
    "traps": list[Trap] | None,
}


@cache
def _shape() -> Any:
    kinds = get_type_hints(State) | _OWN_CODEC
    return tuple[*(kinds[name] for name in State.__struct_fields__)]  # type: ignore[misc]


@cache
def _layout() -> bytes:
    """Changes whenever the state's fields do, which outdates every snapshot."""
    return sha256(repr((State.__struct_fields__, inspect.type_info(_shape()))).encode()).digest()


def _check(seal: bytes, body: bytes) -> bytes:
    return sha256(_layout() + seal + body).digest()


def encode_snapshot(state: State, start: State, seal: bytes) -> bytes:
    """`seal` ends the commit that led to the state, and ties the snapshot to that history."""
    traps = None if state.traps is start.traps else list(state.traps.values())
    creatures = None if state.creatures is start.creatures else state.creatures
    map = state.board.map if state.scene else None
    data = None if state.data is start.data else state.data
    own = {"board": (map, state.board.edits), "data": data, "creatures": creatures, "traps": traps}
    body = msgpack.encode(
        [own[name] if name in own else getattr(state, name) for name in State.__struct_fields__]
    )
    return _check(seal, body) + body


def decode_snapshot(snapshot: bytes, start: State, seal: bytes) -> State | None:
    check, body = snapshot[:_CHECK], snapshot[_CHECK:]
    if check != _check(seal, body):
        return None
    try:
        fields = dict(zip(State.__struct_fields__, msgpack.decode(body, type=_shape()), strict=True))
        map, edits = fields["board"]
        fields["board"] = (empty_state(map).board if map else start.board).with_edits(edits)
    except (MsgspecError, UnicodeError, KeyError, BadInput):
        return None
    creatures, traps = fields["creatures"], fields["traps"]
    fields["creatures"] = start.creatures if creatures is None else Roster(creatures)
    fields["traps"] = start.traps if traps is None else Traps({trap.at: trap for trap in traps})
    fields["data"] = start.data if fields["data"] is None else fields["data"]
    return State(**fields)
