"""Each rulebook's commands, reach and routes, beside Unbound Tales' on the same work."""

import random

from timing import duration, heading, race, row
from workload import BUDGET, cave, play, scenario, steps

from footfall.core import Act, Creature, Encounter, Map, Scenario

TURNS, ASKS, CROWD = 200, 200, 12

BOOKS = {
    "unbound": ("walk", lambda squares: {"speeds": {"walk": squares}}),
    "acidquest": ("move", lambda squares: {"speeds": {"walk": squares}}),
    "norova": ("move", lambda squares: {"stats": {"speed": 10 * (squares - 3)}}),
    "eternus": ("walk", lambda squares: {"stats": {"speed_bonus": 2 * (squares - 3)}}),
    "metanoia": ("move", lambda squares: {"speeds": {"walk": squares}}),
    "srd5": (None, lambda squares: {"speeds": {"walk": 5 * squares}}),
    "pf2": ("stride", lambda squares: {"speeds": {"walk": 5 * squares}, "stats": {"reactive_strike": True}}),
}
"""The action that moves a creature, if it needs one, and the sheet with which it grants so many squares."""


def commands(book):
    (action, sheet), base, (work, _) = BOOKS[book], scenario(), steps(TURNS)
    creatures = [Creature(id=creature.id, at=creature.at, **sheet(BUDGET)) for creature in base.creatures]
    setting = Scenario(map=base.map, creatures=creatures, rules=book)

    def prepare():
        game = Encounter.start(setting)
        return lambda: play(game, work, action)

    return prepare


def in_a_crowd(book):
    """A game in a cave, with a move of 12 squares open among six allies and six foes."""
    (action, sheet), rows = BOOKS[book], cave(64, seed=4)
    floor = [(x, y) for y in range(24, 41) for x in range(24, 41) if rows[y][x] == "."]
    places = [floor.pop(len(floor) // 2), *random.Random(1).sample(floor, CROWD)]
    creatures = [
        Creature(id=f"c{n}", at=at, side=("party", "foes")[n % 2], **sheet(12)) for n, at in enumerate(places)
    ]
    game = Encounter.start(Scenario(map=Map(rows=rows), creatures=creatures, rules=book))
    if action:
        game.submit(Act("c0", action))
    assert len(game.reachable("c0")) > 100
    return game


def reach(book):
    game = in_a_crowd(book)
    return lambda: lambda: [len(game.reachable("c0")) for _ in range(ASKS)]


def routes(book):
    game, goals = (
        in_a_crowd(book),
        random.Random(2).sample(sorted(in_a_crowd("unbound").reachable("c0")), 100),
    )
    return lambda: lambda: [game.route("c0", goals[n % len(goals)]) for n in range(ASKS)]


def main():
    works = {"a turn": (commands, TURNS), "reach, 12 squares": (reach, ASKS), "a route": (routes, ASKS)}
    heading("rulebook", *(title for work in works for title in (work, "against Unbound Tales")))
    columns = []
    for work, repeats in works.values():
        times = race(*map(work, BOOKS))
        columns += [duration(took / repeats) for took in times], [f"{took / times[0]:.2f}×" for took in times]
    for cells in zip(BOOKS, *columns, strict=True):
        row(*cells)


if __name__ == "__main__":
    main()
