"""Reads Tiled's XML and JSON files into layers, objects and tiles, with pytiled-parser.

Its `parse_map` insists on attributes that older exports lack, opens any file that a map names, prints, and
loses a template's overrides. So the files are opened here, and it parses one piece at a time.
"""

import json
import struct
import zlib
from array import array
from base64 import b64decode
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

import zstandard
from msgspec import DecodeError
from msgspec.json import decode
from pytiled_parser import tiled_object as shapes
from pytiled_parser.parsers.json import (
    layer as json_layer,
    tiled_object as json_object,
    tileset as json_tileset,
)
from pytiled_parser.parsers.tmx import layer as xml_layer, tiled_object as xml_object, tileset as xml_tileset

from ....core import BadInput
from ....core.toolkit import no_such
from ....events import limits
from ...files import beside, json_outline, naming, read_number, read_text
from ..canvas import check_size, check_work
from .meanings import Tag

_Raw = Any
"""An XML element or a JSON object. Both have `get`."""
_ID_BITS = (1 << 28) - 1
"""The four bits above these flip and turn a tile."""
_SIZE = "width", "height", "infinite"
_SHAPES = "ellipse", "point", "polygon", "polyline"
_OBJECT = {"id": 0, "name": "", "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "visible": 1}
_LAYER = {"id": 0, "name": "", "opacity": 1, "visible": 1, "offsetx": 0, "offsety": 0, "draworder": "index"}
_TILESET = dict.fromkeys(("tilecount", "tilewidth", "tileheight", "columns", "margin", "spacing"), 0)


class TileInfo(NamedTuple):
    """What a tileset says of one of its tiles."""

    tags: tuple[Tag, ...] = ()
    collisions: tuple[shapes.TiledObject, ...] = ()
    size: tuple[float, float] = (0, 0)
    alignment: str = ""


class MapObject(NamedTuple):
    """An object, with what its template and its tile add."""

    shape: shapes.TiledObject
    tag: Tag
    tile: TileInfo | None


@dataclass(frozen=True)
class Block:
    """A rectangle of tiles, still packed: a whole layer, or a chunk of an infinite one.

    pytiled-parser would unpack it without a bound, and a byte at a time.
    """

    x: int
    y: int
    width: int
    height: int
    data: str | list[int]
    encoding: str
    compression: str

    def rows(self) -> list["array[int]"]:
        """Tile numbers as stored, with their flags for flipping."""
        try:
            cells = self._cells()
        except (ValueError, TypeError, OverflowError, DecodeError, zlib.error, zstandard.ZstdError) as error:
            raise BadInput(f"Its tiles cannot be unpacked: {error}.") from None
        if len(cells) != self.width * self.height:
            raise self._wrong_size(len(cells) > self.width * self.height)
        return [cells[y * self.width : (y + 1) * self.width] for y in range(self.height)]

    def _cells(self) -> "array[int]":
        count = self.width * self.height
        if not isinstance(self.data, str):
            return array("I", self.data)
        if self.encoding != "base64":
            if self.data.count(",") > count:
                raise self._wrong_size(True)
            return array("I", decode(f"[{self.data.strip().rstrip(',')}]"))
        data = self._unpacked(b64decode(self.data), 4 * count + 1)
        if len(data) != 4 * count:
            raise self._wrong_size(len(data) > 4 * count)
        return array("I", struct.unpack(f"<{count}I", data))

    def _unpacked(self, data: bytes, most: int) -> bytes:
        match self.compression:
            case "":
                return data
            case "zlib" | "gzip":
                return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most)  # 32: either header.
            case "zstd":
                return zstandard.ZstdDecompressor().stream_reader(data).read(most)
        raise BadInput(no_such("compression", self.compression, ("zlib", "gzip", "zstd")))

    def _wrong_size(self, more: bool) -> BadInput:
        return BadInput(
            f"It unpacks to {'more' if more else 'fewer'} than {self.width} × {self.height} tiles."
        )


@dataclass
class Layer:
    tags: tuple[Tag, ...]
    """Its groups', from the outermost, and then its own."""
    offset: tuple[float, float]
    blocks: list[Block] = field(default_factory=list)
    objects: list[MapObject] = field(default_factory=list)


class Tilesets:
    def __init__(self, file: Path, references: list[_Raw]) -> None:
        self._sets: dict[int, tuple[Any, dict[int, TileInfo]]] = {}
        for raw in references:
            if (source := raw.get("source")) is None:
                self._sets[int(raw.get("firstgid"))] = _tileset(raw)
            elif not source.startswith(":/"):  # Those are built into the editor.
                with naming(f"tileset {source}"), _parsing():
                    self._sets[int(raw.get("firstgid"))] = _tileset(_load(beside(file, source)))
        self._firsts = sorted(self._sets)

    def kind(self, number: int) -> TileInfo:
        number &= _ID_BITS
        if not (n := bisect(self._firsts, number)):
            return TileInfo()
        first = self._firsts[n - 1]
        tileset, kinds = self._sets[first]
        kind = kinds.get(number - first, TileInfo())
        tags = _tag(tileset, ""), *kind.tags, Tag(id=f"{tileset.name}:{number - first}")
        return kind._replace(tags=tags, alignment=str(tileset.alignment or ""))


