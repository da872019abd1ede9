"""No rule prefers east to west."""

from games import every, kinds
from msgspec.structs import replace
from properties.choices import chance
from properties.commands import commands
from properties.playing import attempt, examples, in_every_book
from properties.scenarios import scenarios

from footfall import core
from footfall.core import Encounter, Refused, Scenario


class Mirror:
    def __init__(self, width):
        self.width = width

    def place(self, place, size=1):
        return place if isinstance(place, str | None) else (self.width - size - place[0], *place[1:])

    def line(self, line):
        return tuple((self.width - x, y) for x, y in line)

    def scenario(self, scenario):
        map = scenario.map
        return Scenario(
            map=replace(
                map,
                rows=tuple(row[::-1] for row in map.rows),
                walls=tuple(self.line(wall) for wall in map.walls),
                doors=tuple(replace(door, line=self.line(door.line)) for door in map.doors),
                traps=tuple(
                    replace(t, at=self.place(t.at), teleport=self.place(t.teleport)) for t in map.traps
                ),
            ),
            creatures=[replace(c, at=self.place(c.at, c.size)) for c in scenario.creatures],
            rules=scenario.rules,
            options=scenario.options,
        )

    def command(self, command, creatures, rules):
        mover = creatures.get(getattr(command, "who", None))
        size = mover.size if mover else 1
        if isinstance(command, core.Note | core.Effect | core.Detach | core.Undo):
            return command
        mirrors = {
            "to": lambda place: self.place(place, size),
            "path": lambda path: [self.place(place, size) for place in path],
            "at": self.place,
            "area": lambda corner: corner and self.place(corner, rules.actions[command.action].area),
            "source": self.place,
            "direction": lambda way: (-way[0], *way[1:]),
        }
        return replace(
            command,
            **{key: flip(getattr(command, key)) for key, flip in mirrors.items() if hasattr(command, key)},
        )

    def creatures(self, game):
        return [replace(c, at=self.place(c.at, c.size)) for c in game.state.creatures.values()]


def has_a_mirror_image(command):
    """A body is anchored, and grows, from its west side."""
    grows = isinstance(command, core.Change | core.Effect) and isinstance(command.size, int)
    unflipped = core.Add | core.SetTrap | core.Batch | core.Scene | core.Attach | core.Amend
    unflipped |= core.AddWall | core.RemoveWall | core.AddDoor
    return not (
        grows or isinstance(command, unflipped) or (isinstance(command, core.Effect) and command.area)
    )


def may_hold_a_tie(events, before):
    """In the nearest free square, or in the order of the traps under a large body and where they throw it."""
    large = any(before[event.who].size > 1 for event in every("trap_triggered", events))
    return large or every("fell", events) or every("retreated", events)


@examples(4 / 3)
@in_every_book
def test_a_mirrored_map_gives_a_mirrored_game(book, data):
    scenario = data.draw(scenarios(book, squeezing=False))  # A body squeezes toward its west side.
    mirror, rules = Mirror(len(scenario.map.rows[0])), scenario.book.rules
    game, twin = (Encounter.start(s, seed="dice") for s in (scenario, mirror.scenario(scenario)))
    for _ in range(60):
        command, before = data.draw(commands(game)), game.state.creatures
        if not has_a_mirror_image(command):
            continue
        if isinstance(command, core.Act) and rules.actions[command.action].area and command.who in before:
            command = replace(command, area=before[command.who].at[:2])  # Left out, it would lie to the east.
        if isinstance(command, core.Move) and command.to:
            try:
                command = core.Move(command.who, game.route(command.who, command.to).path)
            except Refused:
                continue
        command = replace(command, by=None, rolls=(1,) * 200)  # Seeded dice go by the square.
        answer, image = attempt(game, command), attempt(twin, mirror.command(command, before, rules))
        if isinstance(answer, Refused) or isinstance(image, Refused):
            assert getattr(answer, "code", None) == getattr(image, "code", None), command
            continue
        alike = kinds(answer.events) == kinds(image.events) and twin.board.traps == tuple(
            sorted(
                (
                    replace(t, at=mirror.place(t.at), teleport=mirror.place(t.teleport))
                    for t in game.board.traps
                ),
                key=lambda trap: trap.at,
            )
        )
        if not (alike and mirror.creatures(game) == list(twin.state.creatures.values())):
            assert may_hold_a_tie(answer.events, before), (answer, image)
            return
        actor = before.get(game.state.actor)
        if actor and chance(data.draw, 0.2):
            reach = game.reachable(actor.id)
            assert {mirror.place(s, actor.size): reach[s] for s in reach} == dict(twin.reachable(actor.id))
