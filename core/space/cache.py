"""The one kind of cache for what is worked out from a board."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

CAPACITY = 32 << 20
"""Bytes, roughly, in any one cache."""


class Cache(dict[K, V]):
    """A dictionary that empties itself when it is full. Reading it is as quick as reading any other."""

    _size = 0

    def keep(self, key: K, value: V, size: int) -> V:
        """Add a value that takes about `size` bytes, and return it."""
        self.grow(size)
        self[key] = value
        return value

    def grow(self, size: int) -> None:
        """Count memory that a value has gained since it was added."""
        self._size += size
        if self._size > CAPACITY:
            self.clear()
            self._size = size
