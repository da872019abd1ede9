"""Options that several commands share."""

import click


def _remember_json(ctx: click.Context, _: click.Parameter, as_json: bool) -> bool:
    ctx.meta["json"] = as_json
    return as_json


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_remember_json, help="Print one JSON object, for programs."
)
id_option = click.option("--id", help="The encounter, where the store holds several.")
seat_option = click.option("--as", "seat", metavar="SEAT", help="Show only what this seat may know.")
boards_option = click.option("--boards", is_flag=True, help="Draw the board after every turn.")
rules_option = click.option(
    "--rules",
    type=click.Choice(["once", "always", "never"], case_sensitive=False),
    default="once",
    show_default=True,
    help="When to give the rule behind a line.",
)
