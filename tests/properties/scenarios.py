"""Strategies for scenarios: any book, any options, rough maps and crowds. They shrink to a bare floor."""

from contextlib import suppress
from itertools import product
from typing import get_args

from hypothesis import assume, strategies as st
from msgspec.structs import replace
from properties.choices import chance, pick, some

from footfall.core import BadInput, Creature, Door, Map, Scenario, Tile, Trap, Unbound
from footfall.core.rulebooks.catalogue import BUILT_IN
from footfall.core.space.geometry import Diagonal

SIDE = 7
FRIENDS = {"c0", "c1", "c3"}


class Crowded(Unbound):
    """It overrides each hook about another creature's square, as no built-in book does."""

    name = "crowded"

    def step_price(self, entry):
        return entry.price * (1 + len(entry.others))

    def may_pass(self, mover, other):
        return mover.sheet.size < other.sheet.size or not mover.is_hostile_to(other)

    def may_share(self, mover, others):
        return all(body.sheet.id in FRIENDS for body in (mover, *others))


RULEBOOKS = {book.name: book for book in (*BUILT_IN, Crowded)}
BOOKS = [book.name for book in BUILT_IN]
DIAGONALS = get_args(Diagonal)
MODES = "walk", "fly", "swim", "climb", "dig", "jump", "teleport"
SEATS = "ann", "bob"

LEGEND = {
    "s": Tile(stairs=True),
    "S": Tile(floor=1, stairs=True),
    "w": Tile(water=0.4),
    "W": Tile(water=3),
    "e": Tile(water=1.5, eddies=True),
    "c": Tile(water=1.5, current=(0, 1)),
    "C": Tile(water=1.5, current=(0, -1), strong=True),
    "t": Tile(turbulence=True, wind=(0, 1)),
    "u": Tile(wall=True, unstable=True),
    "i": Tile(slippery=True),
}
TERRAINS = "." * 12 + "#,", "." * 14 + "##,,~^^12sS", "." * 20 + "#,~^^123ii" + "".join(LEGEND)

OPTIONS = {
    "diagonal": DIAGONALS,
    "diagonal_count": ("action", "turn"),
    "corners": (False, True),
    "switch": ("rule", "example", "keep"),
    "descent": ("full", "level", "half", "free"),
    "upkeep": ("hold", "automatic", "none"),
    "early_reactions": (False, True),
    "pull_remaining": ("stated", "to_source"),
    "teleport_traps": (False, True),
    "pass_allies": (False, True),
    "fall_damage": ("1d6",),
}
RARER_OPTIONS = {
    "penalties": ("add", "multiply"),
    "flat_difficulty": (True, False),
    "passable": (("tiny", "incapacitated"),),
    "pass_size_gap": (1, 2),
    "difficult_spaces": (("ally",), ("ally", "foe")),
    "easy_spaces": (("tiny",),),
    "tiny_per_square": (2,),
    "tiny_with_larger": (True,),
    "end_in_allies": (True,),
    "squeezing": (True,),
    "dragging": ("half_speed", "difficult"),
    "drag_size_gap": (1,),
    "mount_cost": (0.5,),
    "jumps": ({"long": 3, "long_per_strength": 0, "high": 1, "run_up": 2},),
    "provoke_entering": (True,),
    "provoke_once": (True,),
    "provoke_in_place": (True,),
    "provoke_along_jumps": (True,),
    "measured_reach": (True,),
}
GETTING_UP = {"postures": {"prone": 2}, "posture_costs": {"prone": 0.5}, "fall_posture": "prone"}
READYING = {"ready": {}, "readied": {"speeds": 1, "costs": {"reactions": 1}, "readied_by": "ready"}}

STATS = {
    "unbound": {"body": (4, 2), "min_body": (3,)},
    "acidquest": {"strength": (8, 14, 18), "constitution": (6, 14), "small": (True,), "mount": (True,)},
    "norova": {"speed": (5, 25), "world_dice": ("1d6", 4), "endurance": (12, 60), "armored": (True,)},
    "eternus": {"speed_bonus": (-1, 1, 2)},
    "srd5": {"strength": (8, 15, 20), "hover": (True,)},
    "pf2": {"reactive_strike": (True,)},
    "metanoia": {
        "combat_movement": (3, 9),
        "speed_modifier": (-2, 1),
        "tunnels": (True,),
        "vehicle": (400,),
        "time_charge": (12, 0),
        "jump_drive": ({"charge": 6, "transit": 6}, {"jumps": 1}),
        "coordinates": (("mars",),),
    },
}


def column(draw, width, height):
    return pick(draw, range(width)), pick(draw, range(height))


def place(draw, width, height):
    at = column(draw, width, height)
    return (*at, pick(draw, (0, 1, 2, 3, -1))) if chance(draw, 0.25) else at


@st.composite
def speeds(draw, square):
    odds = {"fly": 0.4, "swim": 0.3, "climb": 0.25, "dig": 0.3, "jump": 0.3, "teleport": 0.15}
    modes = ["walk"] * (not chance(draw, 0.05)) + [mode for mode in odds if chance(draw, odds[mode])]
    return {mode: pick(draw, range(2, 7)) * square for mode in modes}


@st.composite
def stats(draw, book):
    shared = {"size_class": ("tiny", "tiny", "small", "huge"), "incapacitated": (False, False, True)}
    return draw(some(STATS.get(book, {}), 0.6)) | draw(some(shared, 0.25))


