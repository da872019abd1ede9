"""The ASGI app, and what its host can ask of it."""

from asyncio import to_thread
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Self
from urllib.parse import quote

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from ...core import BadInput, MemoryStore, Scenario, Store
from ...core.toolkit import ExtensionClasses, Rulebooks
from ..aio import AsyncEncounter
from ..viewer import Picture, Pictures
from .answers import Answers
from .auth import Authenticator, Hook
from .clocks import Timeouts
from .games import Games
from .metrics import Metrics
from .plug_ins import PlugIns
from .routes import Routes, not_found
from .tokens import Access, Tokens, Who


class Server:
    """Serves every encounter in a store. It needs no lifespan events, so it can be mounted anywhere."""

    def __init__(
        self,
        store: Store | None = None,
        *,
        secret: str | bytes | None = None,
        authenticate: Hook | None = None,
        origins: Collection[str] = (),
        timeouts: Timeouts | None = None,
        timed: Collection[str] | None = None,
        idle: float = 300,
        rulebooks: Rulebooks = (),
        extensions: ExtensionClasses = (),
        pictures: Pictures | None = None,
    ) -> None:
        """`origins` are other sites whose pages may call it. A game leaves memory after `idle` seconds.

        `timed` names the only games, besides those that this server starts, that go on the clock.
        """
        if not idle > 0:
            raise BadInput("`idle` is more than 0 seconds.")
        if secret is None and authenticate is None:
            raise BadInput("A server needs a `secret` to sign tokens with, or an `authenticate` hook.")
        store, metrics = MemoryStore() if store is None else store, Metrics()
        self._tokens = Tokens(secret, store)
        plug_ins, pictures = PlugIns.installed().adding(rulebooks, extensions), pictures or Pictures(store)
        self._games = Games(store, timeouts or Timeouts(), timed, idle, plug_ins, pictures, self._tokens)
        self._auth = Authenticator(self._tokens, self._games, authenticate, origins)
        self._games.measure(metrics)
        self._answers = Answers(store, metrics)
        routes = Routes(self._auth, self._games, self._answers).all()
        router = Router(routes, redirect_slashes=False, default=not_found, lifespan=self._lifespan)
        self._app: ASGIApp = router
        if origins := self._auth.origins:
            self._app = CORSMiddleware(
                router, origins, ["GET", "POST", "DELETE"], ["*"], allow_credentials=True
            )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    def open(
        self, id: str, scenario: Scenario | None = None, *, picture: Picture | None = None
    ) -> AsyncEncounter:
        """Load a game, or start it, and put it on the clock. It blocks, so it suits start-up."""
        self._games.put_on_clock((game := self._games.open(id, scenario)).sync)
        if picture:
            self._games.pictures.keep(id, game.sync.map_at(game.sync.version), {0: picture})
        return game

    async def encounter(self, id: str, scenario: Scenario | None = None) -> AsyncEncounter:
        """`open`, for the host's own handlers. What is submitted to it reaches every stream."""
        return await (to_thread(self.open, id, scenario) if scenario else to_thread(self._games.open, id))

    def archive(self, id: str) -> None:
        """As the store's own, and its streams and its clock stop at once."""
        self._games.archive(id)

    def unarchive(self, id: str) -> None:
        self._games.unarchive(id)

    def delete(self, id: str) -> None:
        """As the store's own. Its streams and its clock stop at once, and its pictures go too."""
        self._games.delete(id)

    async def require_host(self, connection: HTTPConnection, id: str | None) -> Access:
        """The caller, if it is a host of that game or, with no id, of the server."""
        return await self._auth.caller(connection, id, host=True)

    def token(self, id: str | None, who: Who) -> str:
        """For `HOST`, `SPECTATOR` or a seat's name. With no id, `HOST`'s token creates and lists games."""
        if token := self._tokens.token(id, who):
            return token
        raise BadInput("This server has no `secret` to sign tokens with.")

    def revoke(self, id: str, who: Who) -> str:
        """End a token and its streams for good, in every process. Returns the one that replaces it."""
        self._tokens.revoke(self._games.open(id).sync, who)
        return self.token(id, who)

    def link(self, id: str, who: Who) -> str:
        """The live table's address, from the mount. Browsers send no fragment, so no log holds the token."""
        return f"/encounters/{quote(id, safe='')}/table#token={self.token(id, who)}"

    def close(self) -> None:
        """Stop the clocks, and stop watching the store, which stays open. Python's exit does this too."""
        self._games.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @asynccontextmanager
    async def _lifespan(self, _: object) -> AsyncIterator[None]:
        await to_thread(self._games.start)
        try:
            yield
        finally:
            await to_thread(self.close)
