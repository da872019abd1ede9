"""The keys with which a scenario overrides what an importer would guess."""

from typing import Any, Literal

from ...core import BadInput
from ...events import Value

OpenPortals = Literal["windows", "doors"]
Objects = Literal["low", "walls", "nothing"]
CutOff = Literal["marked", "wall", "floor", "air"]
Overrides = dict[str, str | dict[str, Any]]


class ImportOptions(Value):
    open_portals: OpenPortals | None = None
    objects: Objects | None = None
    cut_off: CutOff | None = None
    tiled: Overrides = {}

    def check(self, kind: str, place: str = "map") -> None:
        """Refuse a key that would do nothing to this kind of map."""
        for key in self.__struct_fields__:
            needed = "Tiled" if key == "tiled" else "Universal VTT"
            if getattr(self, key) and kind != needed:
                raise BadInput(f"{place}.{key}: This applies only to a {needed} file.")
