"""The pictures that `serve` and `view` draw a board over."""

from hashlib import sha256
from pathlib import Path

import click

from ...core import BadInput, Store
from ..maps import read_picture
from ..stores import shown
from ..viewer import Picture, Pictures


def given_picture(path: Path) -> Picture:
    if picture := read_picture(path):
        return picture
    raise BadInput(f"{path} holds no picture.")


def pictures_beside(log: str | None, store: Store) -> Pictures:
    if log is None:
        return Pictures(store)
    if "://" in log:  # A database has no folder of its own.
        return Pictures(
            store,
            Path(click.get_app_dir("footfall"), "pictures", sha256(shown(log).encode()).hexdigest()[:16]),
        )
    return Pictures(store, Path(f"{Path(log).resolve()}.pictures"))
