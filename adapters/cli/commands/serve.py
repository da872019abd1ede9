"""`footfall serve`: the server on its own, with a link to the live table for everyone at it."""

import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from secrets import token_urlsafe
from typing import TYPE_CHECKING, Any

import click

from ....core import BadInput, Encounter, Store
from ....core.toolkit import DEFAULT, LOGGER
from ....events import limits
from ...demos import demo_path
from ...extras import missing
from ...logging import start_logging
from ...stores import open_store
from ...viewer.setups import Setup, Source
from ..games import default_id, given_extensions, open_game
from ..options import extension_option, id_option
from ..pictures import given_picture, pictures_beside
from ..render.terminal import safe, warn

if TYPE_CHECKING:
    from ...server import Server
    from ...server.lobby import Lobby

SHOWN = 5
"""With more encounters than this, links are printed only for the one that is named."""
_SECONDS = click.FloatRange(0, min_open=True)


@click.command("serve")
@click.argument("scenario", required=False, type=click.Path(path_type=Path))
@click.option("--log", metavar="LOG", help="Keep the games here. Those that are already there are served.")
@id_option
@extension_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 for any.")
@click.option("--picture", type=click.Path(path_type=Path), help="An image or Universal VTT file to draw on.")
@click.option("--gm", multiple=True, metavar="NAME", help="Also print a named host's link. May be repeated.")
@click.option("--reaction-timeout", type=_SECONDS, metavar="SECONDS", help="Then reactions are declined.")
@click.option("--ruling-timeout", type=_SECONDS, metavar="SECONDS", help="Then the attack or check fails.")
@click.option("--turn-timeout", type=_SECONDS, metavar="SECONDS", help="Then the turn ends.")
def command(
    scenario: Path | None,
    log: str | None,
    id: str | None,
    host: str,
    port: int,
    picture: Path | None,
    gm: tuple[str, ...],
    **waits: float | None,
) -> None:
    """Play in a browser, or over HTTP and WebSocket.

    SCENARIO may be a map alone, which the host then sets up in the browser. With no SCENARIO and no --log,
    it serves the demo. Tokens are signed with $FOOTFALL_SECRET or, without that, with a secret that is kept
    beside the log.
    """
    try:
        import uvicorn  # noqa: F401  So that its absence is told before anything is started.

        from ...server import HOST, Server, Timeouts
        from ...server.lobby import Lobby
    except ImportError as error:
        raise BadInput(missing("server", "Serving")) from error
    if scenario is None and log is None:
        if picture:
            raise click.UsageError("--picture needs a game to go under: give a SCENARIO, a map or a --log.")
        scenario = demo_path(DEFAULT)
    if not LOGGER.isEnabledFor(logging.DEBUG):
        start_logging(logging.WARNING)
    timeouts = Timeouts(**{option.removesuffix("_timeout"): seconds for option, seconds in waits.items()})
    source, extensions = Source(scenario) if scenario else None, given_extensions()
    images = {**(source.pictures if source else {}), **({0: given_picture(picture)} if picture else {})}
    setup = Setup(source, images, extensions) if source and not source.table.creatures else None
    with _listen(host, port) as listener, open_store(log) as store:
        ids = _ids_to_link(store, id, scenario, bare=setup is not None)
        if picture and len(ids) != 1:
            raise click.UsageError("--picture goes with one encounter: give its SCENARIO or --id.")
        pictures, address = pictures_beside(log, store), _address(listener)
        options: dict[str, Any] = {"timed": ids if scenario or id else None, "extensions": extensions}
        with Server(store, secret=_secret(log), timeouts=timeouts, pictures=pictures, **options) as server:
            lobby = Lobby(server, pictures, scenario.parent if scenario else Path())
            click.echo(f"Serving at {address}. Press Ctrl+C to stop.")
            for id in ids:
                if setup and store.head(id) < 0:
                    link = lobby.set_up(setup, id, partial(_print_links, server, address, gm))
                    kept = "" if log else " Without --log, it ends with this server."
                    click.echo(f"\nSet the game up, and start it.{kept}\n  host  {address}{link}")
                    continue
                game = server.open(id).sync if len(ids) == 1 else open_game(store, id, None)
                if setup and not setup.is_map_of(game):
                    raise BadInput(f"'{id}' began on another map. Give another --log or --id for a new game.")
                pictures.keep(id, game.map_at(0 if scenario else game.version), images)
                _print_links(server, address, gm, game)
            click.echo(f"\nTo create and list encounters: Bearer {server.token(None, HOST)}")
            _run(lobby, listener)


def _run(app: "Lobby", listener: socket.socket) -> None:
    import uvicorn

    config = uvicorn.Config(
        app,
        log_level="warning",
        ws_max_size=2 * limits.REQUEST_BYTES,  # Just past the limit, a request still gets its answer.
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=5,
    )
    sys.stdout.flush()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the store is closed then too.
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _ids_to_link(store: Store, id: str | None, scenario: Path | None, *, bare: bool) -> list[str]:
    """A `bare` scenario has no creatures, so its game is not started here."""
    ids = store.encounters()
    if scenario and id is None and len(ids) != 1:
        id = default_id(scenario)
    if bare:
        return [id or ids[0]]
    if scenario or id:
        return [open_game(store, id, scenario).id]
    if len(ids) > SHOWN:
        warn(f"There are {len(ids):,} encounters. For the links to one, give its --id.")
        return []
    return ids


def _secret(log: str | None) -> str | bytes:
    from ...server import secret_in

    if given := os.environ.get("FOOTFALL_SECRET"):
        return given
    if log is None:
        return token_urlsafe()
    if "://" in log:  # A database has no folder of its own.
        return secret_in(Path(click.get_app_dir("footfall"), "secret"))
    return secret_in(f"{Path(log).resolve()}.secret")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        raise BadInput(
            f"Cannot listen on {host}, port {port}: {error}. Try another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio leaves it off on such a socket.
    return listener


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if not ip_address(host).is_loopback:
        warn("Plain HTTP shows tokens to the network. Beyond one that you trust, put a TLS proxy in front.")
    if ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _print_links(server: "Server", address: str, hosts: tuple[str, ...], game: Encounter) -> None:
    from ...server import HOST, SPECTATOR, host_named, seats_of

    links = {"host": server.link(game.id, HOST)}
    links |= {f"host {safe(name)}": server.link(game.id, host_named(name)) for name in hosts}
    links |= {f"seat {safe(seat)}": server.link(game.id, seat) for seat in seats_of(game)}
    links["spectator"] = server.link(game.id, SPECTATOR)
    click.echo(f"\n{safe(game.id)}")
    for who, link in links.items():  # Never wrapped, so that a link can be clicked or copied whole.
        click.echo(f"  {who:{max(map(len, links))}}  {address}{link}")
