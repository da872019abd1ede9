"""Lets a caller in, by token or by the host's hook, or turns them away."""

from collections.abc import Collection

from starlette.requests import HTTPConnection

from ...core import BadInput
from .access import Access, Hook, ask_hook, is_cross_site
from .answers import Rejected
from .tokens import Tokens


def no_access() -> Rejected:
    """The same whether or not the encounter exists."""
    return Rejected(401, "unauthorized", "This needs a valid token.")


class Gate:
    def __init__(self, secret: str | bytes | None, hook: Hook | None, origins: Collection[str]) -> None:
        if secret is None and hook is None:
            raise BadInput("A server needs a `secret` to sign tokens with, or an `authenticate` hook.")
        self._tokens, self._hook = None if secret is None else Tokens(secret), hook
        self.origins = [origins] if isinstance(origins, str) else list(origins)

    def token(self, encounter: str | None, access: Access) -> str | None:
        return self._tokens.issue(encounter, access) if self._tokens else None

    async def identify(self, connection: HTTPConnection, encounter: str | None) -> Access | None:
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        if self._tokens and scheme.lower() == "bearer":
            access = self._tokens.check(encounter, token.strip())
            if access:
                return access
        if self._hook is None or is_cross_site(connection, self.origins):
            return None
        return await ask_hook(self._hook, connection, encounter)

    async def admit(self, connection: HTTPConnection, encounter: str | None) -> Access:
        access = await self.identify(connection, encounter)
        if access is None:
            raise no_access()
        return access

    async def admit_host(self, connection: HTTPConnection, encounter: str | None) -> None:
        if (await self.admit(connection, encounter)).role != "host":
            raise Rejected(403, "forbidden", "Only the host may do this.")
