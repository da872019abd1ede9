"""What the names, classes and properties in a Tiled map mean. Tiled itself gives them no meaning."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ....core import BadInput
from ....core.toolkit import keyword, no_such, read_as
from ....events import Tile
from ..canvas import Canvas, describe, given_fields
from ..options import Overrides
from .vocabulary import (
    HEIGHTS,
    MEANINGS,
    MIXED,
    STATES,
    WORDS,
    Meaning,
    by_any_word,
    by_last_word,
    is_fixture,
    of_flag,
    of_word,
    words,
)

_FIELDS = {
    **{name: name for name in Tile.__struct_fields__ if name != "air"},
    **dict.fromkeys(HEIGHTS, "floor"),
    "depth": "water",
}
_COLLISION, _OVERHANG, _NO_TILE = "collision shape", "overhang", "no tile"
_PASSABLE = "walkable", "passable"
_CLASSES = "type", "class", "terrain"
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


class Tag(NamedTuple):
    """What a group, layer, tileset, tile or object says of itself."""

    name: str = ""
    kind: str = ""
    values: dict[str, Any] = {}
    id: str = ""
    """A tile's `tileset:id`, which only a scenario can give a meaning."""
    terrain: bool = False
    """It is a colour of a terrain set. A tile on a shore has two."""


class _Label(NamedTuple):
    text: str
    meaning: Meaning | None
    """By default."""
    terrain: bool = False

    def beats(self, weaker: "_Label") -> bool:
        """Ground yields to any other meaning. Terrain says which is shore, but changes nothing else."""
        if not weaker.meaning or weaker.meaning == WORDS["floor"]:
            return True
        if self.terrain and not weaker.terrain:
            return "water" in weaker.meaning
        return self.meaning != WORDS["floor"]


class Convention:
    """The default meanings, under a scenario's own."""

    def __init__(self, overrides: Overrides) -> None:
        self._overrides = {keyword(label): _override(label, value) for label, value in overrides.items()}
        self._labels: dict[str, str] = {}
        self._readings: dict[str, dict[str, None]] = {}
        self._mixed: dict[str, None] = {}
        self._unread: dict[str, object] = {}
        self._wet = False

    def notice(self, tags: Sequence[Tag], item: Tag | None = None) -> tuple[list[_Label], dict[str, Any]]:
        """A thing's labels and properties. They are noted as names that a scenario may give a meaning."""
        labels = _labels(tags, item)
        values = {name: value for tag in (*tags, item or Tag()) for name, value in tag.values.items()}
        self._labels |= {keyword(name): name for name in (*(label.text for label in labels), *values)}
        return labels, values

    def meaning(
        self, tags: Sequence[Tag], item: Tag | None = None, collides: bool = False
    ) -> tuple[Meaning, Meaning]:
        """What a thing is, and what its collision shapes are. A wall with shapes is where they are."""
        labels, values = self.notice(tags, item)
        label, meaning = self._named(labels)
        self._note(label, meaning)
        overridden = keyword(label) in self._overrides
        if overridden and not meaning:
            return {}, {}
        unnamed = not label or meaning == WORDS["floor"]
        insisted = WORDS["wall"] if overridden and meaning.get("wall") else {}
        meaning = meaning | self._of_properties(values, meaning) | insisted
        # Doors, traps and water have collision shapes too, and those make no wall.
        if not collides or is_fixture(meaning) or not meaning.get("wall", unnamed):
            return meaning, {}
        self._labels[keyword(_COLLISION)] = _COLLISION
        self._note(_COLLISION, solid := self._overrides.get(keyword(_COLLISION), WORDS["wall"]))
        if solid and meaning.get("wall"):
            solid = {key: meaning[key] for key in WORDS["unstable"] if key in meaning}
        return meaning, solid

    def counts_overhang(self) -> bool:
        """Whether a tile's meaning reaches the other squares under its picture."""
        self._labels[_OVERHANG] = _OVERHANG
        if counts := self._overrides.get(_OVERHANG) != {}:
            self._readings[_OVERHANG] = {"a large tile covers each square under it": None}
        return counts

    def of_no_tile(self) -> Meaning:
        """What a square is if no layer has a tile in it."""
        if keyword(_NO_TILE) not in self._overrides:
            return {}
        return self.meaning([Tag(_NO_TILE)])[0]

    def _named(self, labels: list[_Label]) -> tuple[str, Meaning]:
        """The strongest label that means something."""
        best, mixed = _Label("", {}), ""
        for label in labels:
            if keyword(label.text) in self._overrides:
                best, mixed = label._replace(meaning=self._overrides[keyword(label.text)]), ""
            elif label.meaning is None or self._overrides.get(keyword(best.text)) == {}:
                continue
            elif label.meaning is MIXED:
                mixed = label.text
            elif label.beats(best):
                best, mixed = label, ""
        if mixed:
            self._mixed[mixed] = None
        return best.text, best.meaning or {}

    def _of_properties(self, values: dict[str, Any], meaning: Meaning) -> Meaning:
        added: Meaning = {}
        # `depth` is also a common name for the order of drawing, so it comes last and needs water.
        for name in sorted(values, key=lambda name: keyword(name) == "depth"):
            if keyword(name) != "depth" or (meaning | added).get("water"):
                try:
                    changes = self._of_property(name, values[name])
                except BadInput:  # A game has its own uses for such names: `floor = "wood"`.
                    self._unread.setdefault(name, values[name])
                    continue
                self._note(name, changes)
                added |= changes
        return added

    def report(self, canvas: Canvas) -> None:
        """Say what was guessed, and what could not be."""
        for label in self._overrides:
            if label not in self._labels:
                kind = "layer, class, property or tile in use called"
                raise BadInput(f"map.tiled: {no_such(kind, label, self._labels.values())}")
        for label, readings in self._readings.items():
            canvas.readings[label] = "; ".join(list(readings)[:10])
            if keyword(label) not in self._overrides:
                canvas.overrides[label] = _line(label, "nothing")
        for label in self._mixed:
            meant = next(word for word in words(label) if of_word(word) not in (None, {}, WORDS["floor"]))
            canvas.warnings.append(
                f"'{label}' names more than one thing, so it was given no meaning. Choose one under [map], "
                f"as in {_line(label, meant)}, or give its tiles a class or a terrain in Tiled."
            )
        for name, value in self._unread.items():
            canvas.warnings.append(
                f"The property '{name}' was passed over where its value is of no use, as '{value!s:.40}' is. "
                f"Change it in Tiled, or give it a meaning under [map], as in {_line(name, 'nothing')}."
            )
        bare = not canvas.walls and set().union(*canvas.rows) == {canvas.key(Tile())}
        if bare and not self._mixed and all(map(is_fixture, self._overrides.values())):
            names = [label for label in self._labels.values() if not re.fullmatch(r".*:\d+", label)]
            canvas.warnings.append(
                "Nothing in this map matched a wall or other terrain, so it is all open floor. "
                f"Its names are: {', '.join(names[:30]) or 'none'}. "
                "Say what they mean under [map.tiled] in the scenario."
            )

    def _note(self, label: str, meaning: Meaning) -> None:
        """Ground is worth a mention only where there is water for it to cover."""
        self._wet |= bool(meaning.get("water"))
        dry = meaning == WORDS["floor"]
        if meaning and (self._wet or not dry):
            self._readings.setdefault(label, {})["dry ground" if dry else describe(meaning)] = None

    def _of_property(self, label: str, value: object) -> Meaning:
        name, truth = keyword(label), _TRUTHS.get(str(value).strip().casefold())
        if name in self._overrides:
            return self._overrides[name] if truth or (truth is None and value not in ("", "0", 0)) else {}
        if value == "":
            return {}
        if name in _FIELDS and (truth is None or name == "strong"):
            if name in ("current", "wind"):
                value = _COMPASS.get(keyword(str(value))) or [part.strip() for part in str(value).split(",")]
            return given_fields({_FIELDS[name]: value if truth is None else truth}, Tile)
        truth = {"1": True, "0": False}.get(str(value), truth)
        if truth is None:
            return {}
        if name in _PASSABLE:
            return {"wall": not truth}
        meaning = of_flag(label) or {}
        if truth:
            return {name: True} if name in ("unstable", "eddies") else meaning
        return {key: getattr(Tile(), key, False) for key, said in list(meaning.items())[-1:] if said}


