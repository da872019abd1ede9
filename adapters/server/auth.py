"""Authentication: who a request comes from, by its token or by the host's own hook.

A token is a role, any seat, and a signature that also covers the encounter's id. Tokens are never stored,
so any process that has the secret can check them.
"""

import hmac
import os
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from inspect import isawaitable, iscoroutinefunction
from pathlib import Path
from secrets import token_urlsafe
from typing import Any, Literal

from filelock import lock_descriptor
from msgspec import Struct, json
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from ...core import BadInput, Viewpoint
from ..aio import AsyncEncounter, AsyncSeat
from .answers import Rejected


class Access(Struct, frozen=True):
    role: Literal["host", "seat", "spectator"]
    seat: str | None = None

    def seat_in(self, game: AsyncEncounter) -> AsyncSeat[Any]:
        if self.role == "host":
            return game
        return game.spectator() if self.seat is None else game.seat(self.seat)


SECRET_LENGTH = 32
HOST, SPECTATOR = Access("host"), Access("spectator")

Who = Access | str
"""`HOST`, `SPECTATOR` or a seat's name."""
Hook = Callable[[HTTPConnection, str | None], Who | Awaitable[Who | None] | None]
"""Given a request and its encounter's id (None to create or list), it says who is calling, or None."""


def _access_of(who: Who) -> Access:
    if isinstance(who, str) and who:
        return Access("seat", who)
    if isinstance(who, Access) and bool(who.seat) == (who.role == "seat"):
        return who
    raise TypeError(f"Expected HOST, SPECTATOR or a seat's name, and got {who!r}.")


def seats_of(game: Viewpoint[Any]) -> list[str]:
    """The seats that control a creature now, in turn order."""
    return list(dict.fromkeys(filter(None, (each.controller for each in game.state.creatures.values()))))


def _is_cross_site(connection: HTTPConnection, friends: Collection[str]) -> bool:
    """A browser sends our cookies with another site's forms and sockets, but also names that site."""
    origin, host = connection.headers.get("origin"), connection.headers.get("host")
    if origin is None or origin in friends or origin == f"https://{host}":
        return False
    return origin != f"http://{host}" or connection.scope["scheme"] in ("https", "wss")


def secret_in(path: str | os.PathLike[str]) -> bytes:
    """The secret that a file holds. If there is no file, it is made, for its owner's eyes only."""
    path = Path(path)
    try:
        if not (path.exists() and path.stat().st_size):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("ab", buffering=0) as file:
                lock_descriptor(file.fileno())  # Processes that start together must agree.
                if not path.stat().st_size:
                    file.write(token_urlsafe().encode())
                    os.fsync(file.fileno())
        return path.read_bytes().strip()
    except OSError as error:
        raise BadInput(f"{path}: The secret cannot be kept here: {error.strerror}.") from None


def no_access() -> Rejected:
    """The same whether or not the encounter exists."""
    return Rejected(401, "unauthorized", "This needs a valid token.")


class Authenticator:
    def __init__(self, secret: str | bytes | None, hook: Hook | None, origins: Collection[str]) -> None:
        if secret is None and hook is None:
            raise BadInput("A server needs a `secret` to sign tokens with, or an `authenticate` hook.")
        if secret is not None and len(secret) < SECRET_LENGTH:
            raise BadInput(f"A secret is at least {SECRET_LENGTH} random characters.")
        self._secret, self._hook = secret.encode() if isinstance(secret, str) else secret, hook
        self.origins = [origins] if isinstance(origins, str) else list(origins)

    def token(self, encounter: str | None, who: Who) -> str | None:
        """None on a server that has no secret."""
        access = _access_of(who)
        claim = f"{access.role}.{access.seat.encode().hex()}" if access.seat else access.role
        return _signed(self._secret, encounter, claim) if self._secret else None

    async def identify(self, connection: HTTPConnection, encounter: str | None) -> Access | None:
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        if self._secret and scheme.lower() == "bearer" and (token := token.strip()).isascii():
            claim = token.rpartition(".")[0]
            if hmac.compare_digest(token, _signed(self._secret, encounter, claim)):
                role, _, seat = claim.partition(".")
                return Access(role, bytes.fromhex(seat).decode() or None)  # type: ignore[arg-type]
        if self._hook is None or _is_cross_site(connection, self.origins):
            return None
        ask = partial(self._hook, connection, encounter)
        said: Any = ask() if iscoroutinefunction(self._hook) else await run_in_threadpool(ask)
        who = await said if isawaitable(said) else said
        return _access_of(who) if who else None

    async def require(self, connection: HTTPConnection, encounter: str | None) -> Access:
        if access := await self.identify(connection, encounter):
            return access
        raise no_access()


def _signed(secret: bytes, encounter: str | None, claim: str) -> str:
    return f"{claim}.{hmac.digest(secret, json.encode(('footfall', encounter, claim)), 'sha256')[:16].hex()}"
