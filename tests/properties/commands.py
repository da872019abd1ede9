"""Strategies for the next command of a game, both sensible and wild. They shrink to a note."""

from hypothesis import strategies as st
from msgspec.structs import replace
from properties import scenarios
from properties.choices import chance, maybe, near, pick, weighted
from properties.scenarios import LEGEND, MODES
from properties.squares import gap, tile_at

from footfall import core

JOURNEYS = {
    "acidquest": [{"periods": 9}, {"pace": "fast", "means": "mount", "periods": 5}, {"scale": "day"}],
    "norova": [{"scale": "area"}, {"activity": "run"}, {"activity": "rapids", "check": True}, {"periods": 2}],
    "srd5": [{"scale": "day", "pace": "fast"}, {"difficult": True, "periods": 2}],
    "metanoia": [
        {"scale": "local"},
        {"scale": "space", "to": "mars"},
        {"scale": "space", "to": "mars", "means": "jump_drive"},
        {"scale": "time", "to": "1850"},
        {"scale": "dimension", "to": "mirror"},
    ],
}
PLAIN_JOURNEYS = [{"scale": "minute"}, {"scale": "hour", "periods": 2}]
TERRAIN_KEYS = [
    {"difficult": True},
    {"wall": True},
    {"wall": False},
    {"floor": 1},
    {"floor_to": 2, "stairs": True},
    {"water": 3},
    {"slippery": True},
    {"trap": True},
]
ON_A_CREATURE = [
    {"speed": {"times": 2}},
    {"speed": {"times": 0.5}},
    {"speeds": {"fly": 0}},
    {"speeds": {"fly": 10}},
    {"can_move": False},
    {"can_react": False},
    {"size": 2},
    {"size": 1},
    {"ignores": ["web"]},
]
OVER_AN_AREA = [
    {"difficult": True},
    {"difficult": 2, "terrain": "web"},
    {},
    {"slippery": True},
    {"wall": True},
    {"floor": 1},
]


