"""Tokens: what they say, how they are signed, and how one is revoked.

A token is a role, any seat or host's name, its issue number if it is a reissue, a stamp that tells its game
from others that have had the same id, and a signature that also covers that id. None is stored, so any
process that has the secret can check one.

To revoke a token is to commit a secret note whose id is derived from it. A store finds a command by its id
at once and for ever, undone or not; and the note reaches other processes and backups as any commit does.
"""

import asyncio
import hmac
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from itertools import count
from pathlib import Path
from secrets import token_urlsafe
from typing import Any, Literal

from filelock import lock_descriptor
from msgspec import Struct, json

from ...core import BadInput, Command, Encounter, FootfallError, Note, Store, Viewpoint
from ...core.toolkit import not_held, read_as
from ...events import Commit, Name
from ...events.records import command_key
from ..aio import AsyncEncounter, AsyncSeat
from ..aio.workers import resolve
from .answers import Rejected

SECRET_LENGTH = 32
MARK = "revoked@"
ANY_GAME = "any"
"""The stamp of a token that was made before its game."""


class Access(Struct, frozen=True):
    role: Literal["host", "seat", "spectator"]
    seat: str | None = None
    name: str | None = None
    """A host's, which the log records as the `sender` of its commands."""

    def seat_in(self, game: AsyncEncounter) -> AsyncSeat[Any]:
        if self.role == "host":
            return game
        return game.spectator() if self.seat is None else game.seat(self.seat)


HOST, SPECTATOR = Access("host"), Access("spectator")

Who = Access | str
"""`HOST`, `SPECTATOR`, a seat's name, or `host_named(…)`."""


def host_named(name: str) -> Access:
    """One of several people who share the host's rights."""
    return Access("host", name=read_as(name, Name))


def access_of(who: Who) -> Access:
    if isinstance(who, str) and who:
        return Access("seat", who)
    if isinstance(who, Access) and bool(who.seat) == (who.role == "seat"):
        return who
    raise TypeError(f"Expected HOST, SPECTATOR or a seat's name, and got {who!r}.")


class Claim(Access, frozen=True):
    """What a token says."""

    issue: int = 0
    stamp: str = ""

    def text(self, stamp: str = "") -> str:
        whose = (self.seat or self.name or "").encode().hex()
        return f"{self.role}.{whose}.{self.issue or ''}".rstrip(".") + (stamp and f"-{stamp}")

    @property
    def revocation(self) -> str:
        """The id of the note that revokes it."""
        return MARK + sha256(self.text().encode()).hexdigest()[:32]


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
        if not self._secret:
            return None
        if encounter is None:
            return _signed(self._secret, None, claim.text())
        store = self._store
        stamp = _stamp(self._secret, store.origin(encounter)) if store.head(encounter) >= 0 else ANY_GAME
        return _signed(self._secret, encounter, claim.text(stamp))

    def read(self, encounter: str | None, token: str) -> Claim | None:
        """What a token says, if we signed it. It may have been revoked."""
        text, secret = token.rpartition(".")[0], self._secret
        if secret and token.isascii() and hmac.compare_digest(token, _signed(secret, encounter, text)):
            text, _, stamp = text.partition("-")
            role, whose, issue = f"{text}..".split(".")[:3]
            called = bytes.fromhex(whose).decode() or None
            seat, name = (called, None) if role == "seat" else (None, called)
            return Claim(role, seat, name, int(issue or 0), stamp)  # type: ignore[arg-type]
        return None

    def opens(self, access: Access, origin: str) -> bool:
        """Not if the token was made for another game with the same id."""
        return not isinstance(access, Claim) or access.stamp in (ANY_GAME, _stamp(self._secret, origin))

    def check(self, encounter: str | None, access: Access) -> None:
        """Turn away a caller whose token has been revoked. It blocks."""
        if isinstance(access, Claim) and self._is_revoked(encounter, access):
            raise _revoked()

    def revoke(self, game: Encounter, who: Who, sender: str | None = None) -> None:
        """It blocks."""
        if not self._secret:
            raise BadInput("This server has no `secret`, and so no tokens to revoke.")
        claim = self._valid(game.id, access_of(who))
        whose = f"{claim.role} {called}" if (called := claim.seat or claim.name) else f"the {claim.role}"
        text = f"The link of {whose} is revoked."
        game.submit(Note(text, "revoked", secret=True, id=claim.revocation, sender=sender))

    @contextmanager
    def lease(self, encounter: str, access: Access) -> Iterator["Lease"]:
        """For a stream, which must end when its token is revoked or its game goes."""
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
                    lease.end(_revoked())

    def end_leases(self, encounter: str) -> None:
        for lease, (its, _) in self._leases.copy().items():
            if its == encounter:
                lease.end(not_held(encounter))

    def _valid(self, encounter: str | None, access: Access) -> Claim:
        claims = (Claim(access.role, access.seat, access.name, issue) for issue in count())
        return next(claim for claim in claims if not self._is_revoked(encounter, claim))

    def _is_revoked(self, encounter: str | None, claim: Claim) -> bool:
        return bool(encounter and self._store.find(encounter, command_key(None, claim.revocation)))


class Lease:
    """A stream's right to go on. `check` fails from the moment that it ends, before its loop knows."""

    def __init__(self) -> None:
        self._why: FootfallError | None = None
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def end(self, why: FootfallError) -> None:
        self._why = why
        resolve(self.ended, None)

    def check(self) -> None:
        if self._why:
            raise self._why


@lru_cache(4096)
def _stamp(secret: bytes, origin: str) -> str:
    return origin and hmac.digest(secret, f"stamp:{origin}".encode(), "sha256")[:6].hex()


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