class TiledFile:
    def __init__(self, path: Path) -> None:
        self._path, self._template, self._squares = path, cache(self._read_template), 0
        with _parsing():
            root = _load(path)
            orientation = str(root.get("orientation", "")).casefold()
            if orientation in ("hexagonal", "staggered"):
                raise BadInput(f"This map is {orientation}. Footfall plays on a grid of squares in rows.")
            if not orientation:
                raise BadInput("This is not a Tiled map: it has no orientation.")
            self.isometric = orientation == "isometric"
            self.infinite = _is_infinite(root)
            self.size = _whole(root, "width"), _whole(root, "height")
            if not self.infinite:
                check_size(*self.size)
            width, height = _whole(root, "tilewidth"), _whole(root, "tileheight")
            if min(width, height) < 1:
                raise BadInput("Its tiles have no size.")
            self.pixels = (height if self.isometric else width), height
            self.tilesets = Tilesets(path, _children(root, "tilesets", "tileset"))
            self.layers = list(self._layers(root, Layer((), (0, 0))))

    def _layers(self, parent: _Raw, group: Layer) -> Iterator[Layer]:
        if len(group.tags) > limits.NESTING:
            raise BadInput(f"Its groups are nested more than {limits.NESTING} deep.")
        for raw in _children(parent, "layers", "layer", "objectgroup", "group"):
            with naming(f"layer '{raw.get('name', '')}'"), _parsing():
                if isinstance(raw, Element):
                    parsed: Any = xml_layer.parse(_bare(raw, _LAYER, "objectgroup"), "utf-8")
                else:
                    bare = _bare(raw, _LAYER) | {"type": "objectgroup", "objects": []}
                    parsed = json_layer.parse(bare, "utf-8")
                offset = group.offset[0] + parsed.offset[0], group.offset[1] + parsed.offset[1]
                if not all(abs(shift) <= limits.AMOUNT for shift in offset):
                    raise BadInput("Its offset is too large.")
                layer = Layer((*group.tags, _tag(parsed, parsed.name)), offset, list(self._blocks(raw)))
                objects = _children(raw, "objects", "object")
                layer.objects += (self._read_object(o) for o in objects if not _children(o, "text", "text"))
            yield layer
            yield from self._layers(raw, layer)

    def _blocks(self, layer: _Raw) -> Iterator[Block]:
        holder = layer.find("data") if isinstance(layer, Element) else layer
        if holder is None:
            return
        packing = [str(holder.get(key) or "").casefold() for key in ("encoding", "compression")]
        chunks = _children(holder, "chunks", "chunk")
        for part in chunks or [holder]:
            if not isinstance(part, Element):
                data = part.get("data")
            elif packing[0]:
                data = (part.text or "").strip()
            else:
                data = [int(tile.get("gid", 0)) for tile in part.findall("tile")]
            if data or not (data is None or self.infinite):
                box = [_whole(part if chunks else layer, key) for key in ("x", "y", "width", "height")]
                check_size(*box[2:])
                self._squares += box[2] * box[3]
                check_work(self._squares)
                yield Block(box[0], box[1], box[2], box[3], data, *packing)

    def _read_object(self, raw: _Raw) -> MapObject:
        tilesets, shape = self.tilesets, _object(raw)
        tag = _tag(shape, shape.name)
        if source := raw.get("template"):
            model, model_tilesets = self._template(source)
            base = _tag(model, model.name)
            tag = Tag(tag.name or base.name, tag.kind or base.kind, base.values | tag.values)
            if type(shape) is shapes.Rectangle:
                own, tilesets = shape, model_tilesets
                shape = copy(model)
                shape.id, shape.coordinates = own.id, own.coordinates
                shape.size = model.size if raw.get("width") is None else own.size
                shape.rotation = model.rotation if raw.get("rotation") is None else own.rotation
        return MapObject(shape, tag, tilesets.kind(shape.gid) if isinstance(shape, shapes.Tile) else None)

    def _read_template(self, source: str) -> tuple[shapes.TiledObject, Tilesets]:
        path = beside(self._path, source)
        with naming(f"template {source}"), _parsing():
            raw = _load(path)
            tilesets = Tilesets(path, _children(raw, "tileset", "tileset"))
            return _object(_children(raw, "object", "object")[0]), tilesets


