"""A WebSocket that pushes a seat's view of each commit, and answers what is sent."""

from asyncio import FIRST_COMPLETED, create_task, timeout, to_thread, wait
from contextlib import suppress
from typing import Any

from msgspec import MsgspecError, json
from starlette.requests import HTTPConnection
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...core import Encounter, FootfallError
from ..aio import AsyncSeat
from .answers import Answers, flag_in, since_in
from .auth import Authenticator, no_access
from .schema import Login
from .tokens import Access, Lease

LOGIN_SECONDS = 10
LOGIN_BYTES = 8192


class Streams:
    def __init__(self, auth: Authenticator, answers: Answers) -> None:
        self._auth, self._answers = auth, answers

    async def stream(self, socket: WebSocket) -> None:
        id, tokens = socket.path_params["id"], self._auth.tokens
        with suppress(WebSocketDisconnect):
            await socket.accept()
            try:
                access = await self._log_in(socket, id)
                await to_thread(self._auth.admit, id, access)
                with tokens.lease(id, access) as lease, self._answers.metrics.streams.track_inprogress():
                    game = await to_thread(self._auth.admit, id, access)  # Again, now that we would hear.
                    await self._relay(socket, game.sync, access.seat_in(game), lease, access.name)
            except FootfallError as error:
                status, body = self._answers.rejection(error, id)
                await _send(socket, body.decode())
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

    async def _relay(
        self, socket: WebSocket, game: Encounter, seat: AsyncSeat[Any], lease: Lease, sender: str | None
    ) -> None:
        """Each side waits for its own send, so a client that does not read holds only itself up."""
        since = since_in(socket) if "since" in socket.query_params else None
        patches = flag_in(socket, "patches")

        async def push(text: str) -> None:
            lease.check()
            await _send(socket, text)

        async def reply() -> None:
            while True:
                raw = await _received(socket)
                _, body = await self._answers.answer(seat, game, raw, lease.check, sender)
                await _send(socket, body.decode())

        sides = [create_task(seat.push(push, since, patches=patches)), create_task(reply())]
        try:
            ended, _ = await wait([*sides, lease.ended], return_when=FIRST_COMPLETED)
            for side in ended:
                side.result()
            lease.check()
        finally:
            for side in sides:
                side.cancel()  # Which also marks the error of one that has ended as seen.
            await wait(sides)  # If we were cancelled here, `gather` would hide who had done it.


async def _received(socket: WebSocket) -> bytes | str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or message.get("bytes") or b""


async def _send(socket: WebSocket, text: str) -> None:
    try:
        await socket.send({"type": "websocket.send", "text": text})
    except RuntimeError:  # How Starlette and uvicorn say that they have closed it themselves.
        raise WebSocketDisconnect from None
