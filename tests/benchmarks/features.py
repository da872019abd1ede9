"""What the peers have no counterpart for, timed on its own."""

from itertools import product

import workload
from timing import duration, heading, race, row

from footfall.core import (
    Act,
    Creature,
    Door,
    Encounter,
    EndTurn,
    Map,
    MemoryStore,
    Move,
    Push,
    React,
    Refused,
    Scenario,
    SetDoor,
    Slide,
    audit,
)

REPEATS = 50
SPEEDS = {"walk": 12, "fly": 12, "climb": 6}


def time(work, prepare, repeats=REPEATS, rounds=5):
    """`prepare` returns what to call, once for each repeat."""

    def contender():
        action = prepare()
        return lambda: [action() for _ in range(repeats)]

    row(work, duration(race(contender, rounds=rounds)[0] / repeats))


def game(map, *others, at=(20, 20), moving=True, options=None, **sheet):
    hero = Creature(id="a", at=at, speeds=SPEEDS, controller="ann", **sheet)
    encounter = Encounter.start(Scenario(map=map, creatures=[hero, *others], options=options or {}))
    if moving:
        encounter.submit(Act("a", "walk"))
    return encounter


def on_forks(encounter, play):
    def prepare():
        forks = iter([encounter.fork() for _ in range(REPEATS)])
        return lambda: play(next(forks))

    return prepare


def melee(fork):
    fork.submit(Move("a", [(x, 20) for x in range(21, 27)]))
    while awaiting := fork.state.awaiting:
        fork.submit(React(awaiting[0], take=True, damage=3))


def commands():
    field, path = Map(size=(64, 64)), [(x, 20) for x in range(21, 33)]
    foes = [Creature(id=f"f{x}", side="foes", at=(x, 21)) for x in (21, 23, 25)]
    spots = product(range(30, 50), range(30, 40))
    army = [Creature(id=f"s{n}", side="foes" if n % 2 else "party", at=at) for n, at in enumerate(spots)]
    line = [Creature(id=f"b{x}", at=(x, 20)) for x in (24, 25, 26)]
    time("a path of 12 squares", on_forks(game(field), lambda g: g.submit(Move("a", path))))
    time("a move by `to`, 12 squares", on_forks(game(field), lambda g: g.submit(Move("a", to=(32, 20)))))
    time("a move past three foes, and their reactions", on_forks(game(field, *foes), melee))
    time(
        "a push into a chain of three",
        on_forks(game(field, *line), lambda g: g.submit(Push((19, 20), "a", 6))),
    )
    time("a slide of 6 squares", on_forks(game(field), lambda g: g.submit(Slide("a", (1, 1), 9))))
    time("a step, among 200 creatures", on_forks(game(field, *army), lambda g: g.submit(Move("a", path[:1]))))
    time(
        "a path of 12, among 200 creatures", on_forks(game(field, *army), lambda g: g.submit(Move("a", path)))
    )
    time(
        "an end of turn, among 200 creatures", on_forks(game(field, *army), lambda g: g.submit(EndTurn("a")))
    )
    crowded, seat = game(field, *army, at=(29, 30)), game(field, *foes).seat("ann")
    time("reach, among 200 creatures", lambda: lambda: crowded.reachable("a"))
    time("state as JSON, 200 creatures", lambda: lambda: crowded.handle(b'{"ask":"state"}'))
    time("threatened squares, 200 creatures", lambda: lambda: crowded.threatened("a"))
    time("legal commands, 200 creatures", lambda: crowded.legal, 5)
    time("legal commands, for a seat", lambda: seat.legal)
    time("a preview past three foes", lambda: lambda: seat.preview(Move("a", path)))


def clearing(rows, x, y):
    return tuple(
        row[: x - 2] + "." * 5 + row[x + 3 :] if abs(n - y) <= 2 else row for n, row in enumerate(rows)
    )


def questions():
    cave = Map(rows=clearing(workload.cave(512, 7), 20, 20))
    walker, ready = game(cave), game(cave, moving=False)
    large, exact = game(cave, size=2), game(cave, options={"diagonal": "exact"})
    guarded = game(cave, Creature(id="f", side="foes", at=(22, 22)))
    hero = Creature(id="a", at=(20, 20), stats={"strength": 18})
    athlete = Encounter.start(Scenario(map=cave, creatures=[hero], rules="acidquest"))
    athlete.submit(Act("a", "move"))
    time("reach for an action not yet begun", lambda: lambda: ready.reachable("a", "walk"))
    time("reach as JSON", lambda: lambda: walker.handle(b'{"ask":"reachable","who":"a"}'))
    time("reach of a large creature", lambda: lambda: large.reachable("a"))
    time("reach with √2 diagonals", lambda: lambda: exact.reachable("a"), 5)
    time("reach that provokes nobody", lambda: lambda: guarded.reachable("a", safe=True), 5)
    time("reach across three modes", lambda: lambda: walker.reachable("a", switching=True), 2)
    time("reach with jumps, in AcidQuest", lambda: lambda: athlete.reachable("a", jumping=True), 1, 3)
    time("legal commands with jumps", lambda: athlete.legal, 2)
    far = next((x, 500) for x in range(490, 510) if cave.rows[500][x - 1 : x + 2] == "...")
    time("a route across a 512² map", lambda: lambda: walker.route("a", far), 1, 3)
    time("the same with √2 diagonals", lambda: lambda: exact.route("a", far), 1, 1)
    cell = game(Map(rows=cave.rows, walls=(((400, 400), (403, 400), (403, 403), (400, 403), (400, 400)),)))
    goal = next((x, y) for x, y in product(range(400, 403), repeat=2) if cave.rows[y][x] != "#")

    def no_route():
        try:
            cell.route("a", goal)
        except Refused as refusal:
            return refusal
        raise AssertionError("The cell is shut.")

    time("finding that there is no route, 512²", lambda: no_route, 1, 3)


def doors():
    """A grid of rooms, where each round opens a door that has not been open before."""
    lines = [((x, y), (x, y + 5)) for x in range(6, 60, 6) for y in range(0, 60, 6)]
    lines += [((b, a), (d, c)) for (a, b), (c, d) in lines]
    gaps = [
        Door(f"d{n}", (end, (end[0] + (end[1] == start[1]), end[1] + (end[0] == start[0]))))
        for n, (start, end) in enumerate(lines)
    ]
    rooms = game(Map(size=(64, 64), walls=tuple(lines), doors=tuple(gaps)))
    near = iter(sorted(gaps, key=lambda door: abs(door.line[0][0] - 20) + abs(door.line[0][1] - 20)))
    time("reach among thin walls, first time", lambda: lambda: rooms.reachable("a"), 1, 1)

    def opened():
        rooms.submit(SetDoor(next(near).id, True))
        return lambda: rooms.reachable("a")

    time("reach right after a door opens", opened, 1, 9)


def auditing(turns=500):
    store = MemoryStore()
    workload.play(Encounter.start(workload.scenario(), store), workload.steps(turns)[0])
    assert audit(store)
    time(f"audit of {turns} turns", lambda: lambda: audit(store), 1)


def main():
    heading("work", "time")
    commands()
    questions()
    doors()
    auditing()


if __name__ == "__main__":
    main()
