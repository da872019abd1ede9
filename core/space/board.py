"""The board: a map with the host's edits. It never changes once made."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ...events import LEGEND, Column, Door, Map, Place, Square, Tile, Value, Wall
from .cache import Cache, K, V
from .fittings import Fittings
from .gaps import Filling, filled, fillings
from .layout import Layout
from .space import OUTSIDE, Space
from .storeys import Stack, bed, fold, tiles_in
from .walls import Walls, columns_near


class Edits(Value):
    """How a board differs from its map."""

    doors: tuple[str, ...] = ()
    """Those that are open where the fittings have them closed, or the other way round."""
    tiles: tuple[tuple[Place, Tile], ...] = ()
    """Each by its `spot`."""
    fittings: Fittings | None = None
    """All the walls and doors, once any has changed in more than being open."""


class Derived(Cache[Any, Any]):
    """`board.derived[make, key]` is `make(board, key)`, made once and shared by every game on that board."""

    def __init__(self, board: "Board") -> None:
        self._board = board

    def __missing__(self, key: tuple[Callable[["Board", K], V], K]) -> V:
        made: V = self.keep(key, key[0](self._board, key[1]), 50_000)
        return made

    if TYPE_CHECKING:

        def __getitem__(self, key: tuple[Callable[["Board", K], V], K]) -> V: ...


class Board(Space):
    """It keeps under 30 attributes, past which CPython reads each one more slowly."""

    def __init__(self, map: Map) -> None:
        self.map, self.ceiling = map, map.ceiling
        self.layout = layout = Layout(map)
        self.grid, self.storeys = layout.layers[0], layout.storeys
        self.width, self.height = len(self.grid[0]), len(self.grid)
        self.kinds: Mapping[str, Any] = self.legend
        """What each character of `grid` stands for: a tile or, where there are storeys, a stack of them."""
        if self.storeys:
            self.grid, self.kinds = fold(layout.layers, self.storeys, self.legend)
            self._mapped = tiles_in(self.kinds.values())
        else:
            usual = (tile for key, tile in LEGEND.items() if any(key in row for row in map.rows))
            self._mapped = [*map.legend.values(), *usual]
        self._variants: Cache[Edits, Board] = Cache()
        self._original = self
        self._fit(layout.fittings)
        self._apply(Edits())

    @property
    def rows(self) -> tuple[str, ...]:
        """The ground's."""
        return self.layout.layers[0]

    @property
    def legend(self) -> dict[str, Tile]:
        return self.layout.legend

    @property
    def marked_traps(self) -> list[Place]:
        return self.layout.marked_traps

    def _fit(self, fittings: Fittings, alike: "Board | None" = None) -> None:
        """A board whose walls and doors stand `alike` lends it all that has been worked out from them."""
        self.fittings, self.doors = fittings, {door.id: door for door in fittings.doors}
        bare = not (fittings.walls or fittings.doors)
        self.walls = alike.walls if alike else None if bare else Walls(fittings.standing)
        self.has_secrets = any(door.hidden for door in fittings.doors)
        self.levels = sorted({*self.storeys, *(self.walls.levels if self.walls else ())})
        self.unedited: Board = alike or self
        """The board with the same fittings, locks aside, and no other edits."""

    def _apply(self, edits: Edits) -> None:
        self.edits = edits
        self.painted: dict[Any, Any] = self._stacks(edits.tiles) if self.storeys else dict(edits.tiles)
        """By column, what takes the place of its kind."""
        toggled = set(edits.doors)
        self.open_doors = {id for id, door in self.doors.items() if door.open != (id in toggled)}
        self.edited: set[Column] = set(self.painted).union(
            *(columns_near(self.doors[id].line) for id in toggled)
        )
        """Away from these columns, the board is the same as `unedited`."""
        tiles = [*self._mapped, *tiles_in({id(kind): kind for kind in self.painted.values()}.values())]
        self.slippery = any(tile.slippery or tile.strong for tile in tiles)
        self.ladders = any(tile.ladder for tile in tiles)
        self.wet = any(tile.water for tile in tiles)
        self.lowest = min((0, *(z for tile in tiles for z in (bed(tile), *tile.tunnels))))
        self.highest = max((0, *self.levels, *(z for tile in tiles for z in (tile.floor, *tile.tunnels))))
        self.tunnelled = any(tile.tunnels for tile in tiles)
        self.derived = Derived(self)

    def _stacks(self, painted: tuple[tuple[Place, Tile], ...]) -> dict[Column, Stack]:
        columns: dict[Column, list[Tile]] = {}
        for (x, y, *storey), tile in painted:
            tiles = columns.setdefault((x, y), list(self.kinds[self.grid[y][x]].tiles))
            tiles[self._layer(*storey)] = tile
        stacks = {tiles: Stack.of(tiles, self.storeys) for tiles in set(map(tuple, columns.values()))}
        return {column: stacks[tuple(tiles)] for column, tiles in columns.items()}

    # Other boards

    def with_edits(self, edits: Edits) -> "Board":
        """Recent variants are kept, so closing a door again finds its steps already priced."""
        if edits == self._original.edits:
            return self._original
        if (board := self._variants.get(edits)) is None:
            if edits.fittings and not (edits.doors or edits.tiles):
                board = copy(self._original)
                board._fit(edits.fittings, self.unedited if edits.fittings.stands_as(self.fittings) else None)
            else:
                board = copy(self.with_edits(Edits(fittings=edits.fittings)))
            board._apply(edits)
            self._variants.keep(edits, board, 1_000_000 + 200 * len(edits.tiles))
        return board

    def with_door(self, door: str, open: bool) -> "Board":
        toggled = set(self.edits.doors) - {door} | ({door} if open != self.doors[door].open else set())
        return self.with_edits(replace(self.edits, doors=tuple(sorted(toggled))))

    def with_fittings(self, fittings: Fittings) -> "Board":
        """A door that stays is as open as it was."""
        stays = {door.id: door.open for door in fittings.doors if door.id in self.doors}
        toggled = sorted(id for id, open in stays.items() if open != (id in self.open_doors))
        return self.with_edits(Edits(tuple(toggled), self.edits.tiles, fittings))

    def with_walls(self, walls: tuple[Wall, ...]) -> "Board":
        return self.with_fittings(Fittings(walls, self.fittings.doors))

    def with_doors(self, doors: Mapping[str, Door | None]) -> "Board":
        """With doors put in, or taken out, by id."""
        return self.with_fittings(
            Fittings(self.fittings.walls, tuple(filter(None, {**self.doors, **doors}.values())))
        )

    def with_tiles(self, spots: tuple[Place, ...], tile: Tile) -> "Board":
        return self.repainted(dict.fromkeys(spots, tile))

    def with_tunnels(self, squares: tuple[Square, ...]) -> "Board":
        dug: dict[Place, Tile] = {}
        for square in squares:
            tile = dug.get(spot := self.spot(*square), self.tile(*square))
            dug[spot] = replace(tile, tunnels=(*tile.tunnels, square[2]))
        return self.repainted(dug)

    def repainted(self, tiles: Mapping[Place, Tile]) -> "Board":
        """With other tiles, each by its `spot`."""
        return self.with_edits(replace(self.edits, tiles=tuple({**dict(self.edits.tiles), **tiles}.items())))

    def in_sight(self, taken: Iterable[Square]) -> "Board":
        """As seats know it. A secret door is a thin wall, unless it fills a gap that is not seen `taken`."""
        if not self.has_secrets:
            return self
        gaps = self.derived[Board._gaps, None]
        spots = {self.spot(*square) for square in taken} if gaps else ()
        solid = tuple(id for id, gap in gaps.items() if not any(spot in spots for spot, _ in gap))
        return self.derived[Board._without_secrets, solid]

    def _gaps(self, _: None) -> dict[str, list[Filling]]:
        secret = (door for door in self.doors.values() if door.hidden and not door.inset)
        return {door.id: gap for door in secret if (gap := list(fillings(self.layout, door)))}

    def _without_secrets(self, solid: tuple[str, ...]) -> "Board":
        if not solid:
            return self.with_fittings(self.fittings.in_sight)
        thin, gaps = self.with_doors(dict.fromkeys(solid)), self.derived[Board._gaps, None]
        walled = self._original.derived[Board._filled, tuple(square for id in solid for square in gaps[id])]
        return walled.with_edits(thin.with_fittings(thin.fittings.in_sight).edits)

    def _filled(self, gaps: tuple[Filling, ...]) -> "Board":
        return Board(filled(self.map, gaps))

    # Tiles

    def tile(self, x: int, y: int, z: int = 0) -> Tile:
        if not (0 <= x < self.width and 0 <= y < self.height):
            return OUTSIDE
        kind = (self.painted and self.painted.get((x, y))) or self.kinds[self.grid[y][x]]
        return kind.at(z).tile if self.storeys else kind  # type: ignore[no-any-return]

    def spot(self, x: int, y: int, z: int = 0) -> Place:
        if not self.storeys or self.tile(x, y) is OUTSIDE:
            return x, y
        storey = (self.painted.get((x, y)) or self.kinds[self.grid[y][x]]).at(z).storey
        return (x, y) if storey is None else (x, y, storey)

    def given(self, spot: Place) -> Tile:
        """The tile that a storey has in a column, even if it is open air."""
        x, y, *storey = spot
        if not self.storeys:
            return self.tile(x, y)
        stack: Stack = self.painted.get((x, y)) or self.kinds[self.grid[y][x]]
        return stack.tiles[self._layer(*storey)]

    def _layer(self, storey: int | None = None) -> int:
        return 0 if storey is None else self.storeys.index(storey) + 1
