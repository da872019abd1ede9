"""`footfall rules`: the rulebooks, and one book's actions, options and rulings."""

from collections.abc import Iterator
from typing import Any

import click
from msgspec import inspect, json, to_builtins

from ....core import Action, Rulebook
from ....core.toolkit import rulebooks_by_name
from ...scenarios import installed_rulebooks, read_rules
from ..options import json_option
from ..render.terminal import print_json, say, show, table


@click.command("rules")
@click.argument("book", required=False)
@json_option
def command(book: str | None, as_json: bool) -> None:
    """List the rulebooks, or show one.

    BOOK is a rulebook's name, or a house-rules file.
    """
    if book is None:
        _list(as_json)
    elif as_json:
        print_json(**_facts(read_rules(book)))
    else:
        _show(read_rules(book))


def _list(as_json: bool) -> None:
    books = rulebooks_by_name(installed_rulebooks()).values()
    if as_json:
        print_json(rulebooks=[{"name": b.name, "title": b.title, "revision": b.revision} for b in books])
    else:
        show(table("name", "title", "unit", rows=((b.name, b.title, b.rules.unit) for b in books)))


def _facts(book: Rulebook) -> dict[str, Any]:
    options = to_builtins(book.rules)
    return {
        "name": book.name,
        "title": book.title,
        "revision": book.revision,
        "actions": options.pop("actions"),
        "options": options,
        "stats": to_builtins(book.stats()),
        "rulings": () if book.rules.title else book.rulings,  # House rules may have overruled any.
    }


def _show(book: Rulebook) -> None:
    rules, facts = book.rules, _facts(book)
    kinship = "extends " if rules.title else ""
    say(f"{book.title} ({kinship}{book.name}, revision {book.revision})", "bold")
    actions = (
        (
            name,
            _grant(action, rules.unit),
            _costs(action),
            "; ".join([*_limits(name, action), *action.bonuses(rules)]),
        )
        for name, action in rules.actions.items()
    )
    choices = _choices(type(rules))
    options = (
        (key, value, choices.get(key, ""))
        for key, value in _flattened(
            {k: v for k, v in facts["options"].items() if k not in ("aliases", "title")}
        )
    )
    for part in (
        table("action", "grants", "costs", "notes", rows=actions),
        table("option", "value", "choices", rows=options),
        table("stat", "default", rows=((key, _written(value)) for key, value in facts["stats"].items())),
    ):
        say()
        show(part)
    say()
    if rules.title:
        say(f"For the rulings of the book that these extend, see: footfall rules {book.name}")
    for ruling in facts["rulings"]:
        say(ruling, margin="- ")


def _grant(action: Action, unit: str) -> str:
    multiple = "seconds × " if action.timed else ""
    multiple += f"{action.speeds} × " if action.speeds > 1 else ""
    speed = f"{multiple}speed" + (f" ÷ {action.divisor}" if action.divisor > 1 else "")
    parts = speed if action.speeds else "", f"{action.distance} {unit}" if action.distance else ""
    return " + ".join(filter(None, parts))


def _costs(action: Action) -> str:
    timed = ["{} to {} seconds".format(*action.timed)] if action.timed else []
    return ", ".join([*timed, *(f"{pool.replace('_', ' ')} {price}" for pool, price in action.costs.items())])


def _limits(name: str, action: Action) -> Iterator[str]:
    others = [other for other in action.not_after if other != name]
    notes = {
        action.kind: action.kind,
        "once a turn": name in action.not_after,
        f"not after {', '.join(others)}": others,
        f"follows {' or '.join(action.follows)}": action.follows,
        "provokes nothing": not action.provokes,
        "nothing provokes this turn": action.shields,
        "no switch": not action.switches,
        "allowed in mid-move": action.interposes,
        "straight at a foe": action.charges,
        f"lends {action.mode}": action.mode,
        f"only to {action.only_mode}": action.only_mode,
        f"within {action.area} × {action.area} squares": action.area,
        f"pushes {action.pushes}, on a ruling": action.pushes,
        "needs a check": action.checked,
        f"ends {action.posture}": action.posture,
        "one try through a foe": action.tumbles,
        f"out of turn, after {action.readied_by}": action.readied_by,
        "not split by other actions": action.unbroken,
        "needs the ability": action.trained,
    }
    yield from (note for note, applies in notes.items() if note and applies)
    yield from (f"{roll} {by:+}" for roll, by in action.modifiers.items())


def _choices(rules: type) -> dict[str, str]:
    shape = inspect.type_info(rules)
    assert isinstance(shape, inspect.StructType)
    literals = {
        field.name: field.type for field in shape.fields if isinstance(field.type, inspect.LiteralType)
    }
    return {name: ", ".join(map(str, literal.values)) for name, literal in literals.items()}


def _flattened(options: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """A table of tables gets a row for each entry."""
    for key, value in options.items():
        if isinstance(value, dict) and any(isinstance(entry, dict) for entry in value.values()):
            yield from ((f"{key}.{name}", _written(entry)) for name, entry in value.items())
        else:
            yield key, _written(value)


def _written(value: Any) -> str:
    if isinstance(value, dict):
        said = {key: entry for key, entry in value.items() if entry}
        pairs = (
            f"{k} ({_written(v)})" if isinstance(v, dict) else f"{k} {_written(v)}" for k, v in said.items()
        )
        return ", ".join(pairs) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(map(_written, value)) or "none"
    if value is None or isinstance(value, str):
        return value or "none"
    return json.encode(value).decode().removesuffix(".0")
