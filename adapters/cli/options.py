"""Options that several commands share."""

from collections.abc import Callable

import click


def _remember_json(ctx: click.Context, _: click.Parameter, as_json: bool) -> bool:
    ctx.meta["json"] = as_json
    return as_json


def _remember_extensions(ctx: click.Context, _: click.Parameter, sources: tuple[str, ...]) -> None:
    ctx.meta["extensions"] = sources


def extension_sources() -> tuple[str, ...]:
    """What the running command was given with `extension_option`."""
    ctx = click.get_current_context(silent=True)
    return tuple(ctx.meta.get("extensions", ())) if ctx else ()


extension_option = click.option(
    "--extension",
    metavar="FILE.py|MODULE[:CLASS]",
    multiple=True,
    expose_value=False,
    callback=_remember_extensions,
    help="Import the game's own rules from here. May be repeated.",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_remember_json, help="Print one JSON object, for programs."
)
id_option = click.option("--id", help="The encounter, where the store holds several.")
seat_option = click.option("--as", "seat", metavar="SEAT", help="Show only what this seat may know.")


def printing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Those that a `CommitPrinter` takes."""
    boards = click.option("--boards", is_flag=True, help="Draw the board after every turn.")
    when = click.Choice(["once", "always", "never"], case_sensitive=False)
    help = "When to give the rule behind a line."
    rules = click.option("--rules", type=when, default="once", show_default=True, help=help)
    return boards(rules(json_option(command)))
