"""A form for each command, derived from its type, so that the page needs to know of none.

A type says that a field is a name or a list of numbers. The field's own name says the rest: `who` is
a creature, and `direction` is no square. An extension that uses these names gets the same controls.
"""

from collections.abc import Iterable, Iterator
from typing import Any, get_args

from msgspec import NODEFAULT, UNSET, Struct, inspect
from msgspec.structs import replace

from ...core import Command, Creature, Custom, Extension, Map, Rulebook, Travel
from ...core.toolkit import AnyCommand, combined, rulebooks_by_name
from ...events import limits

_OUR_PACKAGE = "footfall."
_CREATURES = {"who", "target", "source", "party", "order", "around", "attach.to", "until.start", "until.end"}
_DIRECTIONS = {"direction", "current", "wind"}
_LENGTHS = {"distance", "range", "speeds", "plus", "area.radius", "area.length"}
_UP_FRONT = {
    *(
        "who",
        "party",
        "side",
        "controller",
        "hidden",
        "creature.speeds",
        "change.speeds",
        "walk",
        "text",
        "damage",
        "halt",
        "set.data",
    ),
    *("paint.to", "area.at", "area.to", "scale", "periods", "rounds", "order", "command", "open", "check.dc"),
}
"""Optional fields that a form shows from the start. The others are added with a click."""
_FEW = 3
"""A form with no more fields than this shows them all."""
_EDITS = {"change", "set"}
"""Commands that are a merge patch on a creature, or on the game."""
_ENVELOPE = set(Command.__struct_fields__) - {"rolls"}
_ROLLED = {"check", "roll", "travel", "resolve", "move", "batch"}
"""Of our own commands, only these ask for the host's own dice."""
_ENTERING = (
    "Different sides are enemies. A controller is the creature's player, who gets a link of their own."
)
_ABOUT = {
    "add": _ENTERING,
    "adjust": "Add to one of a creature's pools, or take from it.",
    "amend": "Replace this command. Those after it are decided again, with the dice that they rolled.",
    "attach": "Make a creature ride the one beside it, or be dragged by it.",
    "batch": "Several commands as one: all or none, and one undo.",
    "door": "Open, close or lock a door. Name a creature if it is that creature's doing.",
    "effect": "Lay it on a creature, or add an area. It lasts for so many rounds, or until it is ended.",
    "fight": "Start a new round, in this order.",
    "halt": "Close a creature's move where it stands.",
    "hide": "Hide a creature, a door, or the trap at a square.",
    "paint": "Change one square, or a rectangle. Only what is added here changes.",
    "place": "Set a token down. Nothing is triggered.",
    "push": "The source pushes the target away.",
    "pull": "The source pulls the target in.",
    "rest": "With nobody ticked, everyone rests.",
    "reveal": "Reveal a creature, a door, or the trap at a square.",
    "roll": "Dice are written as 1d20 or 2d6+1.",
    "scene": "Go on to another map. Those that are given a square there come along; the rest leave.",
    "set": "Your own notes and numbers, such as hit points: a creature's or, with nobody named, the game's.",
    "standing_order": "How the creature answers each offer of a reaction from now on.",
}
"""An extension's command is explained by its docstring."""


class Field(Struct, omit_defaults=True):
    kind: str
    """The control: a key of `CONTROLS` in the page."""
    name: str = ""
    required: bool = False
    up_front: bool = False
    edits: bool = False
    nullable: bool = False
    default: Any = None
    options: tuple[Any, ...] = ()
    fields: tuple["Field", ...] = ()
    """A group's members, the kinds that it may be, or what a list or a table holds."""
    least: float | None = None
    most: float | None = None
    whole: bool = False
    is_length: bool = False
    about: str = ""


def command_forms(
    book: type[Rulebook], extensions: tuple[type[Extension], ...], *, host: bool
) -> dict[str, Field]:
    """Each command that the host, or a seat, could send under a rulebook."""
    foreign = {kind for other in rulebooks_by_name().values() for kind in other.commands} - {*book.commands}
    every = *get_args(AnyCommand), *combined(extensions).commands.values()
    foreign.add(Custom)
    kinds = (kind for kind in every if kind not in foreign and (host or kind.open_to_seats))
    builder = _Builder(book, host)
    forms = (builder.group(inspect.type_info(book.journey if k is Travel else k)) for k in kinds)
    return {form.name: form for form in forms}


def creature_form(book: type[Rulebook]) -> Field:
    return replace(_Builder(book, host=True).group(inspect.type_info(Creature)), about=_ENTERING)


