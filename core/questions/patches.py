"""JSON patches (RFC 6902) of `{"state": …, "board": …}`, with which a client keeps a copy of a game.

Nothing here names a field of either: values are compared as the JSON that they are sent as.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, count, filterfalse, repeat
from operator import is_not
from types import MappingProxyType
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
    creatures = {id: found for id in ids if (found := state.creatures.get(id))}
    return replace(state, creatures=MappingProxyType(creatures))  # Not a `dict`: their data may be large.


def patch_between(old: object, new: object) -> list[Operation]:
    """As plain data, which shares nothing with the game. Parts that are the same object cost nothing."""
    operations: list[Operation] = json.decode(_encode(list(_changes("", old, new))))
    return operations


def _changes(path: str, old: Any, new: Any) -> Iterable[Operation]:
    if isinstance(new, Struct):
        if type(old) is type(new) and (keys := _fixed_keys(type(new))):
            return _in_members(path, keys, astuple(old), astuple(new))
    elif isinstance(new, list | tuple):
        if isinstance(old, list | tuple) and len(new) > FEW:
            return _in_array(path, old, new)
    elif isinstance(new, Mapping) and isinstance(old, Mapping):
        keys = [*new, *filterfalse(new.__contains__, old)]
        return _in_members(path, keys, *([*map(side.get, keys, repeat(UNSET))] for side in (old, new)))
    return () if _same(old, new) else [{"op": "replace", "path": path, "value": new}]


def _same(old: object, new: object) -> bool:
    """Python's `==` would take 1 for true."""
    return old is new or _encode(old) == _encode(new)


@cache
def _fixed_keys(kind: type[Struct]) -> Sequence[str]:
    """None, for a struct that leaves out its defaults: that is sent whole."""
    config = kind.__struct_config__
    return () if config.omit_defaults or config.array_like else kind.__struct_encode_fields__


def _in_members(
    path: str, keys: Sequence[object], old: Sequence[Any], new: Sequence[Any]
) -> Iterator[Operation]:
    """A member that is absent is `UNSET`."""
    for n in compress(count(), map(is_not, old, new)):
        if new[n] is UNSET:
            yield {"op": "remove", "path": _within(path, keys[n])}
        elif old[n] is UNSET:
            yield {"op": "add", "path": _within(path, keys[n]), "value": new[n]}
        elif type(new[n]) is not dict or not _same(old[n], new[n]):  # Most are equal copies, and small.
            yield from _changes(_within(path, keys[n]), old[n], new[n])


def _within(path: str, key: object) -> str:
    return f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"


def _in_array(path: str, old: Sequence[Any], new: Sequence[Any]) -> Iterator[Operation]:
    """Only what lies between the ends that they share is sent, unless that is most of it."""
    shortest = min(len(old), len(new))
    start = _in_common(old, new)
    end = _in_common(old[start:][::-1], new[start:][::-1])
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


def _in_common(old: Sequence[Any], new: Sequence[Any]) -> int:
    """How many items they both start with."""
    suspects = compress(count(), map(is_not, old, new))
    return next((n for n in suspects if not _same(old[n], new[n])), min(len(old), len(new)))
