"""The picture that a map is drawn over."""

from base64 import b64decode
from os import PathLike
from pathlib import Path

from ...core import BadInput
from ..files import naming, read_bytes

UVTT_SUFFIXES = ".dd2vtt", ".uvtt", ".df2vtt"
# Only formats that cannot hold a script, known by their content and never by the file's name.
_SIGNATURES = {
    "image/png": (0, b"\x89PNG\r\n\x1a\n"),
    "image/jpeg": (0, b"\xff\xd8\xff"),
    "image/gif": (0, b"GIF8"),
    "image/webp": (8, b"WEBP"),
    "image/avif": (4, b"ftypavif"),
}


def read_picture(path: str | PathLike[str]) -> tuple[str, bytes] | None:
    """The media type and bytes of an image file, or of the picture in a Universal VTT file if it has one.

    If that picture ends partway through a square, the type says where: `image/png;squares=10.4x8`.
    """
    path = Path(path)
    with naming(path):
        data, extent = _embedded(path) if path.suffix.casefold() in UVTT_SUFFIXES else (read_bytes(path), "")
        if not data:
            return None
        for mime, (start, signature) in _SIGNATURES.items():
            if data.startswith(signature, start):
                return mime + extent, data
        raise BadInput("The picture should be PNG, JPEG, GIF, WebP or AVIF.")


def _embedded(path: Path) -> tuple[bytes, str]:
    from .uvtt import read_uvtt_picture

    image, (width, height) = read_uvtt_picture(path)
    extent = f";squares={width:g}x{height:g}" if width % 1 or height % 1 else ""
    try:
        return b64decode(image.rpartition(",")[2]), extent
    except ValueError:
        raise BadInput("image: This is not base64.") from None
