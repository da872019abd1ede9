"""What `footfall serve` puts in front of a server: the bare address, a game's set-up, and maps to go on to.

These read and write the host's own files, so a server that is mounted elsewhere does not have them.
"""

from asyncio import to_thread
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from ...core import BadInput, Encounter, FootfallError, Unbound
from ...core.toolkit import bare_board, encode, no_such
from ..viewer import Pictures
from ..viewer.pages import home_page, setup_page
from ..viewer.scenes import bare_scene
from ..viewer.setups import Choices, Setup, Source, sources_in
from .answers import Rejected
from .app import Server
from .routes import PRIVATE, json_response, picture_response, read_body
from .tokens import HOST

Task = Callable[..., object]
"""It is given the parts of its path, and any `body`. It blocks, and gives a response or its JSON."""


class Lobby:
    def __init__(self, server: Server, pictures: Pictures, folder: Path) -> None:
        """`folder` has the maps that a host may go on to."""
        self._server, self._pictures, self._folder = server, pictures, folder
        maps = "/encounters/{id:path}/maps"
        routes = [
            _page("/", home_page),
            self._for_host("GET", maps, self._maps),
            self._for_host("GET", f"{maps}/{{name}}/drawn", self._map),
            self._for_host("GET", f"{maps}/{{name}}/pictures/{{floor}}", self._map_picture),
        ]
        self._router = Router(routes, redirect_slashes=False, default=server)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._router if scope["type"] == "http" else self._server)(scope, receive, send)

    def set_up(self, setup: Setup, id: str, started: Callable[[Encounter], object]) -> str:
        """Offer a set-up, which will become the game `id`. Returns the host's link to it."""
        lock, table = Lock(), dict[str, str]()

        def choose(body: bytes) -> object:
            setup.choose(read_body(body, Choices))
            return setup.shown()

        def start(body: bytes) -> object:
            with lock:
                if not table:
                    game = self._server.open(id, setup.scenario()).sync
                    self._pictures.keep(id, game.map_at(0), setup.pictures)
                    table["link"] = self._server.link(id, HOST)
                    started(game)
            return table

        self._router.routes += [
            _page("/setup", setup_page),
            self._for_host("GET", "/setup/choices", lambda: table or setup.shown()),
            self._for_host("POST", "/setup/choices", choose),
            self._for_host(
                "GET", "/setup/pictures/{floor}", lambda floor: picture_response(setup.pictures, floor)
            ),
            self._for_host("POST", "/setup/save", lambda body: {"file": str(setup.save())}),
            self._for_host("POST", "/setup/start", start),
        ]
        return f"/setup#token={self._server.token(None, HOST)}"

    def _for_host(self, method: str, path: str, task: Task) -> Route:
        async def guarded(request: Request) -> Response:
            parts = request.path_params
            try:
                await self._server.require_host(request, parts.get("id"))
            except FootfallError:
                return _refusal(Rejected(401, "unauthorized", "This needs the host's link."))
            body = {"body": await request.body()} if method == "POST" else {}
            try:
                answer = await to_thread(task, **parts, **body)
            except Rejected as rejected:
                return _refusal(rejected)
            except FootfallError as mistake:
                return _refusal(Rejected(400, "invalid", str(mistake)))
            return answer if isinstance(answer, Response) else json_response(encode(answer))

        return Route(path, guarded, methods=[method])

    def _maps(self, id: str) -> list[str]:
        return sources_in(self._folder)

    def _source(self, name: str) -> Source:
        if name not in (names := sources_in(self._folder)):
            raise BadInput(no_such("map", name, names))
        return Source(self._folder / name)

    def _map(self, id: str, name: str) -> dict[str, Any]:
        """Its pictures are kept now, since the command that takes a game to a map names no file."""
        source = self._source(name)
        self._pictures.keep(id, map := source.loaded.map, source.pictures)
        drawn, scene = bare_scene(bare_board(map, Unbound()))
        return {"map": map, "drawn": drawn, "scene": scene}

    def _map_picture(self, id: str, name: str, floor: str) -> Response:
        return picture_response(self._source(name).pictures, floor)


def _page(path: str, make: Callable[[], str]) -> Route:
    async def public(_: Request) -> Response:
        return HTMLResponse(make(), headers={**PRIVATE, "content-security-policy": "frame-ancestors 'self'"})

    return Route(path, public)


def _refusal(rejected: Rejected) -> Response:
    status, body = rejected.answer()
    return json_response(body, status)
