"""What the names, classes and properties in a Tiled map mean. Tiled itself gives them no meaning."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ....core import BadInput
from ....core.toolkit import keyword, no_such, read_as
from ....events import LEGEND, Tile
from ..canvas import describe, given_fields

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
    ("start spawn spawnpoint", {"start": True}),
    ("nothing decor decoration deco shadow no non", {}),
]
WORDS = {word: meaning for words, meaning in _MEANINGS for word in words.split()}
_HEIGHTS = "height", "elevation", "altitude"
_FIELDS = {
    **{name: name for name in Tile.__struct_fields__},
    **dict.fromkeys(_HEIGHTS, "floor"),
    "depth": "water",
}
_COLLISION = "collision shape"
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
    collides: bool = False


def words(label: str) -> list[str]:
    """`DeepWater 2` is deep, water, 2."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold())


class Convention:
    """The default meanings, under a scenario's own."""

    def __init__(self, overrides: Overrides) -> None:
        self._overrides = {keyword(label): _override(label, value) for label, value in overrides.items()}
        self._labels: dict[str, str] = {}
        self._readings: dict[str, dict[str, None]] = {}

    def meaning(self, tags: Sequence[Tag], item: Tag | None = None) -> Meaning:
        """The innermost label that means something says what it is, and properties add to that."""
        label = ""
        meaning: Meaning = {}
        for candidate, default in _labels(tags, item):
            self._labels[keyword(candidate)] = candidate
            silenced = self._overrides.get(keyword(label)) == {}
            if keyword(candidate) in self._overrides:
                label, meaning = candidate, self._overrides[keyword(candidate)]
            elif default is not None and not silenced and not (meaning and default == WORDS["floor"]):
                label, meaning = candidate, default
        values = {name: value for tag in (*tags, item or Tag()) for name, value in tag.values.items()}
        self._labels |= {keyword(name): name for name in values}
        self._note(label, meaning)
        overridden = keyword(label) in self._overrides
        if overridden and not meaning:
            return {}
        unnamed = not label or meaning == WORDS["floor"]
        insisted = WORDS["wall"] if overridden and meaning.get("wall") else {}
        meaning = meaning | self._of_properties(values, meaning) | insisted
        # Doors, traps and figures have collision shapes too, so a shape counts only where nothing else does.
        if any(tag.collides for tag in tags) and unnamed and meaning.keys().isdisjoint(("wall", *FIXTURES)):
            self._labels[keyword(_COLLISION)] = _COLLISION
            self._note(_COLLISION, solid := self._overrides.get(keyword(_COLLISION), WORDS["wall"]))
            meaning |= solid
        return meaning

    def _of_properties(self, values: dict[str, Any], meaning: Meaning) -> Meaning:
        added: Meaning = {}
        # `depth` is also a common name for the order of drawing, so it comes last and needs water.
        for name in sorted(values, key=lambda name: keyword(name) == "depth"):
            if keyword(name) != "depth" or (meaning | added).get("water"):
                try:
                    changes = self._of_property(name, values[name])
                except BadInput as mistake:
                    advice = f'To ignore it, put {name} = "nothing" under [map.tiled].'
                    raise BadInput(f"property '{name}': {mistake} {advice}") from None
                self._note(name, changes)
                added |= changes
        return added

    def readings(self) -> dict[str, str]:
        return {label: "; ".join(list(meanings)[:10]) for label, meanings in self._readings.items()}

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

    def _note(self, label: str, meaning: Meaning) -> None:
        if meaning and meaning != WORDS["floor"]:
            self._readings.setdefault(label, {})[describe(meaning)] = None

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
        if name in ("walkable", "passable"):
            return {"wall": not truth}
        meaning = _word("_".join(words(label)).removeprefix("is_")) or {}
        if truth:
            return {name: True} if name in ("unstable", "eddies") else meaning
        return {key: getattr(Tile(), key, False) for key, said in list(meaning.items())[-1:] if said}


def _labels(tags: Sequence[Tag], item: Tag | None) -> list[tuple[str, Meaning | None]]:
    """Every label and its default meaning, from the weakest to the strongest."""

    def classes(tag: Tag) -> list[str]:
        return [tag.kind, *(str(value) for key, value in tag.values.items() if keyword(key) in _CLASSES)]

    labels = []
    for tag in tags:
        labels += [*((label, _by_any_word(label)) for label in (tag.name, *classes(tag))), (tag.id, None)]
    if item:
        # An object's name is often just a name. `Wall torch` is no wall, but `door north` is a door.
        hint, last = _by_any_word(item.name), _by_last_word(item.name)
        labels.insert(0, (item.name, hint if _is_fixture(hint) else last))
        labels.append((item.name, last if _is_fixture(last) else None))
        labels += [(label, _by_any_word(label)) for label in classes(item)]
    return [(label, meaning) for label, meaning in labels if label]


def _is_fixture(meaning: Meaning | None) -> bool:
    return any(key in FIXTURES for key in meaning or ())


def truth_of(values: Mapping[str, Any], name: str) -> bool:
    return any(keyword(key) == name and str(values[key]).casefold() in ("true", "yes", "1") for key in values)


def _word(word: str) -> Meaning | None:
    return WORDS.get(word, WORDS.get(word.removesuffix("s")))


@lru_cache(maxsize=1024)
def _by_any_word(label: str) -> Meaning | None:
    parts = words(label)
    if height := re.fullmatch(rf"(?:{'|'.join(_HEIGHTS)})[\s_:=]*(-?\d{{1,9}})", label.strip().casefold()):
        return given_fields({"floor": int(height[1])}, Tile)
    if parts[:1] in (["player"], ["players"]) and all(map(str.isdigit, parts[1:])):  # Not `Above player`.
        return WORDS["start"]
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
        return given_fields(value, Tile, place)
    meaning = _word(keyword(read_as(value, str, place)))
    if meaning is None:
        raise BadInput(f"{place}: {no_such('meaning', value, (words.split()[0] for words, _ in _MEANINGS))}")
    return meaning
