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
    """The squares that it needs room for."""
    size = max(1, creature.size - ("squeezing" in creature.conditions))
    return set(product(*(range(n, n + size) for n in creature.at)))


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


def is_tiny(creature):
    return creature.stats.get("size_class") == "tiny"


def overlap(a, b):
    return gap(a, b) < 1 and locale(a) == locale(b) and not (rides(a) or rides(b))


def clash(game, a, b):
    """Whether two creatures are in one square, and may not stay so."""
    rules, tiny = game.rules, [is_tiny(a), is_tiny(b)]
    if game.rulebook.name == Crowded.name:
        friends = {a.id, b.id} <= FRIENDS
    else:
        friends = rules.tiny_per_square > 1 if all(tiny) else any(tiny) and rules.tiny_with_larger
    return overlap(a, b) and not friends


def rides(creature):
    return creature.link and creature.link.kind == "rider"


def is_free(game, who):
    others = dict(game.state.creatures)
    mover = others.pop(who)
    met = [other for other in others.values() if overlap(mover, other)]
    counted = is_tiny(mover) and game.rulebook.name != Crowded.name
    if counted and sum(map(is_tiny, met)) >= game.rules.tiny_per_square:
        return False
    return not any(clash(game, mover, other) for other in met)
