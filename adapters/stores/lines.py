"""Where the records are in a log file, as a crash, an editor or git may have left it."""

from array import array
from bisect import bisect_left
from codecs import BOM_UTF8
from io import FileIO
from itertools import accumulate, islice

from msgspec import DecodeError, Raw, json

from ...events import limits

_BUFFER = 1 << 20
_FILLER = b" \t\r\n\0\xff"
"""Some file systems pad an interrupted write with zeros, and a failing drive reads as zeros or ones."""
_SHORTEST = 140
"""No record has fewer bytes."""


class Lines:
    """The whole lines of an open file. Blank lines at the end and a torn last line are left out."""

    def __init__(self, file: FileIO) -> None:
        self._file = file
        self._bounds = array("q", [0])
        """Line n runs from bound n to bound n + 1."""
        self.ends_open = False
        """Whether the last line has lost its newline."""

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @property
    def end(self) -> int:
        return self._bounds[-1]

    def start(self) -> bytes:
        """Enough of the file to tell what kind it is; nothing if it is blank."""
        start = self._bytes(0, _BUFFER)
        return start if start.strip() or self._file.read(1) else b""

    def scan(self, size: int) -> None:
        """Take in what has been added to the file, which is now of this size."""
        bounds = self._bounds
        # The last line is looked at again, since a writer takes back one that it failed to sync.
        del bounds[max(1, len(self)) if size >= self.end else 1 :]
        start = self.end or 1  # The first byte is left to `_bytes`.
        with open(self._file.fileno(), "rb", _BUFFER, closefd=False) as buffered:
            buffered.seek(start)
            bounds.extend(islice(accumulate(map(len, buffered), initial=start), 1, None))
        if size and not self:
            bounds.append(1)
        self.ends_open = False
        while self and not self._last().strip():
            bounds.pop()
        if not self or (last := self._last()).endswith(b"\n"):
            return
        written = last.rstrip(_FILLER)
        if _is_torn(written, len(last), len(self) - 1):
            bounds.pop()
            return
        self.ends_open = True
        # Filler after a whole record is left out, unless it is long enough to hide another.
        if written.endswith(b'"}') and len(last.rstrip()) - len(written) < _SHORTEST:
            bounds[-1] -= len(last) - len(written)

    def torn(self, size: int) -> bytes:
        """What follows the last whole line."""
        return self._bytes(self.end, size)

    def add(self, length: int) -> None:
        """Count a line that has just been written, after any newline that was missing."""
        self._bounds[-1] += self.ends_open
        self._bounds.append(self.end + length)
        self.ends_open = False

    def read(self, first: int, last: int) -> bytes:
        """Lines as they were written: without a byte order mark, each ending in one line feed."""
        first, stop = max(first, 0), min(last + 1, len(self))
        if first >= stop:
            return b""
        lines = self._bytes(self._bounds[first], self._bounds[stop]).replace(b"\r", b"")
        return lines + b"\n" if self.ends_open and stop == len(self) else lines

    def tail(self, length: int) -> bytes:
        """The end of the last line, as `read` would give it."""
        end = self._bytes(max(0, self.end - 2 * length), self.end).replace(b"\r", b"")
        return (end + b"\n" * self.ends_open)[-length:]

    def page(self, first: int, last: int) -> bytes:
        """As `read`, up to the line that fills a page."""
        start = self._bounds[min(first, len(self))]
        return self.read(first, min(last, bisect_left(self._bounds, start + limits.PAGE_BYTES) - 1))

    def _last(self) -> bytes:
        return self._bytes(self._bounds[-2], self.end)

    def _bytes(self, start: int, stop: int) -> bytes:
        try:
            self._file.seek(start)
            data = self._file.read(stop - start)
        except PermissionError:
            if start:
                raise
            # On Windows the writer's lock hides the first byte, which the second gives away.
            data = self._bytes(1, stop)
            data = (BOM_UTF8[:1] if data.startswith(BOM_UTF8[1:]) else b"{") + data
        return data if start else data.removeprefix(BOM_UTF8)


def _is_torn(written: bytes, length: int, version: int) -> bool:
    """Whether a last line of this length, which is filler after `written`, can be one append and no more."""
    opening = b'{"version":%d,' % version if version else b'{"format":'
    if not (opening.startswith(written) or written.startswith(opening)):
        return False
    if length >= max(len(written), _SHORTEST) + _SHORTEST:  # A whole commit could lie under the filler.
        return False
    try:
        json.decode(written, type=Raw)
    except (DecodeError, RecursionError) as error:
        return "truncated" in str(error) or b'"hash":"' not in written
    return False
