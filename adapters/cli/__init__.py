"""The `footfall` command line. `commands/` has a module for each command, and `render/` prints for people.

A command's module is imported only when it is called, so that `pipe` starts quickly.
"""

import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from ...core import FootfallError
from .render.terminal import Failure, safe, warn

COMMANDS = (
    *("demo", "run", "pipe", "serve"),
    *("replay", "view", "ask", "audit", "undo"),
    *("list", "copy", "archive", "unarchive", "delete"),
    *("rules", "map"),
)


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        """On Windows click would expand `$`, `%`, `~` and wildcards in every argument, passwords included."""
        return super().main(*args, **{**options, "windows_expand_args": False})

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f".commands.{cmd_name}", __name__).command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: warn(f"Warning: {message}")
                return super().invoke(ctx)
        except FootfallError as error:
            raise Failure(error, as_json=ctx.meta.get("json", False)) from None
        except click.ClickException as error:  # It may quote an argument.
            error.message = safe(error.message)  # type: ignore[misc]
            raise
        finally:
            sys.stdout.flush()  # Here, where click deals with a closed pipe, and not at exit.


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="footfall", prog_name="footfall")
@click.option("-v", "--verbose", is_flag=True, help="Log each command to standard error.")
def main(verbose: bool) -> None:
    """Referee movement in tabletop role-playing games, and replay, audit and undo it.

    A LOG is a .jsonl file, a .db file or a postgresql:// URL.
    """
    if verbose:
        from ..logging import start_logging

        start_logging()
