"""Random games: any book, any options, rough maps, and commands both sensible and wild."""

from functools import partial
from typing import get_args

import pytest
from hypothesis import given, note, strategies as st
from msgspec.structs import replace

from footfall import core
from footfall.core import (
    Act,
    BadInput,
    Creature,
    Door,
    Encounter,
    Map,
    Move,
    Refused,
    Scenario,
    Tile,
    Trap,
)
from footfall.core.rulebooks.catalogue import BUILT_IN
from footfall.core.space.geometry import Diagonal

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
TERRAINS = "." * 12 + "#,", "." * 14 + "##,,~^12sS", "." * 20 + "#,~^123ii" + "".join(LEGEND)

OPTIONS = {
    "diagonal": DIAGONALS,
    "diagonal_count": ("action", "turn"),
    "corners": (False, True),
    "switch": ("rule", "example", "keep"),
    "descent": ("full", "level", "free"),
    "upkeep": ("hold", "automatic", "none"),
    "early_reactions": (False, True),
    "pull_remaining": ("stated", "to_source"),
    "teleport_traps": (False, True),
    "pass_allies": (False, True),
    "provoke": ("leave_square", "leave_reach"),
    "fall_damage": ("1d6",),
}

STATS = {
    "unbound": {"body": (2, 4), "min_body": (3,)},
    "acidquest": {"strength": (8, 14, 18), "constitution": (6, 14), "small": (True,), "mount": (True,)},
    "norova": {"speed": (5, 25), "world_dice": ("1d6", 4), "endurance": (12, 60), "armored": (True,)},
    "eternus": {"speed_bonus": (-1, 1, 2)},
    "metanoia": {
        "combat_movement": (3, 9),
        "speed_modifier": (-2, 1),
        "tunnels": (True,),
        "vehicle": (400,),
        "time_charge": (12,),
        "jump_drive": ({"charge": 6, "transit": 6},),
        "coordinates": (("mars",),),
    },
}

JOURNEYS = {
    "acidquest": [{"periods": 9}, {"pace": "fast", "means": "mount", "periods": 5}, {"scale": "day"}],
    "norova": [{"activity": "run"}, {"activity": "rapids", "check": True}, {"scale": "area"}, {"periods": 2}],
    "metanoia": [
        {"scale": "local"},
        {"scale": "space", "to": "mars"},
        {"scale": "space", "to": "mars", "means": "jump_drive"},
        {"scale": "time", "to": "1850"},
    ],
}
PLAIN_JOURNEYS = [{"scale": "minute"}, {"scale": "hour", "periods": 2}]


def in_every_book(test):
    """Run `test(book, rng)` on random games of each rulebook."""
    return pytest.mark.parametrize("book", BOOKS)(given(rng=st.randoms(use_true_random=True))(test))


def rules_of(book):
    return BUILT_IN[BOOKS.index(book)].rules


def chance(rng, odds):
    return rng.random() < odds


# Scenarios


def random_line(rng, width, height):
    x, y, length = rng.randrange(width), rng.randrange(height), rng.randint(1, 3)
    return (x, y), rng.choice([(x + length, y), (x, y + length), (x + length, y + 1.3)])


def random_trap(rng, width, height, secrets=True):
    return Trap(
        at=(rng.randrange(width), rng.randrange(height)),
        damage=rng.choice([None, "1d6", "2"]),
        halt=chance(rng, 0.3),
        repeat=chance(rng, 0.3),
        teleport=random_place(rng, width, height) if chance(rng, 0.3) else None,
        hidden=secrets and chance(rng, 0.3),
    )


def random_place(rng, width, height):
    column = rng.randrange(width), rng.randrange(height)
    return (*column, rng.randint(0, 3)) if chance(rng, 0.25) else column


def random_map(rng, side=7, traps=True, secrets=True):
    width, height = rng.randint(4, side), rng.randint(4, side)
    terrain = rng.choice(TERRAINS).replace("^", "^" if traps else ".")
    return Map(
        rows=tuple("".join(rng.choices(terrain, k=width)) for _ in range(height)),
        ceiling=rng.randint(3, 4),
        legend=LEGEND,
        walls=tuple(random_line(rng, width, height) for _ in range(rng.randint(0, 2))),
        doors=tuple(
            Door(f"door{n}", random_line(rng, width, height), chance(rng, 0.5), chance(rng, 0.2))
            for n in range(rng.randint(0, 2))
        ),
        traps=tuple(random_trap(rng, width, height, secrets) for _ in range(traps * rng.randint(0, 3))),
    )


def random_speeds(rng, square):
    odds = {"walk": 0.95, "fly": 0.4, "swim": 0.25, "climb": 0.25}
    return {mode: rng.randint(2, 6) * square for mode in MODES if chance(rng, odds.get(mode, 0.12))}


