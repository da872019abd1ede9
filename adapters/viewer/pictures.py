"""The pictures that maps are drawn over. A log holds none, so they are kept beside it."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec import MsgspecError, msgpack
from msgspec.structs import replace

from ...core import BadInput, Map, Store
from ...core.toolkit import encode
from ..files import beside, naming, read_bytes
from ..maps.pictures import UVTT_SUFFIXES, read_picture
from ..maps.table import MapTable

Picture = tuple[str, bytes]
"""A media type, and an image of that type which covers the whole map."""
ByStorey = Mapping[int, Picture]
"""By the altitude of its floor, which for the map's own is 0."""


def pictures_in(table: MapTable, scenario: Path) -> ByStorey:
    """Those in the Universal VTT files that a map is made from."""
    files = {0: table.file} | {storey.floor: storey.file for storey in table.storeys}
    paths = {floor: beside(scenario, file) for floor, file in files.items() if file}
    found = {floor: read_picture(p) for floor, p in paths.items() if p.suffix.casefold() in UVTT_SUFFIXES}
    return {floor: picture for floor, picture in found.items() if picture}


class Pictures:
    """Those of each map of each game. With a `folder`, they outlast the process."""

    def __init__(self, store: Store | None = None, folder: Path | None = None) -> None:
        self._store, self._folder, self._held = store, folder, dict[str, ByStorey]()

    def keep(self, id: str, map: Map, pictures: ByStorey) -> None:
        if not pictures or pictures == self.of(id, map):
            return
        self._held[name := self._name(id, map)] = pictures
        if self._folder:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                (part := self._folder / f"{name}.part").write_bytes(msgpack.encode(pictures))
                part.replace(self._folder / name)
            except OSError as error:
                raise BadInput(f"{self._folder}: A picture cannot be kept here: {error.strerror}.") from None

    def of(self, id: str, map: Map) -> ByStorey:
        name = self._name(id, map)
        if name not in self._held and self._folder and (path := self._folder / name).is_file():
            with naming(path):
                try:
                    self._held[name] = msgpack.decode(read_bytes(path), type=dict[int, Picture])
                except MsgspecError:
                    raise BadInput("This picture is damaged. Delete it, and give the map again.") from None
        return self._held.get(name, {})

    def delete(self, id: str) -> None:
        prefix = _digest(encode(id))
        self._held = {name: held for name, held in self._held.copy().items() if not name.startswith(prefix)}
        for path in self._folder.glob(f"{prefix}*") if self._folder else ():
            with suppress(OSError):  # One that stays is never shown.
                path.unlink()

    def _name(self, id: str, map: Map) -> str:
        """The next game with this id has another origin."""
        return _digest(encode(id)) + _digest(encode(self._store and self._store.origin(id)) + outline(map))


def outline(map: Map) -> bytes:
    """What tells one map from another. Doors are left out, since a game adds to what a file says of them."""
    storeys = tuple(replace(storey, doors=()) for storey in map.storeys)
    return encode(replace(map, doors=(), storeys=storeys, traps=()))


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
