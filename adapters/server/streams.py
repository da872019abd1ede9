"""One WebSocket: it pushes a seat's view of each commit, and answers what is sent on it."""

import asyncio
from contextlib import aclosing, suppress

from msgspec import MsgspecError, json
from starlette.requests import HTTPConnection
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...core import Encounter, FootfallError, Report, Seat
from ...core.toolkit import protocol
from ..aio import AsyncSeat
from .answers import answer, rejection, since_in
from .auth import Access, Authenticator, no_access
from .games import Games
from .schema import Login

LOGIN_SECONDS = 10
LOGIN_BYTES = 8192


async def stream(socket: WebSocket, auth: Authenticator, games: Games) -> None:
    id = socket.path_params["id"]
    with suppress(WebSocketDisconnect):
        await socket.accept()
        try:
            access = await _log_in(socket, auth, id)
            since = since_in(socket)
            game = await games.get(id)
            await game.refresh()
            await _relay(socket, game.sync, access.seat_in(game), since)
        except FootfallError as error:
            status, body = rejection(error, id)
            await _send(socket, body)
            await socket.close(4000 + status)


async def _log_in(socket: WebSocket, auth: Authenticator, id: str) -> Access:
    if "login" not in socket.query_params:
        if access := await auth.identify(socket, id):
            return access
        if "authorization" in socket.headers:
            raise no_access()
    try:
        async with asyncio.timeout(LOGIN_SECONDS):
            token = json.decode((await _received(socket))[:LOGIN_BYTES], type=Login).token
    except (TimeoutError, MsgspecError, RecursionError, UnicodeError):
        raise no_access() from None
    # The token stands in for the header, for the host's hook as for us.
    headers = [(b"authorization", f"Bearer {token}".encode())] if token else []
    scope = {**socket.scope, "headers": headers + socket.scope["headers"]}
    return await auth.require(HTTPConnection(scope), id)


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

    sides = [asyncio.create_task(push()), asyncio.create_task(reply())]
    try:
        ended, _ = await asyncio.wait(sides, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        for side in sides:
            side.cancel()
        await asyncio.wait(sides)  # If we were cancelled here, `gather` would hide who had done it.
