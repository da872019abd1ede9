"""The running hash that seals each record.

A record is one line of JSON that ends with its hash. The hash covers the stored bytes that
lead up to it, starting at the hash of the last record whose version is a multiple of `SEGMENT`.
So a whole segment is checked with one digest, and a game can carry on from any segment's end.
"""

import hmac
from hashlib import sha256

SEGMENT = 128
_CLOSE = b'"}\n'
SEAL = 64 + len(_CLOSE)
"""How many bytes at the end of a record are its hash and what closes it."""


class Chain:
    """The running hash, just after a record."""

    __slots__ = ("_running", "seal")

    def __init__(self, seal: bytes = b"", records: bytes = b"") -> None:
        """Start at the `seal` that ends a segment, and take in the `records` that follow."""
        stored = seal + records
        self._running = sha256(stored[:-SEAL])
        self.seal = stored[-SEAL:]

    @property
    def hash(self) -> str:
        return self.seal[: -len(_CLOSE)].decode()

    def is_sound(self) -> bool:
        """Whether the last record taken in carries the hash that it should."""
        return self._running.hexdigest().encode() + _CLOSE == self.seal

    def add(self, version: int, unsealed: bytes) -> tuple[bytes, str]:
        """Seal a record that was encoded with an empty hash. Returns the line and its hash."""
        body, running = unsealed[:-2], self._running
        running.update(self.seal + body)
        self.seal = seal = (digest := running.hexdigest()).encode() + _CLOSE
        if not version % SEGMENT:
            self._running = sha256()
        return body + seal, digest

    def take(self, records: bytes) -> None:
        """Take in more stored records of the same segment."""
        self._running.update((self.seal + records)[:-SEAL])
        self.seal = records[-SEAL:]

    def copy(self) -> "Chain":
        twin = Chain(self.seal)
        twin._running = self._running.copy()
        return twin


def receipt(seed: str, hash: str) -> str:
    """It pins a log as its hash does. Without the seed, nobody can test a guess at a secret against it."""
    return hmac.digest(seed.encode(), f"receipt:{hash}".encode(), "sha256").hex()
