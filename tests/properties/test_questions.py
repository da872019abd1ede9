"""Reach, routes and previews say exactly what a move would do."""

from heapq import heappop, heappush
from itertools import count, product

import pytest
from games import creature, every, foe, scenario, where
from hypothesis import given, settings, strategies as st
from properties.playing import (
    DIAGONALS,
    attempt,
    chance,
    in_every_book,
    legal_command,
    random_game,
    whole_path,
)

from footfall.core import Act, Encounter, Map, Move, Paint, React, Refused, Resolve, SetDoor

FEW = settings(max_examples=max(1, settings().max_examples // 4))
NEIGHBOURS = [way for way in product((-1, 0, 1), repeat=3) if any(way)]


def near(value):
    return pytest.approx(value, abs=1e-4)


def open_moves(rng, book, wanted, **options):
    """A game without traps or secrets, each time that it has a move open. Doors and paint change between."""
    game = random_game(rng, book, side=6, traps=False, secrets=False, **options)
    for _ in range(60):
        board = game.board
        column = rng.randrange(board.width), rng.randrange(board.height)
        rebuilding = [
            Paint(column, rng.choice(".#,~1")),
            SetDoor(f"door{rng.randint(0, 1)}", chance(rng, 0.5)),
        ]
        choose = whole_path if chance(rng, 0.1) else legal_command
        attempt(game, rng.choice(rebuilding) if chance(rng, 0.2) else choose(rng, game))
        if game.state.phase == "moving" and chance(rng, 0.5):
            yield game
            if not (wanted := wanted - 1):
                return


def unopposed(game, command):
    """The events of a command whose every reaction is declined, and every check passed."""
    events = list(game.submit(command).events)
    while (state := game.state).awaiting or state.rulings:
        answer = Resolve(state.rulings[0].who, True) if state.rulings else React(state.awaiting[0], False)
        events += game.submit(answer).events
    return events


def squares_of(game):
    board = game.board
    return product(range(board.width), range(board.height), range(-2, board.ceiling + 1))


def check_reach_against_moves(game, **how):
    who, fork = game.state.actor, game.fork()
    reach, accepted = game.reachable(who, **how), {}
    for square in sorted({*squares_of(game), *reach}):
        move = Move(who, to=square, **how)
        try:
            events = unopposed(fork, move)
        except Refused:
            assert square not in reach
            continue
        route, preview = game.route(who, square, **how), game.preview(move)
        assert route.affordable
        assert route.cost == near(preview.cost)
        assert route.path[-1] == square
        assert game.preview(Move(who, route.path)) == preview
        assert [p.who for p in preview.provokes] == [e.who for e in every("reaction_offered", events)]
        assert not (how.get("safe") and preview.provokes)
        assert preview.left == fork.state.creatures[who].left
        assert where(fork, who) == square
        tolls = sum(step.cost for step in preview.steps if step.mode)
        assert tolls + sum(getattr(event, "cost", 0) for event in events) == near(route.cost)
        accepted[square], fork = route.cost, game.fork()
    assert dict(reach) == near(accepted)
    assert len(reach) == len(accepted)
    assert all(square in reach and reach[square] == near(cost) for square, cost in accepted.items())


def is_free(game, who):
    me, *others = sorted(game.state.creatures.values(), key=lambda other: other.id != who)
    return not any(
        all(a < b + other.size and b < a + me.size for a, b in zip(me.at, other.at, strict=True))
        for other in others
    )


def by_single_steps(game):
    """Dijkstra's search, with no knowledge of the rules: it tries every step on a fork."""
    who, order = game.state.actor, count()
    queue, costs, done = [(0, next(order), 0, game)], {}, set()
    while queue:
        ticks, _, cost, here = heappop(queue)
        if (at := where(here, who)) in done:
            continue
        done.add(at)
        if here is not game and is_free(here, who):
            costs[at] = cost
        fork = here.fork()
        for way in NEIGHBOURS:
            there = tuple(map(sum, zip(at, way, strict=True)))
            try:
                steps = every("moved", unopposed(fork, Move(who, [there])))
            except Refused:
                continue
            paid = ticks + sum(sum(step.prices) for step in steps), cost + sum(step.cost for step in steps)
            heappush(queue, (paid[0], next(order), paid[1], fork))
            fork = here.fork()
    return costs


@FEW
@in_every_book
def test_a_square_is_reachable_exactly_when_a_move_to_it_is_accepted(book, rng):
    for game in open_moves(rng, book, 3):
        check_reach_against_moves(game, switching=chance(rng, 0.3), safe=chance(rng, 0.3))


@in_every_book
def test_reach_across_switches_is_the_same_by_either_search(book, rng):
    # Where nothing provokes, `safe` changes only which search is used.
    for game in open_moves(rng, book, 8, provoke="never"):
        who = game.state.actor
        assert game.reachable(who, switching=True) == game.reachable(who, switching=True, safe=True)


@in_every_book
def test_reach_equals_a_search_by_single_steps(book, rng):
    # A move closes at its last metre, so a free descent after that needs a whole path.
    for game in open_moves(rng, book, 3, descent=rng.choice(["full", "level"])):
        who = game.state.actor
        if game.state.creatures[who].mode not in ("jump", "teleport"):  # These take no steps.
            assert dict(game.reachable(who)) == near(by_single_steps(game))


@in_every_book
def test_reach_for_an_action_not_yet_begun_is_its_reach_once_begun(book, rng):
    game = random_game(rng, book, traps=False)
    for _ in range(15):
        for act in [c for c in game.legal() if isinstance(c, Act) and chance(rng, 0.3)]:
            fork = game.fork()
            fork.submit(act)
            if not fork.state.rulings:
                how = {name: getattr(act, name) for name in ("mode", "hold", "target", "seconds")}
                assert dict(game.reachable(act.who, act.action, **how)) == dict(fork.reachable(act.who))
        attempt(game, legal_command(rng, game))


@FEW
@pytest.mark.parametrize("diagonal", DIAGONALS)
@pytest.mark.parametrize(("size", "mode"), [(1, "walk"), (1, "fly"), (2, "walk"), (2, "fly"), (3, "walk")])
@given(rng=st.randoms(use_true_random=True))
def test_reach_is_exact_for_every_diagonal_and_size(diagonal, size, mode, rng):
    side = 5 + size if mode == "fly" else 9 + size
    rows = [rng.choices("." * 6 * size**2 + "#,,~1", k=side) for _ in range(side)]
    for x, y in product(range(1, 3 + size), range(2, 2 + size)):
        rows[y][x] = "."
    mover = creature("ada", 2, 2, size=size, speeds={mode: rng.randint(2, 4 if mode == "fly" else 7)})
    others = creature("ally", 1, 2), foe("orc", 2 + size, 2)
    map = Map(rows=tuple("".join(row) for row in rows), ceiling=size + 1)
    game = Encounter.start(scenario(mover, *others, map=map, diagonal=diagonal))
    game.submit(Act("ada", "walk"))
    check_reach_against_moves(game)
    assert dict(game.reachable("ada")) == near(by_single_steps(game))


@FEW
@pytest.mark.parametrize("diagonal", DIAGONALS)
@given(rng=st.randoms(use_true_random=True))
def test_reach_and_routes_stay_exact_across_a_wide_map_as_it_changes(diagonal, rng):
    x, y = rng.randrange(70), rng.randrange(70)
    rows = [rng.choices(".....#,", k=70) for _ in range(70)]
    rows[y][x] = "."
    map = Map(rows=tuple("".join(row) for row in rows), ceiling=0)
    game = Encounter.start(
        scenario(creature("ada", x, y, walk=rng.randint(4, 9)), map=map, diagonal=diagonal)
    )
    game.submit(Act("ada", "walk"))
    for _ in range(2):
        truth = by_single_steps(game)
        assert dict(game.reachable("ada")) == near(truth)
        assert {square: game.route("ada", square).cost for square in truth} == near(truth)
        for _ in range(6):
            attempt(game, Paint((x + rng.randint(-3, 3), y + rng.randint(-3, 3)), rng.choice(".#,")))
