"""The host's own data and dice."""

from typing import Any

from ...events import Audience, DataSet, Json, SeenBy, limits
from ..commands import Roll, SetData
from ..dice import parse_dice
from ..errors import Refused, no_such
from ..state.data import GAME, NO_DATA
from .draft import Draft, rule


@rule
def roll(draft: Draft, command: Roll) -> None:
    if not parse_dice(command.dice).number:
        raise Refused("invalid", f"'{command.dice}' has no die to roll.")
    who = command.who and draft.profile(command.who).id
    draft.roll(who, command.dice, command.label or "host", secret=command.secret)


@rule
def set_data(draft: Draft, command: SetData) -> None:
    who = command.who and draft.profile(command.who).id
    patch_data(draft, who, command.data, command.seen_by)


def patch_data(draft: Draft, who: str | None, patch: Json, seen_by: SeenBy) -> None:
    state, old = draft.state, draft.state.data.get(who or GAME, NO_DATA)
    _check_json(patch, "data", 0)
    given = seen_by if isinstance(seen_by, dict) else dict.fromkeys(patch, seen_by)
    if missing := [key for key in given if key not in patch and not old.audience(key)]:
        raise Refused("invalid", f"seen_by: {no_such('key', missing[0], old.whole | patch)}")
    audiences: dict[str, Audience] = {
        key: given.get(key) or old.audience(key) or "owner" for key in (*patch, *given)
    }
    if not audiences:
        raise Refused("invalid", "Give some `data` to set, or the keys whose `seen_by` is to change.")
    if who is None and "side" in audiences.values():
        raise Refused("invalid", "The game's own data has no side. It is seen by `host` or by `all`.")
    draft.emit(DataSet(patch, audiences, who))
    new = state.data.get(who or GAME, NO_DATA)
    draft.work(len(state.data) // 20 + (keys := sum(map(len, new.tables.values()))) // 200)
    if keys > limits.DATA_KEYS:
        raise Refused("limit", f"Data has at most {limits.DATA_KEYS:,} keys at its top level.")
    if new.size > old.size and sum(data.size for data in state.data.values()) > limits.DATA:
        raise Refused("limit", f"A game's data is at most {limits.DATA:,} values and characters in all.")


def _check_json(value: Any, place: str, depth: int) -> None:
    """Anything else would come back from the log as something different."""
    if depth > limits.NESTING // 2:
        raise Refused("limit", f"Data is nested at most {limits.NESTING // 2} deep.")
    if isinstance(value, dict) and all(type(key) is str for key in value):
        for key, item in value.items():
            _check_json(item, f"{place}.{key[: limits.NAME]}", depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            _check_json(item, place, depth + 1)
    elif isinstance(value, int | float) and not abs(value) <= 2**53:
        raise Refused("invalid", f"{place}: A number in data is finite, and at most 2^53 in size.")
    elif not isinstance(value, str | int | float | None):
        raise Refused(
            "invalid", f"{place}: Data is JSON: text, numbers, true, false, lists, and tables by name."
        )
