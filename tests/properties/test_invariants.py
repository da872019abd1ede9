"""What is true after every command of every game."""

from itertools import combinations, product

from games import every, picture
from properties.playing import attempt, in_every_book, played, random_command, random_game

from footfall.core import Refused


def tile_at(board, x, y):
    assert 0 <= x < board.width
    assert 0 <= y < board.height
    return dict(board.painted).get((x, y)) or board.legend[board.rows[y][x]]


def is_solid(tile, z):
    return z not in tile.tunnels and (tile.wall or z < tile.floor - max(0, int(tile.water) - 1))


def body(creature):
    return set(product(*(range(n, n + creature.size) for n in creature.at)))


def might_have_a_hold(board, creature):
    """Thin walls are holds too, and are left to the rules' own tests."""
    beside = {(x + dx, y + dy) for x, y, _ in body(creature) for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]}
    tiles = [tile_at(board, x, y) for x, y in beside if 0 <= x < board.width and 0 <= y < board.height]
    return board.walls or board.doors or any(tile.wall or tile.floor >= creature.at[2] for tile in tiles)


@in_every_book
def test_no_two_creatures_rest_in_one_square(book, rng):
    game = random_game(rng, book)
    for _ in played(rng, game):
        state = game.state
        passing = state.actor if state.phase in ("moving", "reaction", "ruling") else None
        for a, b in combinations(state.creatures.values(), 2):
            assert passing in (a.id, b.id) or not body(a) & body(b)


@in_every_book
def test_nobody_is_in_a_solid_or_held_up_by_nothing(book, rng):
    game = random_game(rng, book)
    for _ in played(rng, game):
        board = game.board
        for creature in game.state.creatures.values():
            z, tiles = creature.at[2], [tile_at(board, x, y) for x, y, _ in body(creature)]
            assert z + creature.size - 1 <= board.ceiling
            if any(is_solid(tile_at(board, x, y), z) for x, y, z in body(creature)):
                assert creature.mode == "dig"
            elif z > max(tile.floor for tile in tiles) and not any(is_solid(tile, z - 1) for tile in tiles):
                flies = creature.mode == "fly" and creature.speeds.get("fly")
                leaps = creature.mode in ("jump", "teleport") and creature.action
                assert (
                    flies
                    or leaps
                    or (creature.mode in ("climb", "dig") and might_have_a_hold(board, creature))
                )


@in_every_book
def test_no_budget_is_overspent(book, rng):
    game = random_game(rng, book)
    before = game.state
    for commit in played(rng, game):
        state = game.state
        assert all(left >= 0 for creature in state.creatures.values() for left in creature.pools.values())
        if not any(every(kind, commit.events) for kind in ("move_opened", "mode_switched", "move_adjusted")):
            paid = [
                event for kind in ("moved", "jumped", "teleported") for event in every(kind, commit.events)
            ]
            for who in {event.who for event in paid if event.cost}:
                cost = sum(event.cost for event in paid if event.who == who)
                assert cost <= before.creatures[who].left + 1e-5
                if left := who in state.creatures and state.creatures[who].left:
                    assert abs(before.creatures[who].left - cost - left) < 1e-5
        before = state


@in_every_book
def test_no_game_gets_stuck(book, rng):
    game = random_game(rng, book)
    for _ in played(rng, game):
        assert any(hasattr(command, "who") for command in game.legal())
        fork = game.fork("other dice")
        answers = (fork.submit(fork.default_command()) for _ in range(40))
        assert any(every("turn_started", commit.events) for commit in answers)


@in_every_book
def test_a_refusal_changes_nothing_and_says_why(book, rng):
    game = random_game(rng, book)
    for _ in range(80):
        before = game.version, game.hash, picture(game)
        command = random_command(rng, game)
        assert (game.version, game.hash, picture(game)) == before, "a question changed the game"
        if isinstance(answer := attempt(game, command), Refused):
            assert (game.version, game.hash, picture(game)) == before
            assert answer.message
            assert answer.rule
        else:
            assert answer.version == game.version == before[0] + 1


@in_every_book
def test_every_legal_command_is_accepted(book, rng):
    game = random_game(rng, book)
    for _ in played(rng, game, 20):
        for command in game.legal():
            assert game.fork("other dice").submit(command).version == game.version + 1
