"""Turns data as people type it into typed values, or says where and why it cannot."""

import re
from functools import cache
from typing import Any, TypeVar

from msgspec import ValidationError, convert, inspect

from ..events import limits
from .errors import BadInput, no_such

T = TypeVar("T")

_shape_of = cache(inspect.type_info)


def keyword(word: str) -> str:
    """Keywords are snake case, however they were typed."""
    return word.strip().casefold().replace(" ", "_").replace("-", "_")


def read_as(data: object, kind: type[T], place: str = "") -> T:
    """Convert plain data. Keys and keywords may be in any case, and `6.0` stands for 6."""
    try:
        return convert(_tidy(data, _shape_of(kind), place, 0), kind, strict=False)  # type: ignore[arg-type]
    except ValidationError as error:
        cause, _, where = str(error).partition(" - at `")
        raise _mistake(place + where.rpartition("$")[2].rstrip("`"), _plainly(cause)) from None


def _plainly(cause: str) -> str:
    return re.sub(r"^Expected int\b.*, got float$", "Expected a whole number", cause.replace("`", "")) + "."


def _mistake(place: str, cause: str) -> BadInput:
    return BadInput(f"{place.lstrip('.')}: {cause}" if place else cause)


def _one_of(word: object, valid: list[str], kind: str, place: str) -> str:
    if word in valid:
        return str(word)
    if isinstance(word, str) and keyword(word) in valid:
        return keyword(word)
    raise _mistake(place, no_such(kind, word, valid))


def _tidy(data: Any, shape: inspect.Type, place: str, depth: int) -> Any:
    if depth > limits.NESTING:
        raise _mistake(place, f"This is nested more than {limits.NESTING} deep.")
    depth += 1
    match shape, data:
        case inspect.Metadata(), _:
            return _tidy(data, shape.type, place, depth)
        case inspect.LiteralType(), str():
            return _one_of(data, [str(value) for value in shape.values], "choice", place)
        case inspect.UnionType(), _:
            member = _member(data, shape, place)
            return data if member is None else _tidy(data, member, place, depth)
        case inspect.VarTupleType() | inspect.ListType(), list() | tuple():
            if len(data) > (shape.max_length or len(data)):
                return data  # It will be refused, however tidy.
            return [_tidy(item, shape.item_type, f"{place}[{n}]", depth) for n, item in enumerate(data)]
        case inspect.DictType(), dict():
            items = [(_tidy(key, shape.key_type, place, depth), value) for key, value in data.items()]
            tidied = [(key, _tidy(value, shape.value_type, f"{place}.{key}", depth)) for key, value in items]
            return _without_repeats(tidied, place)
        case inspect.StructType(), dict():
            fields = {field.encode_name: field.type for field in shape.fields}
            if shape.tag_field:
                fields[shape.tag_field] = inspect.LiteralType((str(shape.tag),))
            items = [(_one_of(key, list(fields), "key", place), value) for key, value in data.items()]
            tidied = [(key, _tidy(value, fields[key], f"{place}.{key}", depth)) for key, value in items]
            return _without_repeats(tidied, place)
    return data


def _without_repeats(items: list[tuple[str, Any]], place: str) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in items:
        if key in table:
            raise _mistake(place, f"'{key}' is given twice.")
        table[key] = value
    return table


def _member(data: Any, union: inspect.UnionType, place: str) -> inspect.Type | None:
    """The member of a union that the data is meant as, if there is any tidying to do for it."""
    suited: tuple[type, ...] = (inspect.VarTupleType, inspect.ListType)
    if isinstance(data, dict):
        suited = (inspect.StructType, inspect.DictType)
    elif isinstance(data, str):
        suited = (inspect.LiteralType,)
    members = [member for member in union.types if isinstance(member, suited)]
    tagged = {str(m.tag): m for m in members if isinstance(m, inspect.StructType) and m.tag_field}
    if not tagged:
        return members[0] if members else None
    field = next(iter(tagged.values())).tag_field
    tag = next((value for key, value in data.items() if keyword(str(key)) == field), None)
    if tag is None:
        raise _mistake(place, f"'{field}' is missing.")
    return tagged[_one_of(tag, list(tagged), f"'{field}' called", place)]
