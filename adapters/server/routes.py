"""The HTTP and WebSocket routes, and who may call each."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Literal, TypeVar

from msgspec import UNSET, MsgspecError, json
from msgspec.structs import replace
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ...core import BadInput, Encounter, FootfallError, VersionTaken, Viewpoint
from ...core.toolkit import ExtensionClasses, protocol, read_as
from ...events import limits
from .. import viewer
from ..scenarios import scenario_from
from . import metrics
from .answers import Answer, Answers, Rejected, fresh_answer, since_in
from .auth import Authenticator, seats_of
from .games import Games, Served
from .schema import (
    Done,
    Invitations,
    Listed,
    Listing,
    NewEncounter,
    Reissued,
    Revocation,
    json_schema,
    openapi,
)
from .streams import Streams
from .tokens import SPECTATOR, Access, host_named

T = TypeVar("T")
Endpoint = Callable[[Request, str, Access], Awaitable[Response]]
"""It is given the request, the id in its path if there is one, and who is calling."""
Callers = Literal["public", "authenticated", "host", "server's host"]

PRIVATE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def json_response(body: bytes, status: int = 200) -> Response:
    headers = {**PRIVATE, "www-authenticate": "Bearer"} if status == 401 else PRIVATE
    return Response(body, status, headers, "application/json")


def picture_response(pictures: viewer.ByStorey, floor: str) -> Response:
    for mime, content in (picture for its, picture in pictures.items() if str(its) == floor):
        return Response(content, headers=PRIVATE, media_type=mime)
    raise Rejected(404, "not_found", "This map has no picture.")


def _rejected(rejected: Rejected) -> Response:
    status, body = rejected.answer()
    return json_response(body, status)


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


def read_body(raw: bytes, kind: type[T]) -> T:
    try:
        return read_as(json.decode(raw.decode("utf-8-sig")), kind)
    except (MsgspecError, RecursionError, UnicodeError) as mistake:
        raise BadInput(f"This is not valid JSON: {mistake}") from None


class Routes:
    def __init__(self, auth: Authenticator, games: Games, answers: Answers) -> None:
        self._auth, self._tokens, self._games, self._answers = auth, auth.tokens, games, answers
        self._documents: dict[object, bytes] = {}

    def all(self) -> list[BaseRoute]:
        route, one = self._route, "/encounters/{id:path}"  # An id may hold a slash.
        return [
            route("POST", one, self.play),
            WebSocketRoute(f"{one}/stream", Streams(self._auth, self._answers).stream),
            route("GET", f"{one}/frames", self.frames),
            route("GET", f"{one}/seat", self.seat),
            route("GET", f"{one}/table", self.table, "public"),
            route("GET", f"{one}/picture", self.picture),
            route("GET", f"{one}/tokens", self.tokens, "host"),
            route("POST", "/revocations/{id:path}", self.revoke, "host"),
            route("POST", "/encounters", self.create, "server's host"),
            route("DELETE", one, self.delete, "server's host"),
            route("POST", "/archive/{id:path}", self.archive, "server's host"),
            route("POST", "/unarchive/{id:path}", self.unarchive, "server's host"),
            route("GET", "/encounters", self.listing, "server's host"),
            route("GET", "/health", self.health, "public"),
            route("GET", "/metrics", self.metrics),
            route("GET", "/schema.json", self.json_schema, "public"),
            route("GET", "/openapi.json", self.openapi, "public"),
        ]

    def _route(self, method: str, path: str, endpoint: Endpoint, callers: Callers = "authenticated") -> Route:
        async def guarded(request: Request) -> Response:
            id: Any = request.path_params["id"] if "{id" in path else None
            try:
                if callers == "public":
                    access = SPECTATOR
                elif endpoint == self.play:  # It checks the rest on the thread that it uses anyway.
                    access = await self._auth.require(request, id)
                else:
                    scope = None if callers == "server's host" else id
                    access = await self._auth.caller(request, scope, host=callers != "authenticated")
                return await endpoint(request, id, access)
            except FootfallError as error:
                status, body = self._answers.rejection(error, id)
                return json_response(body, status)
            except ClientDisconnect:
                return Response(status_code=400)

        return _Route(path, guarded, methods=[method], name=endpoint.__name__)

    async def play(self, request: Request, id: str, access: Access) -> Response:
        raw, check = await _body(request), partial(self._tokens.check, id, access)

        def answer(game: Served) -> Awaitable[Answer]:
            return self._answers.answer(access.seat_in(game), game.sync, raw, check, access.name)

        status, body = await answer(await self._auth.at_hand(id, access))
        if status == 404:  # The game in memory has gone from the store, where another may have its id.
            status, body = await answer(await to_thread(self._auth.admit, id, access))
        return json_response(body, status)

    async def frames(self, request: Request, id: str, access: Access) -> Response:
        since, game = since_in(request), await self._auth.at_hand(id, access)

        def reel(seat: Viewpoint[Any]) -> object:
            if "map" in request.query_params:
                return viewer.drawn_map(seat.at(since).board)
            return viewer.frames(seat, since, game.sync) | {"clock": self._games.time_left(seat)}

        return json_response(await access.seat_in(game).run(fresh_answer, game.sync, reel))

    async def seat(self, request: Request, id: str, access: Access) -> Response:
        name = {"name": access.name} if access.name else {}
        return json_response(protocol.encode({"role": access.role, "seat": access.seat, **name}))

    async def table(self, *_: object) -> Response:
        """Open to all, since a link's token stays in the browser. It is the same page for any id."""
        framers = " ".join(["'self'", *self._auth.origins])
        headers = {**PRIVATE, "content-security-policy": f"frame-ancestors {framers}"}
        return HTMLResponse(await to_thread(viewer.live_page), headers=headers)

    async def picture(self, request: Request, id: str, access: Access) -> Response:
        map = await (await self._auth.at_hand(id, access)).run(Encounter.map_at, since_in(request))
        pictures = await to_thread(self._games.pictures.of, id, map)
        return picture_response(pictures, request.query_params.get("floor", "0"))

    async def tokens(self, request: Request, id: str, access: Access) -> Response:
        game = await self._auth.at_hand(id, access)
        return json_response(await game.run(fresh_answer, game.sync, partial(self._invitations, access)))

    def _invitations(self, host: Access, game: Encounter) -> Invitations:
        """A host gets its own token, and never one that would let it pass for another."""
        token, id = self._tokens.token, game.id
        seats = {seat: token(id, seat) for seat in seats_of(game)}
        return Invitations(id, token(id, host), token(id, SPECTATOR), seats)

    async def revoke(self, request: Request, id: str, access: Access) -> Response:
        whose, game = read_body(await _body(request), Revocation), await self._auth.at_hand(id, access)
        if bool(whose.seat) != (whose.role == "seat"):
            raise BadInput('Give a `seat`, or a `role` of "host" or "spectator".')
        if whose.name and whose.role != "host":
            raise BadInput('`name` goes with the `role` "host".')
        is_other_host = whose.role == "host" and whose.name != access.name
        if is_other_host and access.name:
            raise Rejected(403, "forbidden", "A named host may not revoke another host's link.")
        await game.run(self._tokens.revoke, who := Access(whose.role, whose.seat, whose.name), access.name)
        token = None if is_other_host else await to_thread(self._tokens.token, id, who)
        return json_response(protocol.encode(Reissued(token)))

    async def create(self, request: Request, id: str, access: Access) -> Response:
        return json_response(
            protocol.encode(await to_thread(self._create, await _body(request), access)), 201
        )

    def _create(self, raw: bytes, host: Access) -> Invitations:
        new = read_body(raw, NewEncounter)
        if new.hosts and host.name:
            raise Rejected(403, "forbidden", "A named host may not name others.")
        if new.id in (".", ".."):
            raise BadInput(f"id: A link cannot hold '{new.id}'.")
        try:
            game = self._games.create(scenario_from(new.scenario, self._games.plug_ins.extensions), new.id)
        except VersionTaken:
            raise Rejected(409, "conflict", f"There is already an encounter '{new.id}'.") from None
        hosts = {name: self._tokens.token(game.sync.id, host_named(name)) for name in new.hosts}
        return replace(self._invitations(host, game.sync), hosts=hosts or UNSET)

    async def listing(self, request: Request, id: str, access: Access) -> Response:
        store, token = self._games.store, self._tokens.token
        listing = await to_thread(
            lambda: Listing(
                [Listed(id, token(id, access)) for id in store.encounters()], store.archived() or UNSET
            )
        )
        return json_response(protocol.encode(listing))

    async def delete(self, request: Request, id: str, access: Access) -> Response:
        return await self._manage(self._games.delete, id)

    async def archive(self, request: Request, id: str, access: Access) -> Response:
        return await self._manage(self._games.archive, id)

    async def unarchive(self, request: Request, id: str, access: Access) -> Response:
        return await self._manage(self._games.unarchive, id)

    async def _manage(self, change: Callable[[str], None], id: str) -> Response:
        if not self._games.store.can_remove:
            raise BadInput("This server's store cannot delete or archive games.")
        await to_thread(change, id)
        return json_response(protocol.encode(Done(True)))

    async def health(self, *_: object) -> Response:
        await to_thread(self._games.store.head, "health")  # Any read shows that the store answers.
        return json_response(protocol.encode(Done(True)))

    async def metrics(self, request: Request, id: str, access: Access) -> Response:
        if access.role == "seat":
            raise Rejected(403, "forbidden", "Only the server's host or spectator may read its metrics.")
        text = await to_thread(self._answers.metrics.text)
        return Response(text, headers=PRIVATE, media_type=metrics.MEDIA_TYPE)

    async def json_schema(self, *_: object) -> Response:
        return json_response(await to_thread(self._encoded, json_schema))

    async def openapi(self, *_: object) -> Response:
        return json_response(await to_thread(self._encoded, openapi))

    def _encoded(self, document: Callable[[ExtensionClasses], object]) -> bytes:
        key = document, (extensions := self._games.plug_ins.extensions)
        if key not in self._documents:
            self._documents[key] = json.encode(document(extensions))
        return self._documents[key]
