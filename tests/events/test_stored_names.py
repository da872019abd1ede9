"""A log leaves defaults out, so a stored name or default that changed would change every old game.

A new event, or a new field with a default, is safe: add it here.
"""

from typing import get_args

import pytest
from msgspec import NODEFAULT, structs

from footfall import events
from footfall.events import LEGEND, AnyEvent, Tile

EVENTS = {
    "turn_started": "who, round, pools=None",
    "turn_ended": "who",
    "turn_resumed": "who",
    "turn_deferred": "who, pools",
    "refreshed": "who, pools",
    "action_taken": "who, action, paid={}, label=None, target=None",
    "action_interposed": "who, action, paid={}, label=None, target=None",
    "move_opened": "who, mode, move, working=()",
    "move_adjusted": "who, move, by, cause",
    "move_resumed": "who",
    "move_closed": "who, cause, covered=0, abandoned=0, carry=0",
    "move_lapsed": "who, cause, covered=0, abandoned=0, carry=0",
    "pool_changed": "who, pool, by, cause, reason=''",
    "rolled": "who, dice, faces, total, cause, supplied=0, secret=False",
    "damaged": "who, amount, kind, cause, unresisted=False, working=()",
    "moved": "who, path, prices, cost, causes=()",
    "jumped": "who, path, prices, cost, causes=()",
    "slid": "who, path, prices, cost, causes=()",
    "tunnelled": "squares",
    "searched": "who, squares",
    "posture_changed": "who, posture",
    "routed": "who, path",
    "overlapped": "who, refuge, mode",
    "retreated": "who, to, mode",
    "mode_switched": "who, mode, left, move, working=()",
    "mode_taken": "who, mode",
    "upkeep_due": "who",
    "upkeep_paid": "who, cost",
    "upkeep_waived": "who",
    "sank": "who, to",
    "landed": "who",
    "fell": "who, to, height",
    "displaced": "who, force, path",
    "collided": "who, square, remaining",
    "teleported": "who, to, price=0, cost=0, cut_off=False",
    "trap_triggered": "who, trap",
    "move_paused": "who, window, path, entered=False",
    "reaction_offered": "who, target",
    "reaction_answered": "who, take",
    "reactions_resumed": "who",
    "ruling_requested": "who, ruling",
    "ruled": "who, about, success=None",
    "passage_opened": "who, target",
    "travelled": (
        "who, party, scale, distance, unit, seconds=None, means=None, pace=None, activity=None, to=None, "
        "effects={}, working=()"
    ),
    "journey_cut_short": "who, periods, pool",
    "rested": "who",
    "embarked": "who, voyage",
    "waited": "who, seconds=None",
    "arrived": "who, place=None, era=None, dimension=None",
    "paradox": "who",
    "afflicted": "who, condition",
    "checked": "who, skill, dc, total, success, working=()",
    "challenge_set": "challenge",
    "challenge_ended": "name, success",
    "creature_added": "who, sheet, at, mode, pools",
    "creature_removed": "who",
    "creature_changed": "who, sheet",
    "placed": "who, to, mode",
    "hidden": "who, known_to=()",
    "revealed": "who, at",
    "reordered": "order",
    "painted": "columns, tile",
    "door_set": "door, open, who=None",
    "door_locked": "door, locked",
    "door_hidden": "door",
    "door_revealed": "door",
    "door_added": "door",
    "door_removed": "door",
    "wall_added": "wall",
    "wall_removed": "wall",
    "trap_set": "trap",
    "trap_removed": "at",
    "noted": "kind, text='', who=None, data={}, secret=False, by=None, to=None",
    "upgraded": "edition",
    "undone": "to, back, kept=None",
    "redone": "to, kept=None",
    "amended": "version, back, kept=None",
    "redecided": "version",
    "extended": "extension",
    "narrated": "text, secret=False, hidden=()",
    "prevented": "command, who=None, reason=''",
    "exploration_began": "",
    "fight_began": "",
    "healed": "who, amount",
    "standing_order_set": "who, react",
    "data_set": "data, seen_by, who=None",
    "scene_changed": "at, map=None",
    "effect_began": "name, effect",
    "effect_ended": "name, cause",
    "attached": "who, to, as",
    "detached": "who, cause",
    "move_set_aside": "who, move, cause",
    "move_taken_up": "who, mode, move, working=()",
}

