"""JSON patches (RFC 6902) of `{"state": …, "board": …}`, with which a client keeps a copy of a game.

Nothing here names a field of either: values are compared as the JSON that they are sent as.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from msgspec import UNSET, Struct, json
from msgspec.structs import astuple, replace

from .answers import BoardState, Situation
from .changes import Differences

FEW = 4
"""A list no longer than this, such as a square, is sent whole."""


class Operation(TypedDict):
    op: Literal["add", "remove", "replace"]
    path: str
    value: NotRequired[Any]


_encode = json.Encoder(enc_hook=dict).encode
_SCALARS = frozenset({str, int, bool, type(None)})


class View(Protocol):
    """What a patch needs of a viewpoint."""

    @property
    def state(self) -> Situation: ...
    @property
    def board(self) -> BoardState: ...
    def differences(self, earlier: Any) -> Differences: ...


def patch(old: View | None, new: View) -> list[Operation]:
    """Only the creatures that may have changed are looked at, and the board only if it may have."""
    if old is None:
        return patch_between({}, {"state": new.state, "board": new.board})
    changed, was, now = new.differences(old), old.state, new.state
    gone = () if was.order == now.order else sorted(set(was.order).difference(now.order))
    before: dict[str, object] = {"state": _with_only([*changed.creatures, *gone], was)}
    after: dict[str, object] = {"state": _with_only(changed.creatures, now)}
    if changed.board:
        before["board"], after["board"] = old.board, new.board
    return patch_between(before, after)


def _with_only(ids: list[str], state: Situation) -> Situation:
    return replace(state, creatures={id: found for id in ids if (found := state.creatures.get(id))})


def patch_between(old: object, new: object) -> list[Operation]:
    """As plain data, which shares nothing with the game. Parts that are the same object cost nothing."""
    operations: list[Operation] = json.decode(_encode(list(_changes("", old, new))))
    return operations


def _changes(path: str, old: Any, new: Any) -> Iterator[Operation]:
    if type(new) not in _SCALARS:
        if (before := _members(old)) is not None and (after := _members(new)) is not None:
            yield from _in_object(path, before, after)
            return
        if isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(new) > FEW:
            yield from _in_array(path, old, new)
            return
    if not _same(old, new):
        yield {"op": "replace", "path": path, "value": new}


def _same(old: object, new: object) -> bool:
    """Python's `==` would take 1 for true."""
    return old is new or _encode(old) == _encode(new)


def _members(value: object) -> Mapping[Any, Any] | None:
    """Those of a JSON object. A struct whose keys come and go is sent whole."""
    if not isinstance(value, Struct):
        return value if isinstance(value, Mapping) else None
    config, values = value.__struct_config__, astuple(value)
    if config.omit_defaults or config.tag or config.array_like:
        return None
    return {key: v for key, v in zip(value.__struct_encode_fields__, values, strict=True) if v is not UNSET}


def _in_object(path: str, old: Mapping[Any, Any], new: Mapping[Any, Any]) -> Iterator[Operation]:
    for key in old:
        if key not in new:
            yield {"op": "remove", "path": _within(path, key)}
    for key, value in new.items():
        if (before := old.get(key, UNSET)) is UNSET:
            yield {"op": "add", "path": _within(path, key), "value": value}
        elif before is not value:
            yield from _changes(_within(path, key), before, value)


def _within(path: str, key: object) -> str:
    return f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"


def _in_array(path: str, old: Sequence[Any], new: Sequence[Any]) -> Iterator[Operation]:
    """Only what lies between the ends that they share is sent, unless that is most of it."""
    shortest = min(len(old), len(new))
    start = next((n for n in range(shortest) if not _same(old[n], new[n])), shortest)
    end = next((n for n in range(shortest - start) if not _same(old[~n], new[~n])), shortest - start)
    operations: list[Operation] = []
    for n in range(start, shortest - end):
        operations += _changes(f"{path}/{n}", old[n], new[n])
    for n in range(shortest - end, len(new) - end):
        operations.append({"op": "add", "path": f"{path}/{n}", "value": new[n]})
    for _ in range(len(old) - shortest):
        operations.append({"op": "remove", "path": f"{path}/{shortest - end}"})
    if 2 * len(operations) > len(new):
        operations = [{"op": "replace", "path": path, "value": new}]
    yield from operations
