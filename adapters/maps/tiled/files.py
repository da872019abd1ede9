"""Reads a Tiled map, with the tilesets and templates that it names, into layers, objects and tiles."""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from xml.etree.ElementTree import ParseError, fromstring

from msgspec import ValidationError, convert
from msgspec.structs import replace

from ....core import BadInput
from ....events import Point, limits
from ...files import beside, json_outline, naming, read_number, read_text
from ..canvas import check_size, check_work
from . import schema
from .blocks import Block
from .meanings import Tag, with_members
from .placing import ID_BITS, Grid, Picture
from .tmx import as_json

T = TypeVar("T")
_NOT_VALUES = "object", "file", "color", "list"
"""Types of property that say nothing of the ground: a reference to object 1 is not `true`."""


class TileInfo(NamedTuple):
    """What a tileset says of one of its tiles."""

    tags: tuple[Tag, ...]
    picture: Picture


class MapObject(NamedTuple):
    """An object, with what its template and its tile add."""

    id: object
    shape: schema.Object
    tag: Tag
    tile: TileInfo | None


class Layer(NamedTuple):
    tags: tuple[Tag, ...]
    """Its groups', from the outermost, and then its own."""
    offset: Point
    blocks: Sequence[Block] = ()
    objects: Sequence[MapObject] = ()


class _Tileset:
    def __init__(self, raw: object) -> None:
        self.set = tileset = _checked(raw, schema.Tileset)
        tiles = tileset.tiles
        self.tiles = tiles if isinstance(tiles, dict) else {tile.id: tile for tile in tiles}
        for id, values in tileset.tileproperties.items():
            self.tiles[id] = replace(self.tiles.get(id, schema.Tile()), properties=values)
        self.tag = _tag(tileset, "")
        self.terrains: dict[int, list[Tag]] = defaultdict(list)
        for id, tile in self.tiles.items():
            self.terrains[id] += _at_centre(tile.terrain, dict(enumerate(tileset.terrains)))
        for each in tileset.wangsets:
            for wang in each.wangtiles:
                self.terrains[wang.tileid] += _colours(each, wang.wangid)

    def info(self, id: int, number: int) -> TileInfo:
        tile, tileset = self.tiles.get(id, schema.Tile()), self.set
        own = Tag("", tile.type or tile.kind, with_members(_values(tile)), f"{tileset.name}:{id}")
        tags = self.tag, *self.terrains.get(id, ()), own
        return TileInfo(tags, Picture(tileset, tile, number))


def _colours(terrains: schema.TerrainSet, around: list[int]) -> list[Tag]:
    """A marked edge runs to the tile's centre, so corners decide only where there is none."""
    edges = list(filter(None, around[::2]))
    colours = terrains.colors or (terrains.edgecolors if edges else terrains.cornercolors)
    found = _at_centre(edges or around[1::2], dict(enumerate(colours, 1)))
    # A set of one colour is often named for it, and the colour left unnamed.
    name = terrains.name if len(colours) == 1 else ""
    return found and [_tag(terrains, name)._replace(terrain=True), *found]


def _at_centre(around: list[int], terrains: dict[int, schema.Labelled]) -> list[Tag]:
    """The terrains that have at least half of a tile's edges or corners."""
    chosen = (n for n in sorted(set(around[:8])) if n in terrains and 2 * around.count(n) >= len(around))
    return [_tag(terrains[n], terrains[n].name)._replace(terrain=True) for n in chosen]


class Tilesets:
    def __init__(self, file: Path, references: list[dict[str, Any]]) -> None:
        self._sets = {0: _Tileset({})}
        for raw in references:
            with naming(f"tileset {raw.get('source') or raw.get('name', '')}"):
                reference = _checked(raw, schema.Reference)
                if reference.source is None or reference.source.startswith(":/"):  # Built into the editor.
                    self._sets[reference.firstgid] = _Tileset(raw)
                else:
                    self._sets[reference.firstgid] = _Tileset(_load(beside(file, reference.source)))
        self._firsts = sorted(self._sets)

    def info(self, number: int) -> TileInfo:
        first = self._firsts[bisect(self._firsts, number & ID_BITS) - 1]
        return self._sets[first].info((number & ID_BITS) - first, number)


