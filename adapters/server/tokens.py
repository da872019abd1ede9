"""Tokens: what they say, how they are signed, and how one is revoked.

A token is a role, any seat, its issue number if it is a reissue, and a signature that also covers the
encounter's id. None is stored, so any process that has the secret can check one.

To revoke a token is to commit a secret note whose id is derived from it. A store finds a command by its id
at once and for ever, undone or not; and the note reaches other processes and backups as any commit does.
"""

import asyncio
import hmac
import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from secrets import token_urlsafe
from typing import Any, Literal

from filelock import lock_descriptor
from msgspec import Struct, json

from ...core import BadInput, Command, Encounter, Note, Store, Viewpoint
from ...events import Commit
from ...events.records import command_key
from ..aio import AsyncEncounter, AsyncSeat
from ..aio.workers import resolve
from .answers import Rejected

SECRET_LENGTH = 32
MARK = "revoked@"


class Access(Struct, frozen=True):
    role: Literal["host", "seat", "spectator"]
    seat: str | None = None

    def seat_in(self, game: AsyncEncounter) -> AsyncSeat[Any]:
        if self.role == "host":
            return game
        return game.spectator() if self.seat is None else game.seat(self.seat)


HOST, SPECTATOR = Access("host"), Access("spectator")

Who = Access | str
"""`HOST`, `SPECTATOR` or a seat's name."""


def access_of(who: Who) -> Access:
    if isinstance(who, str) and who:
        return Access("seat", who)
    if isinstance(who, Access) and bool(who.seat) == (who.role == "seat"):
        return who
    raise TypeError(f"Expected HOST, SPECTATOR or a seat's name, and got {who!r}.")


class Claim(Access, frozen=True):
    """What a token says."""

    issue: int = 0

    @property
    def text(self) -> str:
        return f"{self.role}.{(self.seat or '').encode().hex()}.{self.issue or ''}".rstrip(".")

    @property
    def revocation(self) -> str:
        """The id of the note that revokes it."""
        return MARK + sha256(self.text.encode()).hexdigest()[:32]


def _revoked() -> Rejected:
    return Rejected(401, "unauthorized", "This link has been revoked. Ask the host for a new one.")


class Tokens:
    def __init__(self, secret: str | bytes | None, store: Store) -> None:
        if secret is not None and len(secret) < SECRET_LENGTH:
            raise BadInput(f"A secret is at least {SECRET_LENGTH} random characters.")
        self._secret, self._store = secret.encode() if isinstance(secret, str) else secret, store
        self._leases: dict[Lease, tuple[str, str | None]] = {}
        """Each with its encounter, and the id of the note that would end it."""

    def token(self, encounter: str | None, who: Who) -> str | None:
        """The one that is valid now, or None on a server that has no secret. It blocks."""
        claim = self._valid(encounter, access_of(who))
        return _signed(self._secret, encounter, claim.text) if self._secret else None

    def read(self, encounter: str | None, token: str) -> Claim | None:
        """What a token says, if we signed it. It may have been revoked."""
        text, secret = token.rpartition(".")[0], self._secret
        if secret and token.isascii() and hmac.compare_digest(token, _signed(secret, encounter, text)):
            role, seat, issue, *_ = f"{text}..".split(".")
            return Claim(role, bytes.fromhex(seat).decode() or None, int(issue or 0))  # type: ignore[arg-type]
        return None

    def check(self, encounter: str | None, access: Access) -> None:
        """Turn away a caller whose token has been revoked. It blocks."""
        if isinstance(access, Claim) and self._is_revoked(encounter, access):
            raise _revoked()

    def revoke(self, game: Encounter, who: Who) -> str:
        """Returns the token that replaces it. It blocks."""
        if not self._secret:
            raise BadInput("This server has no `secret`, and so no tokens to revoke.")
        claim = self._valid(game.id, access_of(who))
        whose = f"seat {claim.seat}" if claim.seat else f"the {claim.role}"
        game.submit(Note(f"The link of {whose} is revoked.", "revoked", secret=True, id=claim.revocation))
        return _signed(self._secret, game.id, self._valid(game.id, claim).text)

    @contextmanager
    def lease(self, encounter: str, access: Access) -> Iterator["Lease"]:
        """For a stream, which must end when its token is revoked."""
        lease = Lease()
        self._leases[lease] = encounter, access.revocation if isinstance(access, Claim) else None
        try:
            yield lease
        finally:
            del self._leases[lease]

    def hear(self, commit: Commit[Command], game: Viewpoint[Any]) -> None:
        """It must be told of each commit of a game that has streams."""
        if (id := commit.command.id) and id.startswith(MARK) and commit.command.by is None:
            for lease, key in self._leases.copy().items():
                if key == (game.id, id):
                    lease.end()

    def _valid(self, encounter: str | None, access: Access) -> Claim:
        claims = (Claim(access.role, access.seat, issue) for issue in count())
        return next(claim for claim in claims if not self._is_revoked(encounter, claim))

    def _is_revoked(self, encounter: str | None, claim: Claim) -> bool:
        return bool(encounter and self._store.find(encounter, command_key(None, claim.revocation)))


class Lease:
    """A stream's right to go on. `check` fails from the moment that it ends, before its loop knows."""

    def __init__(self) -> None:
        self._valid = True
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def end(self) -> None:
        self._valid = False
        resolve(self.ended, None)

    def check(self) -> None:
        if not self._valid:
            raise _revoked()


def _signed(secret: bytes, encounter: str | None, claim: str) -> str:
    return f"{claim}.{hmac.digest(secret, json.encode(('footfall', encounter, claim)), 'sha256')[:16].hex()}"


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