class _Builder(Struct):
    book: type[Rulebook]
    host: bool
    within: tuple[type, ...] = ()
    """The structs whose fields are being gone through. One may hold its own kind."""

    def group(self, shape: Any) -> Field:
        is_command = issubclass(shape.cls, Command)
        tag = "travel" if issubclass(shape.cls, self.book.journey) else str(shape.tag or "")
        is_foreign = is_command and not shape.cls.__module__.startswith(_OUR_PACKAGE)
        unasked = (_ENVELOPE if is_foreign or tag in _ROLLED else {*_ENVELOPE, "rolls"}) if is_command else ()
        members = replace(self, within=(*self.within, shape.cls))._members(
            [f for f in shape.fields if f.name not in unasked], tag or shape.cls.__name__.lower()
        )
        ordered = sorted(members, key=lambda member: not (member.required or member.name == "who"))
        about = (shape.cls.__doc__ or "").partition("\n\n")[0] if is_foreign else _ABOUT.get(tag, "")
        return Field("group", tag, fields=tuple(ordered), edits=tag in _EDITS, about=about)

    def _members(self, fields: list[inspect.Field], owner: str) -> Iterator[Field]:
        own = [field for field in fields if field.name not in Command.__struct_fields__]
        for field in fields:
            marks = getattr(field.type, "extra_json_schema", None) or {}
            if self.host or not marks.get("x-host-only"):
                names = {name := field.encode_name, f"{owner}.{name}"}
                shape = inspect.type_info(self.book.stats) if name == "stats" else field.type
                yield replace(
                    self._field(shape, names),
                    name=name,
                    required=field.required,
                    up_front=bool(names & _UP_FRONT) or (field in own and len(own) <= _FEW),
                    default=None if field.default in (NODEFAULT, UNSET) else field.default,
                )

    def _field(self, shape: inspect.Type, names: set[str]) -> Field:
        match shape:
            case inspect.Metadata():
                return self._field(shape.type, names)
            case inspect.BoolType():
                return Field("flag")
            case inspect.IntType() | inspect.FloatType():
                whole, is_length = isinstance(shape, inspect.IntType), bool(names & _LENGTHS)
                return Field("number", least=shape.ge, most=shape.le, whole=whole, is_length=is_length)
            case inspect.StrType():
                kind = "creature" if names & _CREATURES else "door" if "door" in names else "text"
                return Field(kind, most=shape.max_length)
            case inspect.LiteralType():
                return Field("choice", options=shape.values)
            case inspect.EnumType():
                return Field("choice", options=tuple(member.value for member in shape.cls))
            case inspect.TupleType() | inspect.VarTupleType() if axes := _axes(shape):
                whole = all(isinstance(item, inspect.IntType) for item in _items(shape))
                return Field("direction" if names & _DIRECTIONS else "square", most=axes, whole=whole)
            case inspect.TupleType():
                return Field(
                    "list", fields=(self._either(shape.item_types, names),), least=len(shape.item_types)
                )
            case inspect.CollectionType():
                item = self._field(shape.item_type, names)
                kind = "list" if item.kind != "creature" else "order" if "order" in names else "creatures"
                return Field(kind, fields=(item,), least=shape.min_length)
            case inspect.DictType(key_type=inspect.LiteralType(values=keys)):
                value = self._field(shape.value_type, names)
                members = (replace(value, name=str(key), up_front=key in _UP_FRONT) for key in keys)
                return Field("group", fields=tuple(members))
            case inspect.DictType():
                kind = "places" if "scene.creatures" in names else "table"
                return Field(kind, fields=(self._field(shape.value_type, set()),))
            case inspect.StructType() if issubclass(shape.cls, Command):
                return Field("command")
            case inspect.StructType() if shape.cls not in self.within:
                return Field("map") if issubclass(shape.cls, Map) else self.group(shape)
            case inspect.UnionType():
                return replace(self._either(shape.types, names), nullable=shape.includes_none)
        return Field("any")

    def _either(self, shapes: Iterable[inspect.Type], names: set[str]) -> Field:
        fields = (self._field(shape, names) for shape in shapes if not isinstance(shape, inspect.NoneType))
        kinds = {(field.kind, field.name): field for field in fields}  # A float comes after an int.
        first, *others = kinds.values()
        return Field("either", fields=(first, *others)) if others else first


def _items(shape: inspect.TupleType | inspect.VarTupleType) -> tuple[inspect.Type, ...]:
    return shape.item_types if isinstance(shape, inspect.TupleType) else (shape.item_type,)


def _axes(shape: inspect.TupleType | inspect.VarTupleType) -> int | None:
    """How many coordinates it may have, if it is a place on the map."""
    length = len(shape.item_types) if isinstance(shape, inspect.TupleType) else shape.max_length
    placed = all(getattr(item, "ge", None) == -limits.DISTANCE for item in _items(shape))
    return length if placed and length in (2, 3) else None