@contextmanager
def _parsing() -> Iterator[None]:
    """pytiled-parser checks nothing, so a damaged file shows as whatever it trips over."""
    try:
        yield
    except UnicodeError:
        raise
    except (ParseError, json.JSONDecodeError) as error:
        raise BadInput(f"This is not a whole Tiled file: {error}.") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BadInput(f"This is not as Tiled writes it: {cause}.") from None


def _load(path: Path) -> _Raw:
    text = read_text(path).lstrip()
    if "<!ENTITY" in text:
        raise BadInput("It defines XML entities, which Tiled never does.")
    if text.startswith("<"):
        return fromstring(text)
    # A map that is too large is refused before its tiles become Python's numbers.
    header = {key: json.loads(bytes(raw)) for key, raw in json_outline(text).items() if key in _SIZE}
    if header.get("width") and not _is_infinite(header):
        check_size(_whole(header, "width"), _whole(header, "height"))
    return json.loads(text, parse_float=read_number)


def _is_infinite(root: _Raw) -> bool:
    return str(root.get("infinite")).casefold() in ("1", "true")


def _children(raw: _Raw, key: str, *tags: str) -> list[_Raw]:
    if isinstance(raw, Element):
        return [child for child in raw if child.tag in tags]
    found = raw.get(key) or []
    return [found] if isinstance(found, dict) else list(found)


def _whole(raw: _Raw, key: str) -> int:
    number = float(raw.get(key) or 0)
    if not number.is_integer() or abs(number) > limits.AMOUNT:
        raise BadInput(f"{key}: {number} is not a whole number within {limits.AMOUNT:,}.")
    return int(number)


def _bare(raw: _Raw, defaults: dict[str, Any], tag: str = "") -> _Raw:
    """Only what bears on movement, with what older versions leave out. Nested properties are flattened."""
    keys = (*defaults, "class", "type", "gid", "objectalignment")
    given = {key: value for key in keys if (value := raw.get(key)) is not None}
    if isinstance(raw, Element):
        bare = Element(tag or raw.tag, {key: str(value) for key, value in (defaults | given).items()})
        bare.append(properties := Element("properties"))
        for found in raw.iterfind("properties//property"):
            properties.append(Element("property", name=found.attrib["name"], value=found.get("value", "")))
        bare.extend(child for child in raw if child.tag in _SHAPES)
        return bare
    values = raw.get("properties") or {}
    values = dict(values) if isinstance(values, dict) else {each["name"]: each["value"] for each in values}
    for members in [value for value in values.values() if isinstance(value, dict)]:
        values |= members
    return defaults | given | {key: raw[key] for key in _SHAPES if key in raw} | {"properties": values}


def _object(raw: _Raw) -> shapes.TiledObject:
    parser: Any = xml_object if isinstance(raw, Element) else json_object
    shape: shapes.TiledObject = parser.parse(_bare(raw, _OBJECT), "utf-8")
    numbers = [*shape.coordinates, *shape.size, shape.rotation]
    numbers += [number for point in getattr(shape, "points", ()) for number in point]
    if not all(abs(number) <= limits.AMOUNT for number in numbers):
        raise BadInput(f"Object {shape.id} is too large, or too far away.")
    if isinstance(shape, shapes.Tile):
        shape.gid = int(shape.gid)
    return shape


def _tileset(raw: _Raw) -> tuple[Any, dict[int, TileInfo]]:
    bare = _bare(raw, _TILESET | {"name": ""})
    tiles = _children(raw, "tiles", "tile")
    if isinstance(raw, Element):
        bare.extend(_bare(tile, {"id": 0}) for tile in tiles)
        tileset: Any = xml_tileset.parse(bare, 1, "utf-8")
    else:
        if isinstance(raw.get("tiles", {}), dict):  # Before Tiled 1.2, both were tables by id.
            old, values = raw.get("tiles", {}), raw.get("tileproperties", {})
            tiles = [old.get(id, {}) | {"id": int(id), "properties": values.get(id)} for id in old | values]
        tileset = json_tileset.parse(bare | {"tiles": [_bare(tile, {"id": 0}) for tile in tiles]}, 1, "utf-8")
    kinds = {}
    for tile in tiles:
        groups = _children(tile, "objectgroup", "objectgroup")
        collisions = tuple(
            _object(each) for group in groups for each in _children(group, "objects", "object")
        )
        image: _Raw = next(iter(tile.findall("image")), {}) if isinstance(tile, Element) else {}
        size = (
            float(image.get("width") or tile.get("imagewidth") or tileset.tile_width),
            float(image.get("height") or tile.get("imageheight") or tileset.tile_height),
        )
        id = int(tile.get("id", 0))
        kinds[id] = TileInfo((_tag(tileset.tiles[id], ""),), collisions, size)
    return tileset, kinds


def _tag(parsed: Any, name: object) -> Tag:
    values = {str(key): value for key, value in (parsed.properties or {}).items()}
    return Tag(str(name), str(parsed.class_ or ""), values)
