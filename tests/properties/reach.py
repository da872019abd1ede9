"""Checks that reach, routes and previews say exactly what a move would do."""

from heapq import heappop, heappush
from itertools import count, product

import pytest
from games import every, where
from properties.squares import is_free

from footfall.core import Change, Detach, Move, React, Refused, RemoveTrap, Resolve, Reveal, StandingOrder

NEIGHBOURS = [way for way in product((-1, 0, 1), repeat=3) if any(way)]


def near(value):
    return pytest.approx(value, abs=1e-4)


def without_surprises(game):
    """A fork with no trap, no standing order and nobody hidden, so that a move ends where it was sent."""
    fork = game.fork("other dice")
    for trap in game.board.traps:
        fork.submit(RemoveTrap(trap.at))
    for creature in game.state.creatures.values():
        if creature.hidden:
            fork.submit(Reveal(creature.id))
        if creature.standing_order != "ask":
            fork.submit(StandingOrder(creature.id, "ask"))
    return fork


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
        for way in NEIGHBOURS if here.state.creatures[who].action else ():  # An explorer could begin anew.
            there = tuple(map(sum, zip(at, way, strict=True)))
            try:
                steps = every("moved", unopposed(fork, Move(who, [there])))
            except Refused:
                continue
            paid = ticks + sum(sum(step.prices) for step in steps), cost + sum(step.cost for step in steps)
            heappush(queue, (paid[0], next(order), paid[1], fork))
            fork = here.fork()
    return costs


def check_reach_against_steps(game):
    """It first takes away what makes a whole path differ from its steps, so give it a fork."""
    state, who = game.state, game.state.actor
    if state.creatures[who].stats.get("tunnels"):  # A path is priced on the ground as it was before it.
        game.submit(Change(who, stats={"tunnels": False}))
    for other in state.creatures.values():  # It is also priced with a dragged creature where that was.
        if other.link and (other.link.to, other.link.kind) == (who, "dragged"):
            game.submit(Detach(other.id))
    if who != state.turn:  # No command may then end inside an ally, though a path may go through one.
        for other in state.order:
            stats = {"size_class": "medium", "incapacitated": False}
            game.submit(Change(other, side="party" if other == who else "foes", stats=stats))
    if game.state.creatures[who].action:  # Those changes may have ended the move.
        assert dict(game.reachable(who)) == near(by_single_steps(game))
