"""Tokens are signed and never stored, so any process that has the secret can check them."""

import hmac
import os
from pathlib import Path
from secrets import token_urlsafe

from filelock import lock_descriptor
from msgspec import json

from ...core import BadInput
from .access import Access

SECRET_LENGTH = 32


def secret_in(path: str | os.PathLike[str]) -> bytes:
    """The secret that a file holds. If there is no file, it is made, for its owner's eyes only."""
    path = Path(path)
    try:
        if not (path.exists() and path.stat().st_size):
            _make(path)
        return path.read_bytes().strip()
    except OSError as error:
        raise BadInput(f"{path}: The secret cannot be kept here: {error.strerror}.") from None


def _make(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    with path.open("ab", buffering=0) as file:
        lock_descriptor(file.fileno())  # Processes that start together must agree.
        if not path.stat().st_size:
            file.write(token_urlsafe().encode())
            os.fsync(file.fileno())


class Tokens:
    """A token is a role, any seat, and a signature that also covers the encounter's id."""

    def __init__(self, secret: str | bytes) -> None:
        if len(secret) < SECRET_LENGTH:
            raise BadInput(f"A secret is at least {SECRET_LENGTH} random characters.")
        self._secret = secret.encode() if isinstance(secret, str) else secret

    def issue(self, encounter: str | None, access: Access) -> str:
        claim = f"{access.role}.{access.seat.encode().hex()}" if access.seat else access.role
        return f"{claim}.{self._signature(encounter, claim)}"

    def check(self, encounter: str | None, token: str) -> Access | None:
        claim, _, signature = token.rpartition(".")
        if not (token.isascii() and hmac.compare_digest(signature, self._signature(encounter, claim))):
            return None
        role, _, seat = claim.partition(".")
        return Access(role, bytes.fromhex(seat).decode() or None)  # type: ignore[arg-type]

    def _signature(self, encounter: str | None, claim: str) -> str:
        return hmac.digest(self._secret, json.encode(("footfall", encounter, claim)), "sha256")[:16].hex()
