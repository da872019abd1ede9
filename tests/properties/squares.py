"""Who is where, and in what, worked out with no help from the rules."""

from itertools import product

from properties.scenarios import FRIENDS, Crowded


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


def gap(a, b):
    """The steps from one body to another: 1 if they are side by side."""
    return max(max(i - j - b.size, j - i - a.size) + 1 for i, j in zip(a.at, b.at, strict=True))


def locale(creature):
    return creature.place or "earth", creature.era or "present", creature.dimension or "home"


def clash(board, a, b):
    """Whether two creatures are in one square, and may not stay so."""
    friends = board.rulebook == Crowded.name and {a.id, b.id} <= FRIENDS
    return gap(a, b) < 1 and locale(a) == locale(b) and not (friends or rides(a) or rides(b))


def rides(creature):
    return creature.link and creature.link.kind == "rider"


def is_free(game, who):
    board, creatures = game.board, game.state.creatures
    return not any(clash(board, creatures[who], creatures[other]) for other in creatures if other != who)
