"""A bot that plays a game of tag for both sides: `python docs/bot.py`.

The hounds close in, and the hare keeps away. Each tries its options on a fork, and keeps the best.
"""

from footfall.core import Act, Creature, Encounter, Map, Move, React, Scenario, Undo

WARREN = Scenario(
    map=Map(rows=("......,,....", "..##..,,..#.", "..#.......#.", "....~~..#...", "....~~..#...")),
    creatures=[
        Creature(id="hare", side="hares", at=(6, 2), speeds={"walk": 2}),
        Creature(id="fang", side="hounds", at=(0, 0), speeds={"walk": 3}),
        Creature(id="snap", side="hounds", at=(0, 4), speeds={"walk": 2, "swim": 2}),
    ],
)


def score(game: Encounter, who: str) -> float:
    """How well a creature stands: the hare far from its nearest foe, a hound close to it."""
    relations = [game.relation(who, other) for other in game.state.order]
    nearest = min(relation.distance for relation in relations if relation.hostile)
    return nearest if who == "hare" else -nearest


def carry_out(game: Encounter, move: Move) -> None:
    """Make a move. Whoever it provokes strikes, and stops the mover."""
    game.submit(move)
    while awaiting := game.state.awaiting:
        game.submit(React(awaiting[0], take=True, damage=1, halt=True))


def best_plan(game: Encounter, who: str) -> tuple[Act, Move] | None:
    """The action and move that leave a creature best placed, if any beats standing still."""
    trial = game.fork()
    best, plan = score(game, who), None
    for act in game.legal(who):
        if not isinstance(act, Act) or act.action not in ("step", "run"):
            continue
        trial.submit(act)
        for square in trial.reachable(who):
            move = Move(who, to=square)
            if trial.preview(move).provokes and who == "hare":
                continue  # It would never get there.
            future = trial.fork()
            carry_out(future, move)
            if (value := score(future, who)) > best:
                best, plan = value, (act, move)
        trial.submit(Undo())
    return plan


def is_caught(game: Encounter) -> bool:
    return all(game.relation(hound, "hare").in_reach for hound in ("fang", "snap"))


def play(game: Encounter, rounds: int = 12) -> None:
    while game.state.round <= rounds and not is_caught(game):
        who = game.state.turn
        if plan := best_plan(game, who):
            act, move = plan
            game.submit(act)
            carry_out(game, move)
            print(f"Round {game.state.round}: {who} {act.action}s to {game.state.creatures[who].at}.")
        game.submit(game.default_command())
    print("The hare is caught." if is_caught(game) else "The hare gets away.")


if __name__ == "__main__":
    play(Encounter.start(WARREN))
