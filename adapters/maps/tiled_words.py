"""What the names, classes and properties in a Tiled map mean. Tiled itself gives them no meaning."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ...core.errors import BadInput, no_such
from ...core.reading import keyword, read_as
from ...events.terrain import LEGEND, Tile
from ..files import naming
from .painting import given

Meaning = dict[str, Any]
"""Fields of a tile, and any of `FIXTURES`."""
Overrides = Mapping[str, str | dict[str, Any]]
FIXTURES = "door", "window", "trap", "start"

_MEANINGS: list[tuple[str, Meaning]] = [
    (
        "wall collision collide collider collidable solid obstacle blocked blocking blocker impassable",
        {"wall": True},
    ),
    ("difficult mud rubble swamp marsh bog rough undergrowth", {"difficult": True}),
    ("water deep_water river lake sea ocean pond", {"water": LEGEND["~"].water}),
    ("shallow_water shallow ford", {"water": 0.3}),
    ("ground floor land bridge", {"water": 0.0}),
    ("stair staircase stairway ramp", {"stairs": True}),
    ("slippery ice", {"slippery": True}),
    ("unstable", {"wall": True, "unstable": True}),
    ("eddies", {"water": LEGEND["~"].water, "eddies": True}),
    ("turbulence", {"turbulence": True}),
    ("door doorway gate", {"door": True}),
    ("window", {"window": True}),
    ("trap", {"trap": True}),
    ("start spawn spawnpoint player", {"start": True}),
    ("nothing decor decoration deco shadow no non", {}),
]
WORDS = {word: meaning for words, meaning in _MEANINGS for word in words.split()}
_HEIGHTS = "height", "elevation", "altitude"
_FIELDS = {
    **{name: name for name in Tile.__struct_fields__},
    **dict.fromkeys(_HEIGHTS, "floor"),
    "depth": "water",
}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


class Tag(NamedTuple):
    """What a group, layer, tileset, tile or object says of itself."""

    name: str = ""
    kind: str = ""
    values: dict[str, Any] = {}
    id: str = ""
    """A tile's `tileset:id`, which only a scenario can give a meaning."""


def words(label: str) -> list[str]:
    """`DeepWater 2` is deep, water, 2."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold())


class Convention:
    """The default meanings, under a scenario's own."""

    def __init__(self, overrides: Overrides) -> None:
        self._overrides = {keyword(label): _override(label, value) for label, value in overrides.items()}
        self._labels: dict[str, str] = {}
        self.readings: dict[str, str] = {}

    def meaning(self, tags: Sequence[Tag], thing: Tag | None = None) -> Meaning:
        """The innermost label that means something says what it is. Properties add to that, in order."""
        labels = [label for tag in tags for label in self._labels_of(tag)]
        if thing:
            labels += [(thing.name, _by_last_word(thing.name)), *self._labels_of(thing._replace(name=""))]
            # `Mud golem` is no mud, but `door north` is a door where nothing else says what it is.
            if (hint := _by_any_word(thing.name)) and not hint.keys().isdisjoint(FIXTURES):
                labels.insert(0, (thing.name, hint))
        labels = [(label, meaning) for label, meaning in labels if label]
        self._labels |= {keyword(label): label for label, _ in labels}
        own = [
            (label, self._overrides[keyword(label)])
            for label, _ in labels
            if keyword(label) in self._overrides
        ]
        known = own or [(label, meaning) for label, meaning in labels if meaning is not None]
        label, found = known[-1] if known else ("", {})
        meaning = self._noted(label, found)
        values = {name: value for tag in (*tags, thing or Tag()) for name, value in tag.values.items()}
        added: Meaning = {}
        for name, value in values.items():
            self._labels[keyword(name)] = name
            if not own or meaning:
                with naming(f"property '{name}'"):
                    added |= self._noted(name, self._of_property(keyword(name), value))
        return added | meaning if own else meaning | added

    def unmatched(self) -> str:
        names = [label for label in self._labels.values() if not re.fullmatch(r".*:\d+", label)]
        return (
            "Nothing in this map matched a wall, terrain, door, trap or start, so it is all open floor. "
            f"Its names are: {', '.join(names[:30]) or 'none'}. "
            "Say what they mean under [map.tiled] in the scenario."
        )

    def check_overrides(self) -> None:
        for label in self._overrides:
            if label not in self._labels:
                kind = "layer, class, property or tile in use called"
                raise BadInput(f"map.tiled: {no_such(kind, label, self._labels.values())}")

    def _noted(self, label: str, meaning: Meaning) -> Meaning:
        if meaning and (meaning != WORDS["floor"]):
            self.readings.setdefault(label, ", ".join(_told(*item) for item in meaning.items()))
        return meaning

    def _labels_of(self, tag: Tag) -> Iterator[tuple[str, Meaning | None]]:
        named = [value for key, value in tag.values.items() if keyword(key) in ("type", "class", "terrain")]
        for label in (tag.name, tag.kind, *map(str, named)):
            yield label, _by_any_word(label)
        yield tag.id, None

    def _of_property(self, name: str, value: object) -> Meaning:
        truth = _TRUTHS.get(str(value).strip().casefold())
        if name in self._overrides:
            return self._overrides[name] if truth or (truth is None and value not in ("", "0", 0)) else {}
        if value == "":
            return {}
        if name in _FIELDS and (truth is None or name == "strong"):
            if name in ("current", "wind"):
                value = _COMPASS.get(keyword(str(value))) or [part.strip() for part in str(value).split(",")]
            return given({_FIELDS[name]: value if truth is None else truth}, Tile)
        truth = {"1": True, "0": False}.get(str(value), truth)
        if truth is None:
            return {}
        if name in ("walkable", "passable"):
            return {"wall": not truth}
        meaning = _word("_".join(words(name)).removeprefix("is_")) or {}
        if truth:
            return {name: True} if name in ("unstable", "eddies") else meaning
        return {key: False for key, said in list(meaning.items())[-1:] if said}


def truth_of(values: Mapping[str, Any], name: str) -> bool:
    return any(keyword(key) == name and str(values[key]).casefold() in ("true", "yes", "1") for key in values)


def _word(word: str) -> Meaning | None:
    return WORDS.get(word, WORDS.get(word.removesuffix("s")))


@cache
def _by_any_word(label: str) -> Meaning | None:
    parts = words(label)
    if height := re.fullmatch(rf"(?:{'|'.join(_HEIGHTS)})[\s_:=]*(-?\d{{1,9}})", label.strip().casefold()):
        return given({"floor": int(height[1])}, Tile)
    found = [meaning for meaning in map(_word, parts) if meaning is not None]
    if {} in found:
        return {}
    if WORDS["shallow"] in found:
        return WORDS["shallow"]
    # `Ground floor walls` and `Walls, ground floor` are both walls.
    found = [meaning for meaning in found if meaning != WORDS["floor"]] or found
    return found[-1] if found else None


def _by_last_word(label: str) -> Meaning | None:
    last = [word for word in words(label) if not word.isdigit()][-1:]
    return _by_any_word(label) if last and _word(last[0]) is not None else None


def _override(label: str, value: str | dict[str, Any]) -> Meaning:
    place = f"map.tiled.{label}"
    if isinstance(value, dict):
        return given(value, Tile, place)
    meaning = _word(keyword(read_as(value, str, place)))
    if meaning is None:
        raise BadInput(f"{place}: {no_such('meaning', value, (words.split()[0] for words, _ in _MEANINGS))}")
    return meaning


def _told(key: str, value: object) -> str:
    return key if value is True else f"no {key}" if value is False else f"{key} {value}"
