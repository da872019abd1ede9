"""The HTTP and WebSocket routes, and who may call each."""

from asyncio import FIRST_COMPLETED, create_task, timeout, to_thread, wait
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from functools import cache, partial
from typing import Any, Literal

from msgspec import MsgspecError, json
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose, WebSocketDisconnect

from ...core import BadInput, Encounter, FootfallError, Report, Seat, VersionTaken
from ...core.toolkit import protocol, read_as
from ...events import limits
from .. import viewer
from ..aio import AsyncSeat
from ..scenarios import scenario_from
from .answers import Rejected, answer, fresh_answer, rejection, since_in
from .auth import HOST, SPECTATOR, Access, Authenticator, no_access, seats_of
from .games import Games
from .schema import Invitations, Listed, Listing, Login, NewEncounter, json_schema, openapi

Endpoint = Callable[[Request, str, Access], Awaitable[Response]]
"""It is given the request, the id in its path if there is one, and who is calling."""
Callers = Literal["public", "authenticated", "host"]

LOGIN_SECONDS = 10
LOGIN_BYTES = 8192
_PRIVATE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def _json(body: bytes, status: int = 200) -> Response:
    headers = {**_PRIVATE, "www-authenticate": "Bearer"} if status == 401 else _PRIVATE
    return Response(body, status, headers, "application/json")


def _rejected(error: FootfallError, encounter: str | None = None) -> Response:
    status, body = rejection(error, encounter)
    return _json(body, status)


async def not_found(scope: Scope, receive: Receive, send: Send) -> None:
    answer = _rejected(Rejected(404, "not_found", "There is no such route."))
    await (answer if scope["type"] == "http" else WebSocketClose())(scope, receive, send)


class _Route(Route):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.methods and scope["method"] not in self.methods:
            answer = _rejected(Rejected(405, "invalid", f"This route does not take {scope['method']}."))
            answer.headers["allow"] = ", ".join(sorted(self.methods))
            await answer(scope, receive, send)
        else:
            await super().handle(scope, receive, send)


async def _body(request: Request) -> bytes:
    declared, body = request.headers.get("content-length", ""), bytearray()
    if not (declared.isdecimal() and int(declared[:20]) > limits.REQUEST_BYTES):
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.REQUEST_BYTES:
                break
        else:
            return bytes(body)
    raise Rejected(413, "limit", f"A request is at most {limits.REQUEST_BYTES:,} bytes.")


