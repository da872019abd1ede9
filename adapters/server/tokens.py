"""Tokens are signed and never stored, so any process that has the secret can check them."""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from os import PathLike, fsync
from pathlib import Path
from secrets import token_urlsafe
from tempfile import NamedTemporaryFile

from filelock import FileLock
from msgspec import json

from ...core.errors import BadInput
from .access import Access

SECRET_LENGTH = 32


def secret_in(path: str | PathLike[str]) -> bytes:
    """The secret that a file holds. If there is no file, it is made, for its owner's eyes only."""
    path = Path(path)
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{path}.lock"):  # Processes that start together must agree.
                if not path.exists():
                    _make(path)
        return path.read_bytes().strip()
    except OSError as error:
        raise BadInput(f"{path}: The secret cannot be kept here: {error.strerror}.") from None


def _make(path: Path) -> None:
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(token_urlsafe().encode())
        draft.flush()
        fsync(draft.fileno())
    Path(draft.name).replace(path)


def _text(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


class Tokens:
    """A token is `role.seat.signature`. The signature also covers the encounter's id."""

    def __init__(self, secret: str | bytes) -> None:
        if len(secret) < SECRET_LENGTH:
            raise BadInput(f"A secret is at least {SECRET_LENGTH} random characters.")
        self._secret = secret.encode() if isinstance(secret, str) else secret

    def issue(self, encounter: str | None, access: Access) -> str:
        claim = f"{access.role}.{_text((access.seat or '').encode())}"
        return f"{claim}.{self._signature(encounter, claim)}"

    def check(self, encounter: str | None, token: str) -> Access | None:
        claim, _, signature = token.rpartition(".")
        if not (token.isascii() and hmac.compare_digest(signature, self._signature(encounter, claim))):
            return None
        role, _, seat = claim.partition(".")
        return Access(role, urlsafe_b64decode(seat + "==").decode() or None)  # type: ignore[arg-type]

    def _signature(self, encounter: str | None, claim: str) -> str:
        return _text(hmac.digest(self._secret, json.encode(("footfall", encounter, claim)), "sha256")[:24])
