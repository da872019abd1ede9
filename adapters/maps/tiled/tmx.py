"""Turns Tiled's XML into what its JSON would hold, so that one reader serves both."""

from typing import Any
from xml.etree.ElementTree import Element

_LISTS = {
    **dict.fromkeys(("layer", "objectgroup", "group"), "layers"),
    **{tag: f"{tag}s" for tag in ("tileset", "tile", "object", "wangtile")},
    **{f"wang{kind}color": f"{kind}colors" for kind in ("", "edge", "corner")},
}
_HOLDS_ONE_OF_EACH = "template", "tile"


def as_json(element: Element) -> dict[str, Any]:
    """Numbers stay text, which the reader converts."""
    table: dict[str, Any] = dict(element.attrib)
    for key in "terrain", "wangid":
        if key in table:
            table[key] = _numbers(table[key])
    for child in element:
        match child.tag:
            case "properties":
                table["properties"] = [{**each.attrib, "value": _value(each)} for each in child]
            case "image":
                table |= {f"image{key}": value for key, value in child.items()}
            case "data":
                table |= _data(child, bool(child.get("encoding")))
            case "ellipse" | "capsule" | "point":
                table[child.tag] = True
            case "polygon" | "polyline":
                pairs = (pair.partition(",") for pair in child.get("points", "").split())
                table[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
            case "wangsets":
                table["wangsets"] = list(map(as_json, child))
            case "terraintypes":
                table["terrains"] = list(map(as_json, child))
            case tag if tag in _LISTS and element.tag not in _HOLDS_ONE_OF_EACH:
                table.setdefault(_LISTS[tag], []).append(as_json(child))
            case "text" | "tileoffset" | "grid" | "objectgroup" | "object" | "tileset":
                table[child.tag] = as_json(child)
    return table


def _numbers(text: str) -> list[object]:
    if text.startswith("0x"):  # Before Tiled 1.5, a digit each, from the last.
        return [int(digit, 16) for digit in reversed(text[2:].zfill(8))]
    return [part.strip() or -1 for part in text.split(",")]


def _value(property: Element) -> object:
    if members := property.findall("properties/property"):
        return {member.get("name", ""): _value(member) for member in members}
    return property.get("value", (property.text or "").strip())


def _data(element: Element, encoded: bool) -> dict[str, Any]:
    if chunks := element.findall("chunk"):
        return {**element.attrib, "chunks": [_data(chunk, encoded) for chunk in chunks]}
    data = (element.text or "").strip() if encoded else [tile.get("gid", 0) for tile in element]
    return {**element.attrib, "data": data}
