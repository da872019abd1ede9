"""Questions as people type them in a shell: `route ilsa 7,3 safe`."""

import re
from collections.abc import Collection, Sequence
from typing import Any, get_args

from msgspec import inspect

from ...core import BadInput
from ...core.toolkit import (
    AnyCommand,
    AnyQuestion,
    ExtensionClasses,
    Question,
    as_stored,
    combined,
    keyword,
    no_such,
    protocol,
    read_as,
)
from .games import creature_named

_SQUARE = re.compile(r"[(\[]?(-?\d{1,9}(?:, ?-?\d{1,9}){1,2})[)\]]?")
_NAMES = "who", "target", "source"
_LISTS = "party", "order"


def question_from(
    words: Sequence[str], creatures: Collection[str], extensions: ExtensionClasses
) -> AnyQuestion:
    if not words[0].lstrip().startswith("{"):
        own = combined(extensions).commands
        data = _fields(words, get_args(AnyQuestion), [*own.values(), *get_args(AnyCommand)], creatures)
        return read_as(as_stored(data, own), AnyQuestion)  # type: ignore[arg-type]
    request = protocol.parse(" ".join(words), extensions)
    if not isinstance(request, Question):
        raise BadInput("That is a command. To see what it would do, ask for its `preview`.")
    return request


def _fields(
    words: Sequence[str], kinds: Sequence[Any], commands: Sequence[Any], creatures: Collection[str]
) -> dict[str, Any]:
    forms = {form.__struct_config__.tag: form for form in kinds}
    if (form := forms.get(keyword(words[0]))) is None:
        raise BadInput(no_such("command" if kinds is commands else "question", words[0], forms))
    shape: Any = inspect.type_info(form)
    types, data = {field.name: field.type for field in shape.fields}, {shape.tag_field: shape.tag}
    if "command" in types and shape.tag_field == "ask" and words[1:]:
        return data | {"command": _fields(words[1:], commands, commands, creatures)}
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
    if name == "to" and word.isdecimal() and len(word) < 10:  # A version.
        return int(word)
    if square := _SQUARE.fullmatch(word):
        return [int(number) for number in square[1].split(",")]
    return creature_named(word, creatures) if name in _NAMES else word
