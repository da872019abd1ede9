"""What the words in a Tiled map's names mean by default."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ....events import LEGEND, Tile
from ..canvas import given_fields

Meaning = dict[str, Any]
"""Fields of a tile, and any of `FIXTURES`."""
FIXTURES = "door", "window", "trap", "start"
MEANINGS: list[tuple[str, Meaning]] = [
    (
        "wall collision collide collider collidable solid obstacle blocked blocking blocker impassable",
        {"wall": True},
    ),
    ("difficult mud rubble swamp marsh bog rough undergrowth", {"difficult": True}),
    ("water deep_water river lake sea ocean pond", {"water": LEGEND["~"].water}),
    ("shallow_water shallow ford", {"water": 0.3}),
    ("ground floor land bridge grass sand dirt road", {"water": 0.0}),
    ("stair staircase stairway ramp", {"stairs": True}),
    ("ladder", {"ladder": True}),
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
WORDS = {word: meaning for words, meaning in MEANINGS for word in words.split()}
STATES = {
    "open": {"open", "opened"},
    "locked": {"locked"},
    "hidden": {"hidden", "secret", "concealed"},
    "halt": {"halt"},
    "repeat": {"repeat"},
}
"""What a door or a trap may be, and the words for each."""
HEIGHTS = "height", "elevation", "altitude"
MIXED: Meaning = {"mixed": True}
"""What a name with two meanings is read as. It gives neither."""


def words(label: str) -> list[str]:
    """`DeepWater 2` is deep, water, 2."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold())


def of_flag(name: str) -> Meaning | None:
    return of_word("_".join(words(name)).removeprefix("is_"))


def is_fixture(meaning: Meaning | None) -> bool:
    return any(key in FIXTURES for key in meaning or ())


def of_word(word: str) -> Meaning | None:
    return WORDS.get(word, WORDS.get(word.removesuffix("s")))


@lru_cache(maxsize=1024)
def by_any_word(label: str) -> Meaning | None:
    parts = words(label)
    if height := re.fullmatch(rf"(?:{'|'.join(HEIGHTS)})[\s_:=]*(-?\d{{1,9}})", label.strip().casefold()):
        return given_fields({"floor": int(height[1])}, Tile)
    if parts[:1] in (["player"], ["players"]) and all(map(str.isdigit, parts[1:])):  # Not `Above player`.
        return WORDS["start"]
    phrases = " ".join(words(re.sub("[&+/]", " and ", label))).replace(" or ", " and ").split(" and ")
    found = _distinct(_of_phrase(phrase.split()) for phrase in phrases)
    if len(found) == 1:
        return found[0]
    return MIXED if any(meaning and meaning != WORDS["floor"] for meaning in found) else None


def _of_phrase(parts: list[str]) -> Meaning | None:
    found = _distinct(meaning for meaning in map(of_word, parts) if meaning is not None)
    if WORDS["nothing"] in found:
        return WORDS["nothing"]
    if len(_distinct(of_word(word) for word in parts if word not in WORDS and of_word(word))) > 1:
        return MIXED  # Two plurals are a list: `Walls Doors`.
    # `Ground floor walls`, `Water collision` and `Ice trap` each name one thing.
    if built := [meaning for meaning in found if meaning == WORDS["wall"] or is_fixture(meaning)]:
        return WORDS["unstable"] if built == [WORDS["wall"]] and WORDS["unstable"] in found else built[-1]
    for word in "shallow", "eddies", "stair", "ladder":
        if WORDS[word] in found:
            return WORDS[word]
    if WORDS["water"] not in found:  # `Rough ground` is rough, but `Grass Water` is both.
        found = [meaning for meaning in found if meaning != WORDS["floor"]] or found
    return MIXED if len(found) > 1 else found[0] if found else None


def _distinct(meanings: Iterable[Meaning | None]) -> list[Meaning | None]:
    return list({id(meaning): meaning for meaning in meanings}.values())


def by_last_word(label: str) -> Meaning | None:
    last = [word for word in words(label) if not word.isdigit()][-1:]
    return by_any_word(label) if last and of_word(last[0]) is not None else None