class Parts:
    """Draws the parts of a command to suit a game."""

    def __init__(self, draw, game, secrets=True):
        self.draw, self.game, self.secrets = draw, game, secrets
        self.state, self.board = game.state, game.board
        self.book, self.size = self.board.rulebook, (self.board.width, self.board.height)
        self.rules = game.rules
        self.actor = self.state.creatures[self.state.actor]

    def pick(self, *options):
        return pick(self.draw, options)

    def maybe(self, *options):
        return maybe(self.draw, *options)

    def chance(self, odds):
        return chance(self.draw, odds)

    def outcome(self):
        return self.maybe(True, False)

    def anyone(self):
        return self.pick(*self.state.order)

    def mover(self):
        return self.pick(*self.state.order, "nobody") if self.chance(0.2) else self.actor.id

    def target(self):
        """More often one that the game is waiting on."""
        return self.pick(self.actor.id, *self.state.awaiting, *self.state.order)

    def party(self):
        return sorted({self.mover(), self.pick(self.actor.id, self.anyone())})

    def column(self):
        return scenarios.column(self.draw, *self.size)

    def place(self):
        """It may be just off the map."""
        return scenarios.place(self.draw, *(side + self.chance(0.1) for side in self.size))

    def nearby(self, within):
        at = near(self.draw, self.actor.at, within)
        return (*at, self.actor.at[2] + self.pick(0, 1, 2, -1)) if self.chance(0.2) else at

    def source(self):
        return self.place() if self.chance(0.4) else self.anyone()

    def distance(self):
        return self.pick(1, 2, 3, 4, 5, 0) * self.board.square

    def path(self):
        at, path = self.actor.at, []
        for _ in range(self.pick(1, 2, 3, 4)):
            at = *near(self.draw, at), at[2] + self.pick(0, 0, 0, 1, -1)
            if self.chance(0.1):
                path.append(self.pick(*MODES[:4], "drop"))
            path.append(at if self.chance(0.3) else at[:2])
        return path

    def ways(self):
        """What a search may be asked to allow, or to avoid."""
        return {"switching": self.chance(0.3), "safe": self.chance(0.25), "jumping": self.chance(0.25)}

    def paint(self):
        at = self.column() if self.chance(0.5) else self.state.creatures[self.target()].at[:2]
        if self.chance(0.4):
            return core.Paint(at, to=self.maybe(near(self.draw, at, 2)), **self.pick(*TERRAIN_KEYS))
        key = self.pick(*".#,~012sWi")
        return core.Paint(at, LEGEND.get(key, key))

    def edge(self):
        x, y = self.column()
        return (x, y), self.pick((x + 1, y), (x, y + 1))

    def trap(self):
        trap = self.draw(scenarios.traps(*self.size, self.secrets))
        return replace(trap, at=near(self.draw, self.actor.at)) if self.chance(0.5) else trap

    def newcomer(self):
        new = self.draw(scenarios.creatures(self.book, *self.size, self.secrets))
        return replace(new, id=f"new{self.game.version}")

    def change(self):
        changes = {
            "size": lambda: self.pick(1, 2, 3),
            "speeds": lambda: (
                self.draw(scenarios.speeds(self.board.square))
                if self.chance(0.5)
                else {self.pick(*MODES[:4]): self.pick(0, 0, 2, 6) * self.board.square}
            ),
            "stats": lambda: self.draw(scenarios.stats(self.book)),
            "side": lambda: self.pick("party", "foes"),
            "posture": lambda: self.pick(*self.rules.postures),
            "can_move": lambda: not self.chance(0.4),
            "waiting": lambda: self.chance(0.5),
            "can_react": lambda: not self.chance(0.5),
        }
        key = self.pick("size", "speeds", *changes)
        return {key: changes[key]()}

    def effect(self):
        name, square = f"effect{self.game.version}", self.board.square
        lasts = self.pick(
            {}, {"rounds": 1}, {"until": {"start": self.anyone()}}, {"until": {"end": self.anyone()}}
        )
        if self.chance(0.5):
            return core.Effect(name, self.target(), **self.pick(*ON_A_CREATURE), **lasts)
        area = self.pick(
            {"at": self.column(), "to": self.nearby(2)[:2]},
            {"at": self.nearby(2)[:2], "radius": square},
            {"around": self.anyone(), "radius": self.pick(1, 2) * square},
            {
                "shape": self.pick("cone", "line"),
                "around": self.anyone(),
                "length": 3 * square,
                "direction": (0, 1),
            },
        )
        keys = {"tile": self.pick(*OVER_AN_AREA), "affects": self.maybe("party"), "stops": self.chance(0.4)}
        return core.Effect(name, area=area, **keys, **lasts)

    def attach(self):
        leader = self.state.creatures[self.target()]
        beside = [other.id for other in self.state.creatures.values() if gap(leader, other) == 1]
        return core.Attach(self.pick(*beside or self.state.order), leader.id, self.pick("dragged", "rider"))

    def scene(self):
        """On a map of the same size, which lets a twin or a mirror follow."""
        coming = [c for c in self.state.creatures.values() if not self.chance(0.2)] or [self.actor]
        map = self.draw(scenarios.maps(self.book, *self.size, coming, True, self.secrets))
        return core.Scene(map, {creature.id: creature.at[:2] for creature in coming})

    def act(self):
        who, action = self.mover(), self.pick(*self.rules.actions)
        if not self.chance(0.5):
            return core.Act(who, action, success=self.outcome())
        mode, target = self.maybe(*MODES), self.maybe(*self.state.order)
        return core.Act(who, action, mode, self.chance(0.2), target, self.maybe(0, 1, 2, 9))

    def move(self):
        if self.chance(0.3):
            return core.Move(self.mover(), to=self.place(), **self.ways())
        return core.Move(self.mover(), self.path())