class Routes:
    def __init__(self, auth: Authenticator, games: Games) -> None:
        self._auth, self._games = auth, games

    def all(self) -> list[BaseRoute]:
        route, one = self._route, "/encounters/{id:path}"  # An id may hold a slash.
        return [
            route("POST", one, self.play),
            WebSocketRoute(f"{one}/stream", self.stream),
            route("GET", f"{one}/frames", self.frames),
            route("GET", f"{one}/seat", self.seat),
            route("GET", f"{one}/table", self.table, "public"),
            route("GET", f"{one}/picture", self.picture),
            route("GET", f"{one}/tokens", self.tokens, "host"),
            route("POST", "/encounters", self.create, "host"),
            route("GET", "/encounters", self.listing, "host"),
            route("GET", "/schema.json", self.json_schema, "public"),
            route("GET", "/openapi.json", self.openapi, "public"),
        ]

    def _route(self, method: str, path: str, endpoint: Endpoint, callers: Callers = "authenticated") -> Route:
        async def guarded(request: Request) -> Response:
            id: Any = request.path_params["id"] if "{id" in path else None
            try:
                access = SPECTATOR if callers == "public" else await self._auth.require(request, id)
                if callers == "host" and access.role != "host":
                    raise Rejected(403, "forbidden", "Only the host may do this.")
                return await endpoint(request, id, access)
            except FootfallError as error:
                return _rejected(error, id)
            except ClientDisconnect:
                return Response(status_code=400)

        return _Route(path, guarded, methods=[method], name=endpoint.__name__)

    async def play(self, request: Request, id: str, access: Access) -> Response:
        raw, game = await _body(request), await self._games.get(id)
        status, body = await access.seat_in(game).run(answer, game.sync, raw)
        return _json(body, status)

    async def stream(self, socket: WebSocket) -> None:
        """Push a seat's view of each commit, and answer what is sent."""
        id = socket.path_params["id"]
        with suppress(WebSocketDisconnect):
            await socket.accept()
            try:
                access = await self._log_in(socket, id)
                since = since_in(socket)
                game = await self._games.get(id)
                await game.refresh()
                await _relay(socket, game.sync, access.seat_in(game), since)
            except FootfallError as error:
                status, body = rejection(error, id)
                await _send(socket, body)
                await socket.close(4000 + status)

    async def _log_in(self, socket: WebSocket, id: str) -> Access:
        if "login" not in socket.query_params:
            if access := await self._auth.identify(socket, id):
                return access
            if "authorization" in socket.headers:
                raise no_access()
        try:
            async with timeout(LOGIN_SECONDS):
                token = json.decode((await _received(socket))[:LOGIN_BYTES], type=Login).token
        except (TimeoutError, MsgspecError, RecursionError, UnicodeError):
            raise no_access() from None
        # The token stands in for the header, for the host's hook as for us.
        headers = [(b"authorization", f"Bearer {token}".encode())] if token else []
        scope = {**socket.scope, "headers": headers + socket.scope["headers"]}
        return await self._auth.require(HTTPConnection(scope), id)

    async def frames(self, request: Request, id: str, access: Access) -> Response:
        ask, game = partial(viewer.frames, since=since_in(request)), await self._games.get(id)
        return _json(await access.seat_in(game).run(fresh_answer, game.sync, ask))

    async def seat(self, request: Request, id: str, access: Access) -> Response:
        await self._games.get(id)
        return _json(protocol.encode(access))

    async def table(self, *_: object) -> Response:
        """Open to all, since a link's token stays in the browser. It is the same page for any id."""
        framers = " ".join(["'self'", *self._auth.origins])
        headers = {**_PRIVATE, "content-security-policy": f"frame-ancestors {framers}"}
        return HTMLResponse(await to_thread(viewer.live_page), headers=headers)

    async def picture(self, request: Request, id: str, access: Access) -> Response:
        if id not in self._games.pictures:
            raise Rejected(404, "not_found", "This encounter has no picture.")
        mime, picture = self._games.pictures[id]
        return Response(picture, headers=_PRIVATE, media_type=mime)

    async def tokens(self, request: Request, id: str, access: Access) -> Response:
        game = await self._games.get(id)
        return _json(await game.run(fresh_answer, game.sync, self._invitations))

    def _invitations(self, game: Encounter) -> Invitations:
        token, id = self._auth.token, game.id
        seats = {seat: token(id, seat) for seat in seats_of(game)}
        return Invitations(id, token(id, HOST), token(id, SPECTATOR), seats)

    async def create(self, request: Request, *_: object) -> Response:
        return _json(protocol.encode(await to_thread(self._create, await _body(request))), 201)

    def _create(self, raw: bytes) -> Invitations:
        try:
            new = read_as(json.decode(raw.decode("utf-8-sig")), NewEncounter)
        except (MsgspecError, RecursionError, UnicodeError) as mistake:
            raise BadInput(f"This is not valid JSON: {mistake}") from None
        if new.id in (".", ".."):
            raise BadInput(f"id: A link cannot hold '{new.id}'.")
        try:
            game = self._games.create(scenario_from(new.scenario), new.id)
        except VersionTaken:
            raise Rejected(409, "conflict", f"There is already an encounter '{new.id}'.") from None
        return self._invitations(game.sync)

    async def listing(self, *_: object) -> Response:
        store, token = self._games.store, self._auth.token
        listed = await to_thread(lambda: [Listed(id, token(id, HOST)) for id in store.encounters()])
        return _json(protocol.encode(Listing(listed)))

    async def json_schema(self, *_: object) -> Response:
        return _json(await to_thread(_encoded, json_schema))

    async def openapi(self, *_: object) -> Response:
        return _json(await to_thread(_encoded, openapi))


@cache
def _encoded(document: Callable[[], object]) -> bytes:
    return json.encode(document())


async def _received(socket: WebSocket) -> bytes | str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or message.get("bytes") or b""


async def _send(socket: WebSocket, body: bytes) -> None:
    try:
        await socket.send({"type": "websocket.send", "text": body.decode()})
    except RuntimeError:  # How Starlette and uvicorn say that they have closed it themselves.
        raise WebSocketDisconnect from None


async def _relay(socket: WebSocket, game: Encounter, seat: AsyncSeat[Seat], since: int) -> None:
    """Each side waits for its own send, so a client that does not read holds only itself up."""

    async def push() -> None:
        async with aclosing(seat.follow(since)) as commits:
            async for commit in commits:
                await _send(socket, protocol.encode(Report(commit.version, commit.events)))

    async def reply() -> None:
        while True:
            _, body = await seat.run(answer, game, await _received(socket))
            await _send(socket, body)

    sides = [create_task(push()), create_task(reply())]
    try:
        ended, _ = await wait(sides, return_when=FIRST_COMPLETED)
        ended.pop().result()
    finally:
        for side in sides:
            side.cancel()
        await wait(sides)  # If we were cancelled here, `gather` would hide who had done it.
