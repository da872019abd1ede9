"""Options that several commands share."""

from collections.abc import Callable

import click
from msgspec.structs import replace

from ...core import BadInput, Command
from ...core.toolkit import protocol, read_as
from ...events import Name


def _remember_json(ctx: click.Context, _: click.Parameter, as_json: bool) -> bool:
    ctx.meta["json"] = as_json
    return as_json


def _remember_extensions(ctx: click.Context, _: click.Parameter, sources: tuple[str, ...]) -> None:
    ctx.meta["extensions"] = sources


def _name(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        return read_as(name, Name | None)  # type: ignore[arg-type]
    except BadInput as mistake:
        raise click.BadParameter(str(mistake)) from None


def signed(request: protocol.Request, sender: str | None) -> protocol.Request:
    """With the name from `sender_option`, if it is a command that gives none itself."""
    unsigned = sender and isinstance(request, Command) and request.sender is None
    return replace(request, sender=sender) if unsigned else request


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
sender_option = click.option(
    "--sender",
    metavar="NAME",
    envvar="FOOTFALL_SENDER",
    show_envvar=True,
    callback=_name,
    help="Record who gives the commands.",
)
seat_option = click.option("--as", "seat", metavar="SEAT", help="Show only what this seat may know.")


def printing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Those that a `CommitPrinter` takes."""
    boards = click.option("--boards", is_flag=True, help="Draw the board after every turn.")
    when = click.Choice(["once", "always", "never"], case_sensitive=False)
    help = "When to give the rule behind a line."
    rules = click.option("--rules", type=when, default="once", show_default=True, help=help)
    return boards(rules(json_option(command)))