def _labels(tags: Sequence[Tag], item: Tag | None) -> list[_Label]:
    """From the weakest to the strongest."""

    def classes(tag: Tag) -> list[str]:
        return [tag.kind, *(str(value) for key, value in tag.values.items() if keyword(key) in _CLASSES)]

    labels = []
    for tag in tags:
        labels += [_Label(text, by_any_word(text), tag.terrain) for text in (tag.name, *classes(tag)) if text]
        labels.append(_Label(tag.id, None))
    if item:
        # An object's name is often just a name. `Wall torch` is no wall, but `door north` is a door.
        hint, last = by_any_word(item.name), by_last_word(item.name)
        labels.insert(0, _Label(item.name, hint if is_fixture(hint) else last))
        labels.append(_Label(item.name, last if is_fixture(last) else None))
        labels += [_Label(text, by_any_word(text)) for text in classes(item)]
    return [label for label in labels if label.text]


def with_members(values: Mapping[str, Any], ours: bool = False) -> dict[str, Any]:
    """Properties, and under them those members of class properties that are plainly about movement.

    `physics = { solid = true }` and `water = { depth = 3 }` are. `light = { depth = 3 }` is not, nor is
    any `height`, which there is the size of a light or a box.
    """
    found: dict[str, Any] = {}
    for name, members in values.items():
        if isinstance(members, dict):
            ours_too = ours or bool(of_flag(name)) or keyword(name) == "terrain"
            for key, value in with_members(members, ours_too).items():
                is_flag = bool(of_flag(key)) or keyword(key) in _PASSABLE
                if str(value).casefold() in _TRUTHS if is_flag else ours_too and key != "height":
                    found[key] = value
    return found | {name: value for name, value in values.items() if not isinstance(value, dict)}


def _line(label: str, meaning: str) -> str:
    key = label if re.fullmatch(r"[\w-]+", label, re.ASCII) else json.dumps(label, ensure_ascii=False)
    return f'tiled.{key} = "{meaning}"'


def is_in_state(tags: Sequence[Tag], state: str) -> bool:
    """A property decides, such as `isLocked`. Without one, a door's or trap's name does: `Secret door`."""
    for tag in reversed(tags):
        for name, value in tag.values.items():
            if "_".join(words(name)).removeprefix("is_") in STATES[state]:
                return str(value).strip().casefold() in ("true", "yes", "1")
    names = tags[-1].name, *(label.text for label in _labels(tags, None) if is_fixture(label.meaning))
    return any(STATES[state].intersection(words(name)) for name in names)


def _override(label: str, value: str | dict[str, Any]) -> Meaning:
    place = f"map.tiled.{label}"
    if isinstance(value, dict):
        return given_fields(value, Tile, place)
    meaning = of_word(keyword(read_as(value, str, place)))
    if meaning is None:
        raise BadInput(f"{place}: {no_such('meaning', value, (words.split()[0] for words, _ in MEANINGS))}")
    return meaning