VALUES = {
    events.Term: "value, label='', op='+'",
    events.Edition: "format, revision, extensions={}",
    events.Kept: "edition=None, take_backs=None",
    events.Sheet: (
        "id, side='party', speeds={}, stats={}, size=1, reach=1, knees=0.5, controller=None, hidden=False, "
        "can_move=True, can_react=True, waiting=False, known_to=(), ignores=()"
    ),
    events.OpenMove: (
        "action, grant, limit, spent=0, multiple=1, flat=0, tolls=0, safe_until=-1, target=None, track=(), "
        "area=0, paces=0, heading=None, refuge=None, asked=(), through=None"
    ),
    events.Voyage: (
        "scale, means, to, seconds=None, waited=0, distance=0, unit='', conditions=(), through_time=False"
    ),
    events.Challenge: "name, successes, failures, dc=None, passed=0, failed=0",
    events.Ruling: "who, about, target=None, opens=None, path=None, risk=None, dc=None",
    events.Tile: (
        "wall=False, floor=0, difficult=False, stairs=False, unstable=False, slippery=False, trap=False, "
        "water=0.0, eddies=False, current=None, turbulence=False, wind=None, strong=False, tunnels=(), "
        "terrain=None, ladder=False, air=False"
    ),
    events.Door: (
        "id, line, open=False, window=False, locked=False, hidden=False, bottom=None, top=None, inset=False"
    ),
    events.Trap: "at, damage=None, kind='trap', halt=False, repeat=False, teleport=None, hidden=False",
    events.Map: "rows=(), size=None, ceiling=30, legend={}, walls=(), doors=(), traps=(), storeys=()",
    events.Effect: (
        "who=None, speed=None, speeds={}, can_move=None, can_react=None, size=None, ignores=(), zone=None, "
        "ends=None"
    ),
    events.SpeedChange: "times=1.0, plus=0",
    events.TileChange: (
        "difficult=UNSET, terrain=UNSET, slippery=UNSET, unstable=UNSET, eddies=UNSET, current=UNSET, "
        "turbulence=UNSET, wind=UNSET, strong=UNSET, wall=UNSET, floor=UNSET, stairs=UNSET, water=UNSET"
    ),
    events.Zone: (
        "columns, low, high, around=None, tile=TileChange(difficult=UNSET, terrain=UNSET, slippery=UNSET, "
        "unstable=UNSET, eddies=UNSET, current=UNSET, turbulence=UNSET, wind=UNSET, strong=UNSET, "
        "wall=UNSET, floor=UNSET, stairs=UNSET, water=UNSET), affects=None, stops=False, altitude=0"
    ),
    events.Expiry: "round, who=None, at='start'",
    events.Wall: "line, bottom=None, top=None, see_through=False",
    events.Storey: "floor, rows=(), walls=(), doors=(), traps=()",
}


def as_stored(kind):
    def told(field):
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        return field.encode_name if field.required else f"{field.encode_name}={default!r}"

    return ", ".join(map(told, structs.fields(kind)))


def test_every_event_keeps_its_stored_name_fields_and_defaults():
    assert {kind.__struct_config__.tag: as_stored(kind) for kind in get_args(AnyEvent)} == EVENTS


@pytest.mark.parametrize("kind", VALUES, ids=lambda kind: kind.__name__)
def test_every_value_keeps_its_stored_fields_and_defaults(kind):
    assert as_stored(kind) == VALUES[kind]


def test_the_characters_of_a_stored_map_keep_their_meaning():
    ground = {".": Tile(), "#": Tile(wall=True), ",": Tile(difficult=True), "^": Tile(trap=True)}
    ledges = {digit: Tile(floor=int(digit)) for digit in "0123456789"}
    assert ground | ledges | {"~": Tile(water=1.5)} == LEGEND
