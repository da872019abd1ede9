"""The HTTP routes."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable
from functools import cache

from msgspec import MsgspecError, json
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose

from ...core import BadInput, Encounter, FootfallError, VersionTaken
from ...core.toolkit import protocol, read_as
from ...events import limits
from .. import viewer
from ..scenarios import scenario_from
from . import schema
from .access import HOST, SPECTATOR, access_of, seats_of
from .answers import Rejected, answer, fresh, rejection, too_large, version_in
from .forms import Invitations, Listed, Listing, NewEncounter
from .gate import Gate
from .lobby import Lobby
from .streams import stream

Endpoint = Callable[[Request], Awaitable[Response]]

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


def _route(method: str, path: str, endpoint: Endpoint) -> Route:
    async def guarded(request: Request) -> Response:
        try:
            return await endpoint(request)
        except FootfallError as error:
            return _rejected(error, request.path_params.get("id"))
        except ClientDisconnect:
            return Response(status_code=400)

    return _Route(path, guarded, methods=[method], name=endpoint.__name__)


async def _body(request: Request) -> bytes:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared[:20]) > limits.REQUEST_BYTES:
        raise too_large()
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            raise too_large()
    return bytes(body)


class Routes:
    def __init__(self, gate: Gate, lobby: Lobby, pictures: dict[str, viewer.Picture]) -> None:
        self._gate, self._lobby, self._pictures = gate, lobby, pictures

    def all(self) -> list[BaseRoute]:
        one = "/encounters/{id:path}"  # An id may hold a slash.
        return [
            _route("POST", one, self.play),
            WebSocketRoute(f"{one}/stream", self.stream),
            _route("GET", f"{one}/frames", self.frames),
            _route("GET", f"{one}/seat", self.seat),
            _route("GET", f"{one}/table", self.table),
            _route("GET", f"{one}/picture", self.picture),
            _route("GET", f"{one}/tokens", self.tokens),
            _route("POST", "/encounters", self.create),
            _route("GET", "/encounters", self.listing),
            _route("GET", "/schema.json", self.json_schema),
            _route("GET", "/openapi.json", self.openapi),
        ]

    async def play(self, request: Request) -> Response:
        id = request.path_params["id"]
        access = await self._gate.admit(request, id)
        raw, game = await _body(request), await self._lobby.game(id)
        status, body = await access.place_in(game).run(answer, game.sync, raw)
        return _json(body, status)

    async def stream(self, socket: WebSocket) -> None:
        await stream(socket, self._gate, self._lobby)

    async def frames(self, request: Request) -> Response:
        id = request.path_params["id"]
        access = await self._gate.admit(request, id)
        since, game = version_in(request.query_params.get("since", "0")), await self._lobby.game(id)
        return _json(
            await access.place_in(game).run(fresh, game.sync, lambda seat: viewer.frames(seat, since))
        )

    async def seat(self, request: Request) -> Response:
        id = request.path_params["id"]
        access = await self._gate.admit(request, id)
        await self._lobby.game(id)
        return _json(protocol.encode(access))

    async def table(self, request: Request) -> Response:
        """Open to all, since a link's token stays in the browser. It is the same page for any id."""
        framers = " ".join(["'self'", *self._gate.origins])
        headers = {**_PRIVATE, "content-security-policy": f"frame-ancestors {framers}"}
        return HTMLResponse(await to_thread(viewer.live_page), headers=headers)

    async def picture(self, request: Request) -> Response:
        id = request.path_params["id"]
        await self._gate.admit(request, id)
        if id not in self._pictures:
            raise Rejected(404, "not_found", "This encounter has no picture.")
        mime, picture = self._pictures[id]
        return Response(picture, headers=_PRIVATE, media_type=mime)

    async def tokens(self, request: Request) -> Response:
        id = request.path_params["id"]
        await self._gate.admit_host(request, id)
        game = await self._lobby.game(id)
        return _json(await game.run(fresh, game.sync, self._invitations))

    def _invitations(self, game: Encounter) -> Invitations:
        token, id = self._gate.token, game.id
        seats = {seat: token(id, access_of(seat)) for seat in seats_of(game)}
        return Invitations(id, token(id, HOST), token(id, SPECTATOR), seats)

    async def create(self, request: Request) -> Response:
        await self._gate.admit_host(request, None)
        return _json(protocol.encode(await to_thread(self._create, await _body(request))), 201)

    def _create(self, raw: bytes) -> Invitations:
        try:
            new = read_as(json.decode(raw.decode("utf-8-sig")), NewEncounter)
        except (MsgspecError, RecursionError, UnicodeError) as mistake:
            raise BadInput(f"This is not valid JSON: {mistake}") from None
        if new.id in (".", ".."):
            raise BadInput(f"id: A link cannot hold '{new.id}'.")
        try:
            game = self._lobby.begin(scenario_from(new.scenario), new.id)
        except VersionTaken:
            raise Rejected(409, "conflict", f"There is already an encounter '{new.id}'.") from None
        return self._invitations(game.sync)

    async def listing(self, request: Request) -> Response:
        await self._gate.admit_host(request, None)
        return _json(await to_thread(self._listing))

    def _listing(self) -> bytes:
        ids = self._lobby.store.encounters()
        return protocol.encode(Listing([Listed(id, self._gate.token(id, HOST)) for id in ids]))

    async def json_schema(self, request: Request) -> Response:
        return _json(await to_thread(_encoded, schema.json_schema))

    async def openapi(self, request: Request) -> Response:
        return _json(await to_thread(_encoded, schema.openapi))


@cache
def _encoded(document: Callable[[], object]) -> bytes:
    return json.encode(document())
