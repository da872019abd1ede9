"""Tells which program a map file comes from, and hands it to that format's reader."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...core import BadInput
from ...core.toolkit import keyword, no_such
from ...events import Tile
from ..extras import missing
from ..files import json_outline, naming, read_json, read_text
from .canvas import Canvas
from .options import ImportOptions
from .pictures import UVTT_SUFFIXES

_TILED_SUFFIXES = ".tmx", ".tmj", ".xml", ".json"
_EXPORT = "Export it as Universal VTT, and open that file."
_CONVERT = "Convert it to Universal VTT, or trace its picture in Tiled."
_FOUNDRY = "Open the Universal VTT file that it was imported from, or export one with a Foundry module."
_LDTK = "Turn on the Tiled export in the project's settings, and open a .tmx file that it saves."
_USE = "Open a map (.tmx or .tmj) that uses it."


class _Other(NamedTuple):
    """A kind of file that is no map to Footfall. It is known by its suffix, or by a set of its JSON keys."""

    name: str
    advice: str
    suffixes: str = ""
    keys: tuple[str, ...] = ()


_OTHERS = (
    _Other("a Foundry VTT scene", _FOUNDRY, keys=("walls grid", "walls tokens", "walls lights")),
    _Other("an LDtk project", _LDTK, ".ldtk", ("levels defs", "levels jsonversion", "__header__")),
    _Other("an LDtk level", _LDTK, ".ldtkl", ("layerinstances",)),
    _Other("a dungeon from Watabou's One Page Dungeon", _CONVERT, keys=("rects doors",)),
    _Other("a house from Watabou's Dwellings", _CONVERT, keys=("floors exit",)),
    _Other("GeoJSON, such as Watabou's cities and villages", _CONVERT, ".geojson", ("type features",)),
    _Other("a Dungeondraft project", _EXPORT, ".dungeondraft_map"),
    _Other("a Dungeon Alchemist project", _EXPORT, ".dam"),
    _Other("a MapTool map", _CONVERT, ".rpmap .cmpgn"),
    _Other("an Ogmo Editor level", _CONVERT, ".ogmo", ("ogmoversion",)),
    _Other("an RPG Maker map", _CONVERT, keys=("tilesetid data",)),
    _Other("a Tiled tileset", _USE, ".tsx .tsj", ("tilecount tilewidth",)),
    _Other("a Tiled template", _USE, ".tx .tj", ("type object",)),
    _Other("a Tiled project or world", "Open one of its maps.", ".tiled-project .world"),
    _Other("a picture", "Type its map in a scenario, and show it with --picture.", ".png .jpg .jpeg .webp"),
)


def read_file(path: Path, legend: Mapping[str, Tile], options: ImportOptions) -> Canvas:
    """Each reader is imported only when it is needed, to keep start-up quick."""
    suffix = path.suffix.casefold()
    with naming(path):
        keys = _keys(path) if suffix == ".json" else set()
        if suffix in UVTT_SUFFIXES or "resolution" in keys:
            from .uvtt import read_uvtt

            return read_uvtt(path, legend, options)
        if suffix == ".map":
            from .movingai import read_movingai

            return read_movingai(path, legend)
        for other in _OTHERS:
            if suffix in other.suffixes.split() or any(keys.issuperset(some.split()) for some in other.keys):
                raise BadInput(f"This is {other.name}, which Footfall does not read as a map. {other.advice}")
        if suffix not in _TILED_SUFFIXES:
            raise BadInput(no_such("kind of map file", suffix, (*UVTT_SUFFIXES, *_TILED_SUFFIXES, ".map")))
        try:
            from .tiled import read_tiled
        except ImportError:
            raise BadInput(missing("tiled", "A Tiled map")) from None
        return read_tiled(path, legend, options.tiled)


def is_map_file(path: Path) -> bool:
    """Whether it is a map alone, and not a scenario."""
    if path.suffix.casefold() != ".json":
        return path.suffix.casefold() != ".toml"
    with naming(path):
        return "map" not in _keys(path)


def _keys(path: Path) -> set[str]:
    """Those of a JSON file. If it seems to have none, reading it in full says where it is damaged."""
    return set(map(keyword, json_outline(read_text(path)) or read_json(path)))