def random_stats(rng, book):
    return {name: rng.choice(values) for name, values in STATS[book].items() if chance(rng, 0.6)}


def random_creature(rng, id, book, width, height, secrets=True):
    return Creature(
        id=id,
        at=random_place(rng, width, height),
        side=rng.choice(["party", "foes"] * 4 + ["neutral"]),
        speeds=random_speeds(rng, rules_of(book).square),
        stats=random_stats(rng, book),
        size=2 if chance(rng, 0.2) else 1,
        reach=rng.choice([1, 1, 1, 2]),
        controller=rng.choice([None, *SEATS]),
        hidden=secrets and chance(rng, 0.1),
    )


def populated(rng, book, map, options, secrets=True, most=6):
    """A scenario with those random creatures that have somewhere to stand, if any has."""
    scenario, creatures, wanted = None, [], rng.randint(3, most)
    for n in range(16):
        new = random_creature(rng, f"c{n}", book, len(map.rows[0]), len(map.rows), secrets)
        if creatures and chance(rng, 0.7):  # Most rules need a crowd.
            x, y, *_ = rng.choice(creatures).at
            new = replace(new, at=(x + rng.randint(-1, 1), y + rng.randint(-1, 1), *new.at[2:]))
        if "fly" in new.speeds and chance(rng, 0.4):
            new = replace(new, at=(*new.at[:2], rng.randint(1, 2)))
        try:
            scenario = Scenario(map=map, creatures=[*creatures, new], rules=book, options=options)
        except BadInput:
            continue
        creatures.append(new)
        if len(creatures) == wanted:
            break
    return scenario


def random_options(rng):
    return {name: rng.choice(values) for name, values in OPTIONS.items() if chance(rng, 0.25)}


def random_scenario(rng, book, *, side=7, traps=True, secrets=True, **fixed):
    options = random_options(rng) | fixed
    while not (scenario := populated(rng, book, random_map(rng, side, traps, secrets), options, secrets)):
        pass
    return scenario


def random_game(rng, book, store=None, **more):
    return Encounter.start(random_scenario(rng, book, **more), store, "game", seed="dice")


# Commands


def appetite(command, state, rules):
    """The kind of a command and its weight, which favours what leads to reactions and shared squares."""
    match command:
        case Act(action=name) if rules.actions[name].speeds or rules.actions[name].distance:
            return (name, command.hold), 3
        case Move(path=[square]) if any(other.at == square for other in state.creatures.values()):
            return "into a creature", 30
        case Move() | core.Enter():
            return type(command), 12
        case core.Switch() | core.EndTurn() | core.React() | core.Resolve():
            return type(command), 2
    return type(command), 0.4


def legal_command(rng, game):
    state, rules, by_kind = game.state, rules_of(game.board.rulebook), {}
    for command in game.legal():
        by_kind.setdefault(appetite(command, state, rules), []).append(command)
    if not by_kind:
        return game.default_command()
    (kind,) = rng.choices(list(by_kind), [weight for _, weight in by_kind])
    command = rng.choice(by_kind[kind])
    controller = (mine := state.creatures.get(getattr(command, "who", None))) and mine.controller
    return replace(command, by=controller) if controller and chance(rng, 0.5) else command


def whole_path(rng, game):
    who = game.state.actor
    switching, safe = chance(rng, 0.3), chance(rng, 0.2)
    squares = sorted(game.reachable(who, switching=switching, safe=safe))
    if not squares:
        return legal_command(rng, game)
    return Move(who, to=rng.choice(squares), switching=switching, safe=safe)


def wandering_path(rng, at):
    (x, y, z), path = at, []
    for _ in range(rng.randint(1, 4)):
        x, y = x + rng.randint(-1, 1), y + rng.randint(-1, 1)
        z += rng.choice([0, 0, 0, 1, -1])
        if chance(rng, 0.1):
            path.append(rng.choice([*MODES[:4], "drop"]))
        path.append((x, y, z) if chance(rng, 0.3) else (x, y))
    return path


def wild_command(rng, game):
    """A creature's own command, with no thought for whether it is allowed."""
    state, board = game.state, game.board
    who = state.actor if chance(rng, 0.8) else rng.choice([*state.order, "nobody"])
    other, at = rng.choice(state.order), state.creatures[state.actor].at
    place = random_place(rng, board.width + 1, board.height + 1)

    def maybe(*values):
        return rng.choice(values) if chance(rng, 0.25) else None

    action = rng.choice(list(rules_of(board.rulebook).actions))
    return rng.choice(
        [
            Act(who, action, maybe(*MODES), chance(rng, 0.2), maybe(other), maybe(0, 1, 2, 9)),
            Act(who, action, success=maybe(True, False)),
            Move(who, wandering_path(rng, at)),
            Move(who, wandering_path(rng, at)),
            Move(who, to=place, switching=chance(rng, 0.2)),
            core.Switch(who, rng.choice(MODES)),
            core.Drop(who, maybe(place)),
            core.Enter(who, other, maybe(True, False)),
            core.React(
                rng.choice(state.awaiting or [other]), True, None, chance(rng, 0.3), rng.randint(0, 3)
            ),
            core.Resolve(other, maybe(True, False), chance(rng, 0.3)),
            core.EndTurn(who),
            core.Jump(who, place, chance(rng, 0.2), maybe(True, False)),
            core.Posture(who, rng.choice(["standing", "crouched", "prone"])),
            *rng.sample(off_the_grid(rng, board.rulebook, who, other), 3),
        ]
    )


