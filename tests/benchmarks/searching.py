"""Reach and routes, against tcod, SciPy and networkx. Every answer is checked against the peer's."""

import random
from collections import deque
from itertools import product

import networkx
import numpy as np
import tcod.path
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from timing import VERSUS, heading, race, versus
from workload import cave

from footfall.core import Act, Creature, Encounter, Map, Scenario

METRES, CEILING = 12, 30
TICKS = 2 * METRES + 1
LEVEL = [(dx, dy) for dx, dy in product((-1, 0, 1), repeat=2) if dx or dy]


def each(ask, subjects):
    """A contender that asks about every subject, and drops each answer as a table top would."""
    return lambda: lambda: deque(map(ask, subjects), maxlen=0)


def open_squares(rows, count, seed):
    dice, squares = random.Random(seed), []
    while len(squares) < count:
        x, y = dice.randrange(len(rows)), dice.randrange(len(rows))
        if rows[y][x] != "#":
            squares.append((x, y))
    return squares


def walker(map, at, mode="walk"):
    scenario = Scenario(
        map=map, creatures=[Creature(id="a", at=at, speeds={mode: METRES})], options={"upkeep": "none"}
    )
    game = Encounter.start(scenario)
    game.submit(Act("a", "walk", mode))
    return game


def level_edges(rows):
    """(x, y, dx, dy) for each step that neither enters a wall nor cuts a corner."""
    size = len(rows)
    for x, y, (dx, dy) in product(range(size), range(size), LEVEL):
        inside = 0 <= x + dx < size and 0 <= y + dy < size
        if inside and "#" not in (rows[y][x], rows[y + dy][x + dx], rows[y][x + dx], rows[y + dy][x]):
            yield x, y, dx, dy


def costs_of(rows):
    return np.array([[{"#": 0, ".": 1, ",": 2}[key] for key in row] for row in rows], dtype=np.int32)


def tcod_reach(costs, at):
    x, y = at
    left, top = max(0, x - METRES), max(0, y - METRES)
    window = costs[top : y + METRES + 1, left : x + METRES + 1]
    ticks = tcod.path.maxarray(window.shape, dtype=np.int32)
    ticks[y - top, x - left] = 0
    tcod.path.dijkstra2d(ticks, window, 2, 3, out=ticks)
    return ticks, left, top


