"""The small values that commands, events and scenarios are made of."""

from types import ModuleType
from typing import Annotated, Any, Literal, TypeVar, dataclass_transform

from msgspec import Meta, Struct, field

from . import limits

S = TypeVar("S", bound=Struct)

Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME)]
Text = Annotated[str, Meta(max_length=limits.TEXT)]
Amount = Annotated[int, Meta(ge=0, le=limits.AMOUNT)]
Distance = Annotated[int, Meta(ge=0, le=limits.DISTANCE)]
Coordinate = Annotated[int, Meta(ge=-limits.DISTANCE, le=limits.DISTANCE)]

Column = tuple[Coordinate, Coordinate]
Square = tuple[Coordinate, Coordinate, Coordinate]
"""Column, row from the top, and altitude of the feet."""
Place = Annotated[tuple[Coordinate, ...], Meta(min_length=2, max_length=3)]
"""A square as people give it: without an altitude it is on the floor."""
Plan = tuple[Place | Name, ...]
"""A path. The name of a mode between two squares is a switch."""

Number = int | float
_STORABLE = Meta(ge=-(2**53), le=2**53)
Scalar = bool | Annotated[int, _STORABLE] | Annotated[float, _STORABLE] | Text
Names = Annotated[tuple[Name, ...], Meta(max_length=limits.SEATS)]

Json = dict[Name, Any]
"""The host's own data, or a JSON merge patch on it."""
Audience = Literal["host", "owner", "side", "all"]
SeenBy = Audience | dict[Name, Audience] | None
"""Who sees the top-level keys of some data: one word for all of them, or a word for each."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Defaults are left out when stored, so they are part of the log's format."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Event(Struct, frozen=True, omit_defaults=True, tag_field="type", gc=False):
    """Something that happened. Its tag is its stored name, and never changes."""


class Term(Value):
    """One step of a sum, which is worked from left to right."""

    value: Number
    label: str = ""
    op: Literal["+", "-", "*", "/", "at_most", "at_least"] = "+"


Working = tuple[Term, ...]
"""How a rule arrived at an event's figure, before any rounding. It may be empty."""


def tagged(base: type[S], *modules: ModuleType) -> list[type[S]]:
    """The subclasses that some modules declare with a tag of their own, in order."""
    kinds = (kind for module in modules for kind in vars(module).values() if isinstance(kind, type))
    return [k for k in dict.fromkeys(kinds) if issubclass(k, base) and k.__struct_config__.tag != k.__name__]
