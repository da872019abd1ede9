"""Authentication: who a request comes from, by its token or by the host's own hook."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from inspect import isawaitable, iscoroutinefunction
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from ...core import Viewpoint
from .answers import Rejected
from .games import Games, Served
from .tokens import Access, Tokens, Who, access_of

Hook = Callable[[HTTPConnection, str | None], Who | Awaitable[Who | None] | None]
"""Given a request and its encounter's id (None if it has none), it says who is calling, or None."""


def seats_of(game: Viewpoint[Any]) -> list[str]:
    """The seats that control a creature now, in turn order."""
    return list(dict.fromkeys(filter(None, (each.controller for each in game.state.creatures.values()))))


def _is_cross_site(connection: HTTPConnection, friends: Collection[str]) -> bool:
    """A browser sends our cookies with another site's forms and sockets, but also names that site."""
    origin, host = connection.headers.get("origin"), connection.headers.get("host")
    if origin is None or origin in friends or origin == f"https://{host}":
        return False
    return origin != f"http://{host}" or connection.scope["scheme"] in ("https", "wss")


def no_access() -> Rejected:
    """The same whether or not the encounter exists."""
    return Rejected(401, "unauthorized", "This needs a valid token.")


class Authenticator:
    def __init__(self, tokens: Tokens, games: Games, hook: Hook | None, origins: Collection[str]) -> None:
        self.tokens, self._games, self._hook = tokens, games, hook
        self.origins = [origins] if isinstance(origins, str) else list(origins)

    async def identify(self, connection: HTTPConnection, encounter: str | None) -> Access | None:
        """Whether a token has been revoked is in the store, and is left to `tokens.check`."""
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (claim := self.tokens.read(encounter, token.strip())):
            return claim
        if self._hook is None or _is_cross_site(connection, self.origins):
            return None
        ask = partial(self._hook, connection, encounter)
        said: Any = ask() if iscoroutinefunction(self._hook) else await run_in_threadpool(ask)
        who = await said if isawaitable(said) else said
        return access_of(who) if who else None

    async def require(self, connection: HTTPConnection, encounter: str | None) -> Access:
        if access := await self.identify(connection, encounter):
            return access
        raise no_access()

    async def caller(self, connection: HTTPConnection, encounter: str | None, *, host: bool) -> Access:
        """As `require`, with every check made."""
        access = await self.require(connection, encounter)
        if encounter is not None:
            await to_thread(self.admit, encounter, access)
        if host and access.role != "host":
            raise Rejected(403, "forbidden", "Only the host may do this.")
        return access

    def admit(self, id: str, access: Access) -> Served:
        """The game as the store now has it, if the caller's token still opens it. It blocks."""
        self.tokens.check(id, access)
        if not self.tokens.opens(access, (game := self._games.open(id)).origin):
            raise no_access()
        return game

    async def at_hand(self, id: str, access: Access) -> Served:
        """As `admit`, with no thread for a loaded game. It is left to the caller to `tokens.check`."""
        game = self._games.loaded(id)
        if game and self.tokens.opens(access, game.origin):
            return game
        return await to_thread(self.admit, id, access)
