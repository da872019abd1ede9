"""Where the records are in a log file, as a crash, an editor or git may have left it."""

import json
from array import array
from codecs import BOM_UTF8
from io import FileIO
from itertools import accumulate, islice

_BUFFER = 1 << 20
_BLANK = b" \t\r\n\0"
"""Some file systems pad an interrupted write with zeros."""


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
        while self and not self._last().strip(_BLANK):
            bounds.pop()
        self.ends_open = False
        if self and not (last := self._last()).endswith(b"\n"):
            if _begins_whole(last):
                self.ends_open = True
                bounds[-1] -= len(last) - len(last.rstrip(_BLANK))
            else:
                bounds.pop()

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


def _begins_whole(line: bytes) -> bool:
    """A torn record stops short of its closing brace. One that has it was written in full."""
    try:
        json.JSONDecoder().raw_decode(line.decode(errors="replace").lstrip())
    except (ValueError, RecursionError):
        return False
    return True
