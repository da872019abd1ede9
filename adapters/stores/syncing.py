"""Making what has been written to a file outlast a power cut."""

import errno
import os
import sys
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_CANNOT = errno.EINVAL, errno.ENOTSUP, errno.ENOTTY, errno.EACCES
"""How a file system says that it has no such sync, as against one that failed."""


def sync(descriptor: int) -> None:
    if sys.platform != "win32" and hasattr(fcntl, "F_FULLFSYNC"):
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # On macOS, `fsync` leaves the drive's own cache full.
            return
        except OSError as error:
            if error.errno not in _CANNOT:
                raise
    getattr(os, "fdatasync", os.fsync)(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new file's name as safe as its contents. Windows and some network drives have no such call."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT:
            raise
