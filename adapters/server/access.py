"""Who a request comes from, and what the host's own authentication may say of it."""

from collections.abc import Awaitable, Callable, Collection
from functools import partial
from inspect import isawaitable, iscoroutinefunction
from typing import Any, Literal

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from ...core import Viewpoint
from ..aio import AsyncEncounter, AsyncSeat


class Access(Struct, frozen=True):
    role: Literal["host", "seat", "spectator"]
    seat: str | None = None

    def place_in(self, game: AsyncEncounter) -> AsyncSeat[Any]:
        if self.role == "host":
            return game
        return game.spectator() if self.seat is None else game.seat(self.seat)


HOST, SPECTATOR = Access("host"), Access("spectator")

Who = Access | str
"""`HOST`, `SPECTATOR` or a seat's name."""
Hook = Callable[[HTTPConnection, str | None], Who | Awaitable[Who | None] | None]
"""Given a request and its encounter's id (None to create or list), it says who is calling, or None."""


def access_of(who: Who) -> Access:
    if isinstance(who, str) and who:
        return Access("seat", who)
    if isinstance(who, Access) and bool(who.seat) == (who.role == "seat"):
        return who
    raise TypeError(f"Expected HOST, SPECTATOR or a seat's name, and got {who!r}.")


def seats_of(game: Viewpoint[Any]) -> list[str]:
    """The seats that control a creature now, in turn order."""
    return list(dict.fromkeys(filter(None, (each.controller for each in game.state.creatures.values()))))


async def ask_hook(hook: Hook, connection: HTTPConnection, encounter: str | None) -> Access | None:
    ask = partial(hook, connection, encounter)
    said: Any = ask() if iscoroutinefunction(hook) else await run_in_threadpool(ask)
    who = await said if isawaitable(said) else said
    return access_of(who) if who else None


def is_cross_site(connection: HTTPConnection, friends: Collection[str]) -> bool:
    """A browser sends our cookies with another site's forms and sockets, but also names that site."""
    origin, host = connection.headers.get("origin"), connection.headers.get("host")
    if origin is None or origin in friends or origin == f"https://{host}":
        return False
    return origin != f"http://{host}" or connection.scope["scheme"] in ("https", "wss")