def tcod_squares(costs, at):
    ticks, left, top = tcod_reach(costs, at)
    ys, xs = np.nonzero((ticks > 0) & (ticks <= TICKS))
    metres = (ticks[ys, xs] // 2).tolist()
    return {(x + left, y + top, 0): m for x, y, m in zip(xs.tolist(), ys.tolist(), metres, strict=True)}


def reach_on_foot(size):
    rows = cave(size, size)
    costs, map, starts = costs_of(rows), Map(rows=rows), open_squares(rows, 100, 1)
    for at in starts[:20]:  # tcod's steps cut corners, so the answers are compared under that option.
        scenario = Scenario(
            map=map, creatures=[Creature(id="a", at=at, speeds={"walk": METRES})], options={"corners": True}
        )
        assert dict(Encounter.start(scenario).reachable("a", "walk").items()) == tcod_squares(costs, at)
    games = [walker(map, at) for at in starts]

    def peer(find):
        return each(lambda at: find(costs, at), starts)

    first, theirs = race(each(lambda game: game.reachable("a"), games), peer(tcod_reach), rounds=1)
    versus(f"reach, {size}², first time in each place", "tcod Dijkstra", first / 100, theirs / 100)
    ours, theirs = race(each(lambda game: game.reachable("a"), games), peer(tcod_reach))
    versus(f"reach, 12 m, {size}²", "tcod Dijkstra", ours / 100, theirs / 100)
    ours, theirs = race(each(lambda game: dict(game.reachable("a").items()), games), peer(tcod_squares))
    versus(f"reach expanded to squares, {size}²", "tcod Dijkstra", ours / 100, theirs / 100)


def reach_in_flight(size=64):
    rows = cave(size, 3)
    layer, sources, targets, prices = size * size, [], [], []
    upright = [(x, y, 0, 0) for x, y in product(range(size), repeat=2) if rows[y][x] != "#"]
    for (x, y, dx, dy), dz in product([*level_edges(rows), *upright], (-1, 0, 1)):
        if dx or dy or dz:
            zs = np.arange(max(0, -dz), CEILING + 1 - max(0, dz))
            sources.append(zs * layer + y * size + x)
            targets.append((zs + dz) * layer + (y + dy) * size + x + dx)
            prices.append(
                np.full(len(zs), (6 if dx or dy else 4) if dz > 0 else (3 if dx and dy else 2), float)
            )
    nodes = layer * (CEILING + 1)
    graph = csr_matrix(
        (np.concatenate(prices), (np.concatenate(sources), np.concatenate(targets))), (nodes, nodes)
    )
    starts = [(x, y, 1 + n % 10) for n, (x, y) in enumerate(open_squares(rows, 20, 2))]
    games = [walker(Map(rows=rows), at, "fly") for at in starts]

    def scipy(at):
        return dijkstra(graph, indices=at[2] * layer + at[1] * size + at[0], limit=TICKS)

    contenders = each(lambda game: game.reachable("a"), games), each(scipy, starts)
    first, theirs = race(*contenders, rounds=1)
    versus("reach in flight, first time in each place", "SciPy Dijkstra", first / 20, theirs / 20)
    for game, at in zip(games, starts, strict=True):
        ticks = scipy(at)
        found = np.nonzero((ticks > 0) & (ticks <= TICKS))[0].tolist()
        assert game.reachable("a") == {
            (n % size, n % layer // size, n // layer): ticks[n] // 2 for n in found
        }
    ours, theirs = race(*contenders)
    versus("reach in flight, 12 m", "SciPy Dijkstra", ours / 20, theirs / 20)


def routes(size=128):
    rows, graph = cave(size, 4), networkx.DiGraph()
    for x, y, dx, dy in level_edges(rows):
        graph.add_edge(
            (x, y), (x + dx, y + dy), weight=(3 if dx and dy else 2) * (1 + (rows[y + dy][x + dx] == ","))
        )

    def estimate(a, b):
        dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
        return 2 * dx + dy if dx > dy else 2 * dy + dx

    dice, trips = random.Random(5), []
    for x, y in open_squares(rows, 400, 6):
        goal = x + dice.choice((-30, 30)), y + dice.randint(-30, 30)
        if len(trips) < 40 and goal in graph and (x, y) in graph and networkx.has_path(graph, (x, y), goal):
            trips.append((walker(Map(rows=rows), (x, y)), (x, y), goal))
    compiled = tcod.path.AStar(costs_of(rows).T.astype(np.int8), diagonal=1.5)
    contenders = (
        lambda: lambda: [game.route("a", goal) for game, _, goal in trips],
        lambda: lambda: [networkx.astar_path(graph, start, goal, estimate) for _, start, goal in trips],
        lambda: lambda: [compiled.get_path(*start, *goal) for _, start, goal in trips],
    )
    first, theirs, _ = (took / len(trips) for took in race(*contenders, rounds=1))
    versus("route of 30 squares, first time in each place", "networkx A*", first, theirs)
    for game, start, goal in trips:
        assert game.route("a", goal).cost == networkx.astar_path_length(graph, start, goal, estimate) // 2
    ours, theirs, in_c = (took / len(trips) for took in race(*contenders))
    versus("route of 30 squares", "networkx A*", ours, theirs)
    versus("route of 30 squares", "tcod A* (cuts corners)", ours, in_c)


def main():
    heading(*VERSUS)
    reach_on_foot(64)
    reach_on_foot(512)
    reach_in_flight()
    routes()


if __name__ == "__main__":
    main()