# Each kind of command, with its weight and no thought for whether it is allowed.
OWN = {
    core.Act: (3, Parts.act),
    core.Move: (5, Parts.move),
    core.Switch: (1, lambda a: core.Switch(a.mover(), a.pick(*MODES))),
    core.Stop: (1, lambda a: core.Stop(a.mover())),
    core.Drop: (1, lambda a: core.Drop(a.mover(), a.nearby(1) if a.chance(0.3) else None)),
    core.Enter: (1, lambda a: core.Enter(a.mover(), a.anyone(), a.outcome())),
    core.React: (
        1,
        lambda a: core.React(
            a.pick(*a.state.awaiting or a.state.order), True, None, a.chance(0.3), a.pick(0, 1, 3)
        ),
    ),
    core.Resolve: (1, lambda a: core.Resolve(a.target(), a.outcome(), a.chance(0.3))),
    core.StandingOrder: (2, lambda a: core.StandingOrder(a.anyone(), a.pick("decline", "take", "ask"))),
    core.EndTurn: (1, lambda a: core.EndTurn(a.mover())),
    core.Jump: (1, lambda a: core.Jump(a.mover(), a.place(), a.chance(0.2), a.outcome())),
    core.Posture: (1, lambda a: core.Posture(a.mover(), a.pick("standing", "crouched", "prone"))),
    core.Custom: (1, lambda a: core.Custom("barge", {"who": a.mover(), "target": a.target()})),
}
OFF_THE_GRID = {
    core.Travel: (10, lambda a: core.Travel(a.party(), **a.pick(*JOURNEYS.get(a.book, PLAIN_JOURNEYS)))),
    core.Rest: (1, lambda a: core.Rest()),
    core.Wait: (2, lambda a: core.Wait(a.party(), a.pick(None, 6))),
    core.Check: (1, lambda a: core.Check(a.mover(), "athletics", 10)),
    core.Challenge: (1, lambda a: core.Challenge("chase", a.pick(1, 2), a.pick(1, 2), 10)),
    core.Paradox: (1, lambda a: core.Paradox(a.mover())),
    core.Repair: (1, lambda a: core.Repair(a.mover())),
}
HOSTS = {
    core.Push: (2, lambda a: core.Push(a.source(), a.target(), a.distance())),
    core.Pull: (2, lambda a: core.Pull(a.source(), a.target(), a.distance())),
    core.Slide: (
        2,
        lambda a: core.Slide(a.target(), (*near(a.draw, (0, 0), 2), a.pick(0, 1, -1)), a.distance()),
    ),
    core.Teleport: (2, lambda a: core.Teleport(a.target(), a.place())),
    core.Put: (2, lambda a: core.Put(a.target(), a.place())),
    core.Halt: (1, lambda a: core.Halt(a.target())),
    core.Damage: (1, lambda a: core.Damage(a.target(), 2)),
    core.Adjust: (
        1,
        lambda a: core.Adjust(a.target(), a.pick(*a.rules.turn, "reactions"), a.pick(1, -1, 2, -2)),
    ),
    core.Add: (5, lambda a: core.Add(a.newcomer())),
    core.Remove: (2, lambda a: core.Remove(a.target())),
    core.Change: (4, lambda a: core.Change(a.target(), **a.change())),
    core.Reorder: (3, lambda a: core.Reorder(a.draw(st.permutations(a.state.order)))),
    core.Paint: (3, Parts.paint),
    core.SetDoor: (1, lambda a: core.SetDoor(a.pick("door0", "door1"), a.chance(0.5))),
    core.AddDoor: (1, lambda a: core.AddDoor(core.Door(a.pick("door0", "door1"), a.edge()))),
    core.RemoveDoor: (1, lambda a: core.RemoveDoor(a.pick("door0", "door1"))),
    core.AddWall: (1, lambda a: core.AddWall(core.Wall(a.edge(), top=a.pick(None, 1)))),
    core.RemoveWall: (1, lambda a: core.RemoveWall(a.pick(*a.board.walls, a.edge()))),
    core.SetTrap: (2, lambda a: core.SetTrap(a.trap())),
    core.RemoveTrap: (1, lambda a: core.RemoveTrap(a.pick(*(trap.at for trap in a.board.traps), a.column()))),
    core.Hide: (
        1,
        lambda a: core.Hide(a.target(), known_to=a.pick((), ["bob"])) if a.secrets else core.Halt(a.target()),
    ),
    core.Reveal: (1, lambda a: core.Reveal(a.target())),
    core.Note: (1, lambda a: core.Note("thunder", binding=a.chance(0.5))),
    core.Heal: (1, lambda a: core.Heal(a.target(), 1)),
    core.Roll: (1, lambda a: core.Roll("1d6", a.maybe(a.anyone()), secret=a.chance(0.5))),
    core.SetData: (
        2,
        lambda a: core.SetData(
            {"hp": a.pick(1, None, {"max": 2})}, a.pick(None, a.anyone()), a.maybe("host", "all")
        ),
    ),
    core.Effect: (9, Parts.effect),
    core.EndEffect: (2, lambda a: core.EndEffect(a.pick(*a.state.effects or ["none"]))),
    core.Attach: (7, Parts.attach),
    core.Detach: (
        1,
        lambda a: core.Detach(a.pick(*[c.id for c in a.state.creatures.values() if c.link] or ["none"])),
    ),
    core.Explore: (2, lambda a: core.Explore()),
    core.Fight: (1, lambda a: core.Fight(a.draw(st.permutations(a.state.order)))),
    core.Scene: (1, Parts.scene),
    core.Batch: (2, lambda a: core.Batch((own(a), intervention(a, core.Batch)))),
}
HISTORY = {
    core.Undo: (3, lambda a: core.Undo(a.pick(None, None, "turn", a.state.version // 2))),
    core.Redo: (2, lambda a: core.Redo()),
    core.Amend: (2, lambda a: core.Amend(a.pick(*range(a.state.version + 1)[-4:]), a.pick(None, own(a)))),
}
EVERY_KIND = OWN | OFF_THE_GRID | HOSTS | HISTORY


def one_from(table, parts, but=None):
    return weighted(parts.draw, {make: weight for kind, (weight, make) in table.items() if kind is not but})(
        parts
    )


def own(parts):
    return one_from(OWN, parts)


def off_the_grid(parts):
    return one_from(OFF_THE_GRID, parts)


def intervention(parts, but=None):
    return one_from(HOSTS, parts, but)


def nothing(parts):
    """The simplest command: the shrinker can delete a step only if it takes few draws."""
    return core.Note()


def fight(parts):
    return core.Fight()


def history(parts):
    return one_from(HISTORY, parts)


def appetite(command, parts, taken):
    """The kind of a legal command and its weight, which favours what leads to the rarer rules."""
    match command:
        case core.Act(action=name) if parts.rules.actions[name].speeds or parts.rules.actions[name].distance:
            action = parts.rules.actions[name]
            weight = (
                4 if action.checked or not action.provokes else 20 if command.mode or command.hold else 30
            )
            return (command.mode, command.hold), weight
        case core.Act(action="ready"):
            return "ready", 6
        case core.Move(path=[square]) if square in taken:
            return "into a creature", 80
        case core.Move() | core.Enter():
            return type(command), 30
        case core.Switch() | core.Jump() | core.Teleport() | core.EndTurn() | core.React() | core.Resolve():
            return type(command), 8
        case core.Travel():
            return type(command), 3
    return type(command), 1


def legal(parts):
    by_kind, creatures = {}, dict(parts.state.creatures)
    taken = {creature.at for creature in creatures.values()}
    for command in parts.game.legal():
        by_kind.setdefault(appetite(command, parts, taken), []).append(command)
    if not by_kind:
        return core.Fight() if parts.state.exploring else parts.game.default_command()
    weights = {kind: kind[1] for kind in sorted(by_kind, key=lambda kind: -kind[1])}
    command = parts.pick(*by_kind[weighted(parts.draw, weights)])
    controller = (mine := creatures.get(getattr(command, "who", None))) and mine.controller
    return replace(command, by=controller) if parts.chance(0.5) else command


def whole_path(parts):
    """To a square in reach, mostly with a trap, ice, deep water or rock; or further, by a switch or jump."""
    who, ways, board = parts.actor.id, parts.ways(), parts.board
    if (ways["switching"] or ways["jumping"]) and parts.chance(0.5):
        return core.Move(who, to=parts.nearby(3), **ways)
    if not (squares := sorted(parts.game.reachable(who, safe=ways["safe"]))):
        return legal(parts)
    trapped = {trap.at for trap in board.traps}

    def is_eventful(x, y, z):
        tile = tile_at(board, x, y)
        return z < 0 or (z == tile.floor and ((x, y) in trapped or tile.slippery or tile.strong or tile.wall))

    eventful = [square for square in squares if is_eventful(*square)]
    return core.Move(who, to=parts.pick(*eventful if parts.chance(0.6) and eventful else squares), **ways)


def toward_someone(parts):
    """Through or past another creature, which leads to shared squares and to reactions."""
    mover, path = parts.actor, []
    beside = [
        other for other in parts.state.creatures.values() if other.id != mover.id and gap(mover, other) <= 1
    ]
    if not beside:
        return whole_path(parts)
    other = parts.pick(*beside)
    if other.side != mover.side and parts.rules.enter and parts.chance(0.5):
        return core.Enter(mover.id, other.id, parts.pick(True, True, None, False))
    way = [
        (b > a + mover.size - 1) - (a > b + other.size - 1) for a, b in zip(mover.at, other.at, strict=True)
    ]
    sign = -1 if other.side != mover.side and parts.chance(0.6) else 1
    for n in range(1, parts.pick(2, 2, 3)):
        path.append(tuple(a + sign * n * by for a, by in zip(mover.at, way, strict=True)))
    return core.Move(mover.id, path)


def new_ground(parts):
    """Ice or deep water, under and around someone."""
    x, y, _ = (creature := parts.state.creatures[parts.target()]).at
    far = min(x + creature.size, parts.board.width - 1), min(y + creature.size, parts.board.height - 1)
    tile = LEGEND[parts.pick(*"iiiCWW" if parts.rules.slides else "WWC")]
    return core.Paint((max(0, x - 1), max(0, y - 1)), tile, far)


def forced(parts):
    """Mostly on a creature that is large, or in deep water."""
    creatures = parts.state.creatures.values()
    special = [c.id for c in creatures if c.size > 1 or tile_at(parts.board, *c.at[:2]).water > 1]
    command = one_from({kind: HOSTS[kind] for kind in (core.Push, core.Pull, core.Slide)}, parts)
    return replace(command, target=parts.pick(*special)) if special and parts.chance(0.7) else command


def short_jump(parts):
    return core.Jump(parts.actor.id, parts.nearby(parts.pick(1, 2)), parts.chance(0.2))


@st.composite
def commands(draw, game, secrets=True):
    """Any command. The host steps in most while a move waits, or is inside another creature."""
    parts = Parts(draw, game, secrets)
    phase, squares = parts.state.phase, [creature.at for creature in parts.state.creatures.values()]
    delicate = phase not in ("ready", "moving") or len(set(squares)) < len(squares)
    moving = phase == "moving"
    weights = {
        nothing: 1,
        legal: 8 if moving else 24,
        whole_path: 7 * moving,
        toward_someone: 9 * moving,
        short_jump: (12 if parts.actor.mode == "jump" else 5) * moving,
        own: 3,
        forced: 3,
        new_ground: 1 + moving * parts.rules.slides,
        off_the_grid: 1 if moving else 4,
        history: 1,
        fight: 3 * parts.state.exploring,
        intervention: 14 if delicate else 7,
    }
    return weighted(draw, weights)(parts)


@st.composite
def made_by(draw, make, game):
    """Only what one of the makers above gives: `made_by(legal, game)`."""
    return make(Parts(draw, game))