def off_the_grid(rng, book, who, other):
    party = sorted({who, other})
    return [
        *(core.Travel(party, **how) for how in JOURNEYS.get(book, PLAIN_JOURNEYS)),
        core.Rest(),
        core.Wait(party, rng.choice([None, 6])),
        core.Check(who, "athletics", 10),
        core.Challenge("chase", 2, 2, 10),
        core.Paradox(who),
        core.Repair(who),
        core.Adjust(who, rng.choice([*rules_of(book).turn, "reactions"]), rng.randint(-2, 2)),
    ]


def intervention(rng, game, secrets=True):
    state, board = game.state, game.board
    who, other = rng.choice([state.actor, *state.awaiting, *state.order]), rng.choice(state.order)
    size, square = (board.width, board.height), board.square
    place, distance = random_place(rng, *size), rng.randint(0, 5) * square
    change = rng.choice(
        [
            {"speeds": {rng.choice(MODES[:4]): rng.choice([0, 0, 2, 6]) * square}},
            {"speeds": random_speeds(rng, square)},
            {"stats": random_stats(rng, board.rulebook)},
            {"side": rng.choice(["party", "foes"])},
            {"size": rng.randint(1, 2)},
            {"can_move": chance(rng, 0.6)},
            {"can_react": chance(rng, 0.5)},
        ]
    )
    return rng.choice(
        [
            core.Push(rng.choice([other, place]), who, distance),
            core.Pull(rng.choice([other, place]), who, distance),
            core.Slide(who, (rng.randint(-2, 2), rng.randint(-2, 2), rng.randint(-1, 1)), distance),
            core.Teleport(who, place),
            core.Put(who, place),
            core.Halt(who),
            core.Damage(who, 2),
            core.Add(random_creature(rng, f"new{game.version}", board.rulebook, *size, secrets)),
            core.Remove(who),
            core.Change(who, **change),
            core.Change(who, **change),
            core.Reorder(rng.sample(state.order, len(state.order))),
            core.Paint(place[:2], rng.choice(".#,~012sW")),
            core.Paint(state.creatures[who].at[:2], rng.choice(".~0W")),
            core.SetDoor(f"door{rng.randint(0, 1)}", chance(rng, 0.5)),
            core.SetTrap(random_trap(rng, *size, secrets)),
            core.RemoveTrap(rng.choice([place[:2], *(trap.at for trap in board.traps)])),
            core.Hide(who) if secrets else core.Halt(who),
            core.Reveal(who),
            core.Note("thunder", binding=chance(rng, 0.5)),
        ]
    )


def history_command(rng, game):
    return rng.choice([core.Undo(), core.Undo(), core.Undo("turn"), core.Redo(), core.Redo()])


def jump(rng, game):
    who = game.state.actor
    x, y, _ = game.state.creatures[who].at
    return core.Jump(who, (x + rng.randint(-2, 2), y + rng.randint(-1, 1)))


def random_command(rng, game, secrets=True):
    state = game.state
    squares = [creature.at for creature in state.creatures.values()]
    delicate = state.phase not in ("ready", "moving") or len(set(squares)) < len(squares)
    makers = {
        legal_command: 12,
        whole_path: 3,
        wild_command: 6,
        jump: 3 * (state.phase == "moving"),
        history_command: 0.7,
        partial(intervention, secrets=secrets): 16 if delicate else 4,
        lambda *at: core.Batch((wild_command(*at), intervention(*at, secrets))): 1,
    }
    (make,) = rng.choices(list(makers), makers.values())
    return make(rng, game)


def attempt(game, command):
    """The commit, or the refusal."""
    try:
        commit = game.submit(command)
    except Refused as refusal:
        return refusal
    note(f"{commit.version}: {command}")
    return commit


def played(rng, game, commits=40, secrets=True):
    """Play on, and yield each commit."""
    last = game.version + commits
    while game.version < last:
        if not isinstance(answer := attempt(game, random_command(rng, game, secrets)), Refused):
            yield answer


def play_on(rng, game, commits=40, secrets=True):
    for _ in played(rng, game, commits, secrets):
        pass
    return game
