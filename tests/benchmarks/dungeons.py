"""Questions as people really ask them, against release 0.1.0: a seat among 12 creatures, on thin walls.

Both releases must give the same answers.
"""

import random
from collections import deque
from itertools import count, pairwise
from math import cos, sin, tau

import numpy as np
import tcod.path
from release import core_of_release
from searching import costs_of, tcod_reach
from timing import VERSUS, heading, race, versus

from footfall import core

SIDE, PLACES, RELEASE = 60, 12, "release 0.1.0"
RELEASES = core, core_of_release()
_ceilings = count(30)


def dungeon(seed):
    """Rooms of 4 to 14 sides at any angle, each with two doorways; and some rubble."""
    dice, walls = random.Random(seed), []
    for left in range(0, SIDE, 15):
        for top in range(0, SIDE, 15):
            x, y, sides, turned = left + 7.5, top + 7.5, dice.randint(4, 14), dice.random()
            radii = [dice.uniform(4.5, 6.5) for _ in range(sides)]
            corners = [
                (x + r * cos(turned + tau * n / sides), y + r * sin(turned + tau * n / sides))
                for n, r in enumerate(radii)
            ]
            doorways = dice.sample(range(sides), 2)
            walls += [side for n, side in enumerate(pairwise([*corners, corners[0]])) if n not in doorways]
    rows = tuple("".join(dice.choices(".,", (19, 1), k=SIDE)) for _ in range(SIDE))
    return rows, tuple(walls)


def fights(release, rows, walls, seed):
    """Games all over a map that is new to this process. In each, a seat's creature has just begun to run."""
    dice, map = random.Random(seed), release.Map(rows=rows, walls=walls, ceiling=next(_ceilings) // 2)
    for _ in range(PLACES):
        x, y = dice.randrange(8, SIDE - 8), dice.randrange(8, SIDE - 8)
        squares = dice.sample([(x + dx, y + dy) for dx in range(-7, 8) for dy in range(-7, 8)], 12)
        creatures = [
            release.Creature(
                id=f"c{n}",
                at=at,
                side="party" if n < 5 else "foes",
                controller="ann" if n < 5 else None,
                speeds={"walk": 6, "fly": 4, "climb": 3},
                hidden=n == 11,
            )
            for n, at in enumerate(squares)
        ]
        game = release.Encounter.start(release.Scenario(map=map, creatures=creatures))
        game.submit(release.Act("c0", "run"))
        yield game.seat("ann")


def each(ask, subjects):
    return lambda: deque(map(ask, subjects), maxlen=0)


def first_reach(rows, walls):
    def contender(release, **how):
        return lambda: each(lambda seat: seat.reachable("c0", **how), list(fights(release, rows, walls, 1)))

    costs, starts = (
        costs_of(rows),
        [seat.state.creatures["c0"].at[:2] for seat in fights(core, rows, walls, 1)],
    )
    next(_ceilings)
    ours, theirs, in_c = race(
        *map(contender, RELEASES), lambda: each(lambda at: tcod_reach(costs, at), starts)
    )
    versus("first reach in a place", RELEASE, ours / PLACES, theirs / PLACES)
    versus("first reach in a place", "tcod Dijkstra (no thin walls)", ours / PLACES, in_c / PLACES)
    for how in "safe", "switching":
        ours, theirs = race(*(contender(release, **{how: True}) for release in RELEASES), rounds=3)
        versus(f"first {how} reach in a place", RELEASE, ours / PLACES, theirs / PLACES)


def warm_questions(rows, walls):
    tables = [list(fights(release, rows, walls, 2)) for release in RELEASES]
    paths = [seat.route("c0", max(reach := seat.reachable("c0"), key=reach.get)).path for seat in tables[0]]
    questions = {
        "reach as squares, by `dict`": lambda release, seat, path: dict(seat.reachable("c0")),
        "reach as squares, by `items`": lambda release, seat, path: dict(seat.reachable("c0").items()),
        "safe reach": lambda release, seat, path: dict(seat.reachable("c0", safe=True).items()),
        "switching reach": lambda release, seat, path: dict(seat.reachable("c0", switching=True).items()),
        "preview of the dearest move": lambda release, seat, path: (
            seat.preview(release.Move("c0", path)).cost
        ),
        "`legal`": lambda release, seat, path: len(seat.legal("c0")),
    }
    for name, ask in questions.items():

        def contender(release, seats, ask=ask):
            return lambda: lambda: [ask(release, seat, path) for seat, path in zip(seats, paths, strict=True)]

        contenders = list(map(contender, RELEASES, tables))
        assert contenders[0]()() == contenders[1]()(), name
        ours, theirs = race(*contenders)
        versus(name, RELEASE, ours / PLACES, theirs / PLACES)


def caverns(side, seed):
    """Rooms and winding passages, as on Moving AI's game maps."""
    dice, open = random.Random(seed), np.zeros((side, side), bool)
    rooms = sorted((dice.randrange(8, side - 8), dice.randrange(8, side - 8)) for _ in range(side // 5))
    for n, (x, y) in enumerate(rooms):
        open[
            max(1, y - dice.randint(3, 9)) : y + dice.randint(3, 7),
            max(1, x - dice.randint(3, 9)) : x + dice.randint(3, 7),
        ] = True
        for i, j in sorted(rooms[:n], key=lambda room: abs(room[0] - x) + abs(room[1] - y))[:1]:
            open[y : y + 2, i : x + 2] = open[min(y, j) : max(y, j) + 2, i : i + 2] = True
    return tuple("".join("#."[int(square)] for square in row) for row in open), rooms


def long_routes(side):
    (rows, rooms), dice = caverns(side, side), random.Random(3)
    trips = [
        (dice.choice(rooms[: len(rooms) // 3]), dice.choice(rooms[-len(rooms) // 3 :])) for _ in range(PLACES)
    ]

    def contender(release):
        walkers = [[release.Creature(id="a", at=start, speeds={"walk": 6})] for start, _ in trips]
        games = [
            release.Encounter.start(release.Scenario(map=release.Map(rows=rows), creatures=one))
            for one in walkers
        ]
        return lambda: (
            lambda: [game.route("a", goal).cost for game, (_, goal) in zip(games, trips, strict=True)]
        )

    contenders, compiled = (
        list(map(contender, RELEASES)),
        tcod.path.AStar(costs_of(rows).T.astype(np.int8), diagonal=1.5),
    )
    assert contenders[0]()() == contenders[1]()()
    ours, theirs, in_c = race(
        *contenders, lambda: each(lambda trip: compiled.get_path(*trip[0], *trip[1]), trips), rounds=3
    )
    versus(f"a route across {side}² caverns", RELEASE, ours / PLACES, theirs / PLACES)
    versus(f"a route across {side}² caverns", "tcod A* (cuts corners)", ours / PLACES, in_c / PLACES)


def main():
    heading(*VERSUS)
    first_reach(*dungeon(1))
    warm_questions(*dungeon(2))
    long_routes(80)
    long_routes(256)


if __name__ == "__main__":
    main()