@st.composite
def lines(draw, width, height):
    (x, y), length = column(draw, width, height), pick(draw, (1, 2, 3))
    return (x, y), pick(draw, [(x + length, y), (x, y + length), (x + length, y + 1.3)])


@st.composite
def traps(draw, width, height, secrets=True):
    return Trap(
        at=column(draw, width, height),
        damage=pick(draw, [None, "2", "1d6"]),
        halt=chance(draw, 0.3),
        repeat=chance(draw, 0.3),
        teleport=place(draw, width, height) if chance(draw, 0.3) else None,
        hidden=secrets and chance(draw, 0.3),
    )


@st.composite
def creatures(draw, book, width, height, secrets=True):
    """One that has yet to be named, and may have nowhere to stand."""
    size = pick(draw, (1, 1, 1, 1, 1, 2, 2, 3))
    at, modes = column(draw, width + 1 - size, height + 1 - size), draw(speeds(RULEBOOKS[book].rules.square))
    own = draw(stats(book))
    if "tunnels" in own:
        modes.setdefault("dig", 4)
    return Creature(
        id="new",
        at=(*at, pick(draw, (1, 2, 3, 0))) if chance(draw, 0.5 if "fly" in modes else 0.1) else at,
        side=pick(draw, ["party", "foes"] * 4 + ["neutral"]),
        speeds=modes,
        stats=own,
        size=size,
        reach=pick(draw, [1, 1, 1, 1, 2, 3]),
        controller=pick(draw, [None, *SEATS]),
        hidden=secrets and chance(draw, 0.1),
    )


@st.composite
def newcomers(draw, crowd, book, width, height, secrets):
    """One more, or None. Most rules need a neighbour, so it mostly stands beside an earlier one."""
    if crowd and not chance(draw, 0.75):
        return None
    new = replace(draw(creatures(book, width, height, secrets)), id=f"c{len(crowd)}")
    if crowd and chance(draw, 0.7):
        other = pick(draw, crowd)
        (x, y), before, after = other.at[:2], -new.size, other.size
        dx, dy = pick(draw, [(after, 0), (0, after), (before, 0), (0, before), (after, after)])
        if 0 <= x + dx <= width - new.size and 0 <= y + dy <= height - new.size:
            return replace(new, at=(x + dx, y + dy, *new.at[2:]))
    return new


@st.composite
def grids(draw, tiles, side):
    return [[pick(draw, tiles) for _ in range(side)] for _ in range(side)]


@st.composite
def patches(draw, tiles, width, height):
    """A square of one tile, as its top left corner and its side; or none."""
    if not chance(draw, 0.6):
        return []
    return [(pick(draw, tiles), column(draw, width - 1, height - 1), pick(draw, (2, 3)))]


@st.composite
def maps(draw, book, width, height, crowd, trapped, secrets):
    """Scattered terrain, then patches such as lakes and ledges, and level ground for large creatures."""
    terrain = pick(draw, TERRAINS).replace("^", "^" if trapped else ".")
    terrain += "iiii" * RULEBOOKS[book].rules.slides
    rows = [row[:width] for row in draw(grids(terrain, SIDE))[:height]]  # Cut, so that a side can shrink.
    laid = [patch for tiles in ("WWW~cC", "iiC,", "12#t") for patch in draw(patches(tiles, width, height))]
    laid += [(pick(draw, "...W1"), large.at, large.size) for large in crowd if large.size > 1]
    for tile, (x, y, *_), side in laid:
        for i, j in product(range(x, min(width, x + side)), range(y, min(height, y + side))):
            rows[j][i] = tile
    rows = tuple(map("".join, rows))
    return Map(
        rows=rows,
        ceiling=pick(draw, (3, 4)),
        legend={key: tile for key, tile in LEGEND.items() if key in "".join(rows)},
        walls=tuple(draw(st.lists(lines(width, height), max_size=2))),
        doors=tuple(
            Door(f"door{n}", line, chance(draw, 0.5), chance(draw, 0.2))
            for n, line in enumerate(draw(st.lists(lines(width, height), max_size=2)))
        ),
        traps=tuple(draw(st.lists(traps(width, height, secrets), max_size=4))) if trapped else (),
    )


@st.composite
def scenarios(draw, book, *, side=SIDE, traps=True, secrets=True, **fixed):
    """`fixed` names options that are not left to chance."""
    options = draw(some(OPTIONS, 0.25)) | draw(some({"provoke": ("leave_square", "leave_reach")}, 0.6))
    if chance(draw, 0.5):
        options |= draw(some(RARER_OPTIONS, 0.25)) | (GETTING_UP if chance(draw, 0.25) else {})
        options |= {"actions": READYING} if "ready" not in RULEBOOKS[book].rules.actions else {}
    width, height = pick(draw, range(4, side + 1)), pick(draw, range(4, side + 1))
    crowd = []
    for _ in range(7):
        crowd += filter(None, [draw(newcomers(tuple(crowd), book, width, height, secrets))])
    map = draw(maps(book, width, height, crowd, traps, secrets))
    rules, scenario = book if book in BOOKS else RULEBOOKS[book](), None
    for new in crowd:
        placed = scenario.creatures if scenario else ()
        for at in new.at, new.at[:2], (1, 1), (width - new.size, height - new.size):
            with suppress(BadInput):  # It cannot stand there.
                tried = [*placed, replace(new, at=at)]
                scenario = Scenario(map=map, creatures=tried, rules=rules, options=options | fixed)
                break
    assume(scenario)
    return scenario
