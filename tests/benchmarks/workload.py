"""The shared work: 8 creatures on a 64 × 64 map with 15% mud; a turn is six single steps and its end."""

import random

from footfall.core import Act, Creature, EndTurn, Map, Move, Scenario

SIZE, BUDGET = 64, 18
START = [(26 + 3 * (i % 4), 28 + 6 * (i // 4)) for i in range(8)]
DIRECTIONS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
NAMES = [f"c{n}" for n in range(8)]


def is_mud(x, y):
    return (x * 7 + y * 13) % 20 < 3


def steps(turns):
    """(who, x, y) for a step and None for an end of turn; and where everyone ends up."""
    seed, at, out = 1, list(START), []
    for turn in range(turns):
        who, left = turn % 8, 6
        while left:
            seed = seed * 48271 % 2147483647
            dx, dy = DIRECTIONS[seed % 8]
            to = (at[who][0] + dx, at[who][1] + dy)
            if 24 <= to[0] < 40 and 24 <= to[1] < 40 and to not in at:
                at[who] = to
                out.append((who, *to))
                left -= 1
        out.append(None)
    return out, at


def scenario(size=SIZE, extra=()):
    rows = tuple("".join(".,"[is_mud(x, y)] for x in range(size)) for y in range(size))
    creatures = [Creature(id=id, at=at, speeds={"walk": BUDGET}) for id, at in zip(NAMES, START, strict=True)]
    return Scenario(map=Map(rows=rows), creatures=[*creatures, *extra])


def play(game, work, action="walk"):
    """Footfall needs an eighth command each turn, which the peers do not: the action that grants the move."""
    submit, who = game.submit, None
    for step in work:
        if step is None:
            submit(EndTurn(who))
            who = None
            continue
        if who is None:
            who = NAMES[step[0]]
            if action:
                submit(Act(who, action))
        submit(Move(who, [step[1:]]))


def positions(game):
    return [game.state.creatures[id].at[:2] for id in NAMES]


def cave(size, seed, walls=0.15, mud=0.15):
    """Rows with walls and mud scattered at random."""
    dice = random.Random(seed)
    return tuple("".join(dice.choices("#,.", (walls, mud, 1 - walls - mud), k=size)) for _ in range(size))
