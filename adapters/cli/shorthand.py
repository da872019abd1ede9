"""Questions as people type them in a shell: `route ilsa 7,3 safe`."""

import re
from collections.abc import Collection, Sequence
from typing import Any, get_args

from msgspec import inspect

from ...core import BadInput
from ...core.toolkit import AnyCommand, AnyQuestion, Question, keyword, no_such, protocol, read_as
from .games import creature_named

_SQUARE = re.compile(r"[(\[]?(-?\d{1,9}(?:, ?-?\d{1,9}){1,2})[)\]]?")
_NAMES = "who", "target", "source"
_LISTS = "party", "order"


def question_from(words: Sequence[str], creatures: Collection[str]) -> AnyQuestion:
    if not words[0].lstrip().startswith("{"):
        return read_as(_fields(words, AnyQuestion, "question", creatures), AnyQuestion)  # type: ignore[arg-type]
    request = protocol.parse(" ".join(words))
    if not isinstance(request, Question):
        raise BadInput("That is a command. To see what it would do, ask for its `preview`.")
    return request


def _fields(words: Sequence[str], union: Any, kind: str, creatures: Collection[str]) -> dict[str, Any]:
    forms = {form.__struct_config__.tag: form for form in get_args(union)}
    if (form := forms.get(keyword(words[0]))) is None:
        raise BadInput(no_such(kind, words[0], forms))
    shape: Any = inspect.type_info(form)
    types, data = {field.name: field.type for field in shape.fields}, {shape.tag_field: shape.tag}
    if "command" in types and words[1:]:
        return data | {"command": _fields(words[1:], AnyCommand, "command", creatures)}
    for word in words[1:]:
        name, named, value = word.partition("=")
        if named:
            name = keyword(name)
        elif isinstance(types.get(keyword(word)), inspect.BoolType):
            name, value = keyword(word), "true"
        else:
            name, value = (
                next((name for name in types if name not in (*data, *Question.__struct_fields__)), ""),
                word,
            )
        if not name:
            raise BadInput(f"'{word}' is one word too many for '{shape.tag}'.")
        data[name] = _value(name, value, creatures)
    return data


def _value(name: str, word: str, creatures: Collection[str]) -> object:
    if name == "path":
        return [_value("", step, creatures) for step in re.split(r"[/;]|(?<!,) ", word) if step]
    if name in _LISTS:
        return [
            creature_named(who.strip(), creatures)
            for who in ([word] if word in creatures else word.split(","))
        ]
    if square := _SQUARE.fullmatch(word):
        return [int(number) for number in square[1].split(",")]
    return creature_named(word, creatures) if name in _NAMES else word