class TiledFile:
    def __init__(self, path: Path) -> None:
        self._path, self._template, self._squares = path, cache(self._read_template), 0
        root = _checked(_load(path), schema.Map)
        _check_header(root)
        if not root.orientation:
            raise BadInput("This is not a Tiled map: it has no orientation.")
        if not (root.tilewidth and root.tileheight):
            raise BadInput("Its tiles have no size.")
        self.infinite, self.size = root.infinite, (root.width, root.height)
        self.grid = Grid(root.orientation.strip().casefold() == "isometric", root.tilewidth, root.tileheight)
        self.tilesets = Tilesets(path, root.tilesets)
        self.layers = list(self._layers(root.layers, Layer((), (0, 0))))

    def _layers(self, layers: list[dict[str, Any]], group: Layer) -> Iterator[Layer]:
        if len(group.tags) > limits.NESTING:
            raise BadInput(f"Its groups are nested more than {limits.NESTING} deep.")
        for raw in layers:
            with naming(f"layer '{raw.get('name', '')}'"):
                own = _checked(raw, schema.Layer)
                offset = group.offset[0] + own.offsetx, group.offset[1] + own.offsety
                chunks = [_checked(raw, schema.Chunk)] if "data" in raw else own.chunks
                blocks = list(self._blocks(own, chunks))
                objects = [item for item in map(self._object, own.objects) if item.shape.text is None]
            yield (layer := Layer((*group.tags, _tag(own, own.name)), offset, blocks, objects))
            yield from self._layers(own.layers, layer)

    def _blocks(self, layer: schema.Layer, chunks: list[schema.Chunk]) -> Iterator[Block]:
        packing = layer.encoding.casefold(), layer.compression.casefold()
        for chunk in chunks:
            if chunk.data is not None and (chunk.data or not self.infinite):
                check_size(chunk.width, chunk.height)
                self._squares += chunk.width * chunk.height
                check_work(self._squares)
                yield Block(chunk.x, chunk.y, chunk.width, chunk.height, chunk.data, *packing)

    def _object(self, raw: dict[str, Any]) -> MapObject:
        with naming(f"object {raw.get('id', 0)}"):
            source = raw.get("template")
            model, values, tilesets = self._template(str(source)) if source else ({}, {}, self.tilesets)
            shape = _checked(model | raw, schema.Object)
        tag = _tag(shape, shape.name, shape.type, values)
        tile = (self.tilesets if "gid" in raw else tilesets).info(shape.gid) if shape.gid else None
        return MapObject(raw.get("id", 0), shape, tag, tile)

    def _read_template(self, source: str) -> tuple[dict[str, Any], dict[str, Any], Tilesets]:
        path = beside(self._path, source)
        with naming(f"template {source}"):
            template = _checked(_load(path), schema.Template)
            tilesets = Tilesets(path, [template.tileset] if template.tileset else [])
            return template.object, _values(_checked(template.object, schema.Object)), tilesets


def _checked(raw: object, kind: type[T]) -> T:
    try:
        return convert(raw, kind, strict=False)
    except ValidationError as error:
        cause = str(error).replace("`", "").replace("$.", "")
        raise BadInput(f"This is not as Tiled writes it: {cause}.") from None


def _check_header(header: schema.Header) -> None:
    if (orientation := header.orientation.strip().casefold()) in ("hexagonal", "staggered"):
        raise BadInput(f"This map is {orientation}. Footfall plays on a grid of squares in rows.")
    if header.width and not header.infinite:
        check_size(header.width, header.height)


def _load(path: Path) -> object:
    text = read_text(path).lstrip()
    if "<!ENTITY" in text:
        raise BadInput("It defines XML entities, which Tiled never does.")
    try:
        if text.startswith("<"):
            return as_json(fromstring(text))
        # A map that is too large is refused before its tiles become Python's numbers.
        outline = json_outline(text)
        header = {
            key: json.loads(bytes(outline[key])) for key in outline.keys() & schema.Header.__struct_fields__
        }
        _check_header(_checked(header, schema.Header))
        return json.loads(text, parse_float=read_number, object_hook=_without_nulls)
    except (ParseError, ValueError) as error:
        raise BadInput(f"This is not a whole Tiled file: {error}.") from None


def _without_nulls(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def _values(thing: schema.Labelled) -> dict[str, Any]:
    if isinstance(thing.properties, dict):
        return thing.properties
    return {each.name: "" if each.type in _NOT_VALUES else each.value for each in thing.properties or ()}


def _tag(thing: schema.Labelled, name: str, kind: str = "", inherited: dict[str, Any] | None = None) -> Tag:
    return Tag(name, kind or thing.kind, with_members((inherited or {}) | _values(thing)))
