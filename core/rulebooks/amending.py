"""Changing a book's data, and checking that the result hangs together."""

from collections.abc import Collection
from typing import Any

from ..dice import parse_dice
from ..errors import BadInput, no_such
from ..reading import keyword
from .data import Rules


def merged(data: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables merge, and `false` removes anything that is not itself true or false."""
    result = dict(data)
    for word, change in changes.items():
        key = keyword(str(word))
        old = result.get(key)
        if change is False and key in result and not isinstance(old, bool):
            del result[key]
        elif isinstance(change, dict) and isinstance(old, dict):
            result[key] = merged(old, change)
        else:
            result[key] = change
    return result


def vet(rules: Rules, lasting: tuple[str, ...]) -> None:
    """`lasting` are the pools that the book keeps, beside those of a turn."""
    for notation in filter(None, (rules.collision_damage, rules.fall_damage, rules.check_die)):
        parse_dice(notation)
    if "standing" not in rules.postures:
        raise BadInput("postures: 'standing' is missing.")
    if not rules.actions:
        raise BadInput("actions: A rulebook needs at least one.")
    _require("round_costs", "lasting pool", rules.round_costs, lasting)
    kinds = sorted({action.kind for action in rules.actions.values() if action.kind})
    for name, action in rules.actions.items():
        place = f"actions.{name}"
        if name != keyword(name):
            raise BadInput(f"{place}: Write the name as '{keyword(name)}'.")
        if action.unbroken and not action.kind:
            raise BadInput(f"{place}: An `unbroken` action needs a `kind`.")
        _require(f"{place}.follows", "kind of action", action.follows, kinds)
        paid = [*action.costs, *(["seconds"] if action.timed else [])]
        _require(f"{place}.costs", "pool", paid, [*rules.turn, *lasting, "reactions"])


def _require(place: str, kind: str, words: Collection[str], valid: Collection[str]) -> None:
    for word in words:
        if word not in valid:
            raise BadInput(f"{place}: {no_such(kind, word, valid)}")
