"""Each rulebook's commands and reach, beside Unbound Tales' on the same work."""

from timing import duration, heading, race, row
from workload import BUDGET, NAMES, cave, play, scenario, steps

from footfall.core import Act, Creature, Encounter, Map, Scenario

TURNS, ASKS = 200, 200

BOOKS = {
    "unbound": ("walk", lambda squares: {"speeds": {"walk": squares}}),
    "acidquest": ("move", lambda squares: {"speeds": {"walk": squares}}),
    "norova": ("move", lambda squares: {"stats": {"speed": 10 * (squares - 3)}}),
    "eternus": ("walk", lambda squares: {"stats": {"speed_bonus": 2 * (squares - 3)}}),
    "metanoia": ("move", lambda squares: {"speeds": {"walk": squares}}),
}
"""The action that moves a creature, and the sheet with which it grants so many squares."""


def commands(book):
    (action, sheet), base, (work, _) = BOOKS[book], scenario(), steps(TURNS)
    creatures = [Creature(id=creature.id, at=creature.at, **sheet(BUDGET)) for creature in base.creatures]
    setting = Scenario(map=base.map, creatures=creatures, rules=book)

    def prepare():
        game = Encounter.start(setting)
        return lambda: play(game, work, action)

    return prepare


def reach(book):
    (action, sheet), rows = BOOKS[book], cave(64, seed=4)
    runner = Creature(id=NAMES[0], at=(rows[32].index(".", 28), 32), **sheet(12))
    game = Encounter.start(Scenario(map=Map(rows=rows), creatures=[runner], rules=book))
    game.submit(Act(runner.id, action))
    assert len(game.reachable(runner.id)) > 100
    return lambda: lambda: [len(game.reachable(runner.id)) for _ in range(ASKS)]


def main():
    turns, asks = race(*map(commands, BOOKS)), race(*map(reach, BOOKS))
    heading(
        "rulebook",
        "a turn of 8 commands",
        "against Unbound Tales",
        "reach, 12 squares",
        "against Unbound Tales",
    )
    for book, turn, ask in zip(BOOKS, turns, asks, strict=True):
        row(
            book,
            duration(turn / TURNS),
            f"{turn / turns[0]:.2f}×",
            duration(ask / ASKS),
            f"{ask / asks[0]:.2f}×",
        )


if __name__ == "__main__":
    main()
