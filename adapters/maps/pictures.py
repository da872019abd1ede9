"""The picture that a map is drawn over."""

from base64 import b64decode
from os import PathLike
from pathlib import Path

from ...core import BadInput
from ..files import naming, read_bytes, read_json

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
    """The media type and bytes of an image file, or of the picture in a Universal VTT file if it has one."""
    path = Path(path)
    with naming(path):
        data = _embedded(path) if path.suffix.casefold() in UVTT_SUFFIXES else read_bytes(path)
        if data is None:
            return None
        for mime, (start, signature) in _SIGNATURES.items():
            if data.startswith(signature, start):
                return mime, data
        raise BadInput("The picture should be PNG, JPEG, GIF, WebP or AVIF.")


def _embedded(path: Path) -> bytes | None:
    image = read_json(path).get("image") or ""
    try:
        return b64decode(str(image).rpartition(",")[2]) or None
    except ValueError:
        raise BadInput("image: This is not base64.") from None
