"""Unpacks a layer's tiles, never past the size that it states."""

import struct
import zlib
from array import array
from base64 import b64decode
from dataclasses import dataclass

import zstandard
from msgspec import DecodeError
from msgspec.json import decode

from ....core import BadInput
from ....core.toolkit import no_such


@dataclass(frozen=True)
class Block:
    """A rectangle of tiles, still packed: a whole layer, or a chunk of an infinite one."""

    x: int
    y: int
    width: int
    height: int
    data: str | list[int]
    encoding: str
    compression: str

    def rows(self) -> list["array[int]"]:
        """Tile numbers as stored, with their flags for flipping."""
        try:
            cells = self._cells()
        except (ValueError, TypeError, OverflowError, DecodeError, zlib.error, zstandard.ZstdError) as error:
            raise BadInput(f"Its tiles cannot be unpacked: {error}.") from None
        if len(cells) != self.width * self.height:
            raise self._wrong_size(len(cells) > self.width * self.height)
        return [cells[y * self.width : (y + 1) * self.width] for y in range(self.height)]

    def _cells(self) -> "array[int]":
        count = self.width * self.height
        if not isinstance(self.data, str):
            return array("I", self.data)
        if self.encoding != "base64":
            if self.data.count(",") > count:
                raise self._wrong_size(True)
            return array("I", decode(f"[{self.data.strip().rstrip(',')}]"))
        data = self._unpacked(b64decode(self.data), 4 * count + 1)
        if len(data) != 4 * count:
            raise self._wrong_size(len(data) > 4 * count)
        return array("I", struct.unpack(f"<{count}I", data))

    def _unpacked(self, data: bytes, most: int) -> bytes:
        match self.compression:
            case "":
                return data
            case "zlib" | "gzip":
                return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most)  # 32: either header.
            case "zstd":
                return zstandard.ZstdDecompressor().stream_reader(data).read(most)
        raise BadInput(no_such("compression", self.compression, ("zlib", "gzip", "zstd")))

    def _wrong_size(self, more: bool) -> BadInput:
        return BadInput(
            f"It unpacks to {'more' if more else 'fewer'} than {self.width} × {self.height} tiles."
        )
