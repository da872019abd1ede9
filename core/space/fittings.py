"""A board's thin walls and doors: how they are added and taken away, and how they look to a seat.

A wall is kept whole under a door that is `inset` in it, so that a secret door leaves no mark on it.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import dist

from msgspec.structs import replace

from ...events import Door, Line, Map, Storey, Value, Wall
from .lines import joined, point_on, split
from .walls import Walls, span


def as_wall(wall: Line | Wall | Door) -> Wall:
    if isinstance(wall, Door):
        return Wall(wall.line, wall.bottom, wall.top, wall.window)
    return wall if isinstance(wall, Wall) else Wall(wall)


def _shared(a: Wall | Door, b: Wall | Door) -> tuple[int | None, int | None]:
    """The bottom and top of the altitudes that both fill."""
    return max(a, b, key=lambda one: span(one)[0]).bottom, min(a, b, key=lambda one: span(one)[1]).top


def overlap(a: Wall | Door, b: Wall | Door) -> bool:
    """Whether one lies along the other, at some altitude."""
    return span(a)[0] < span(b)[1] and span(b)[0] < span(a)[1] and bool(split(a.line, b.line)[1])


def _without(wall: Wall, gap: Wall | Door) -> Iterator[Wall]:
    beside, within = split(wall.line, gap.line)
    yield from (replace(wall, line=line) for line in beside)
    for line in within:
        if span(wall)[0] < span(gap)[0]:
            yield replace(wall, line=line, top=gap.bottom)
        if span(gap)[1] < span(wall)[1]:
            yield replace(wall, line=line, bottom=gap.top)


def cut(walls: tuple[Wall, ...], gaps: Iterable[Wall | Door]) -> tuple[Wall, ...]:
    if not (gaps := list(gaps)):
        return walls
    index, parts = Walls(Fittings(walls)), [[wall] for wall in walls]
    for gap in gaps:
        for n in index.around(gap.line):
            parts[n] = [
                new for old in parts[n] for new in (_without(old, gap) if overlap(old, gap) else [old])
            ]
    return tuple(wall for part in parts for wall in part)


class Fittings(Value, frozen=True, cache_hash=True, dict=True):
    """Here a `bottom` or `top` of None has no end."""

    walls: tuple[Wall, ...] = ()
    doors: tuple[Door, ...] = ()

    @cached_property
    def _index(self) -> Walls:
        return Walls(Fittings(self.walls))

    def stands_as(self, other: "Fittings") -> bool:
        """Whether they differ in nothing but locks."""
        own, its = ([replace(door, locked=False) for door in one.doors] for one in (self, other))
        return own == its and self.walls == other.walls

    def along(self, other: Wall | Door) -> list[Wall]:
        """The walls that something lies along."""
        near = ((self.walls[n], segments) for n, segments in self._index.around(other.line).items())
        return [
            wall for wall, lines in near if any(overlap(replace(wall, line=line), other) for line in lines)
        ]

    def unwalled(self, door: Door) -> tuple[Wall, ...]:
        """The wall that would have to be added to fill a doorway."""
        return cut((as_wall(door),), self.along(door))

    def matched(self, door: Door) -> Door:
        """An inset door is no taller than its wall, and a secret one is like the wall around it."""
        if not (door.inset or door.hidden):
            return door
        walls = self.along(replace(door, line=_lengthened(door.line)))
        if (wall := max(walls, key=lambda wall: len(range(*span(wall))), default=None)) is None:
            return door
        bottom, top = (wall.bottom, wall.top) if door.hidden and not self.along(door) else _shared(door, wall)
        return replace(door, bottom=bottom, top=top, window=wall.see_through if door.hidden else door.window)

    @cached_property
    def standing(self) -> "Fittings":
        """With the doorways cut out of the walls."""
        return Fittings(cut(self.walls, (door for door in self.doors if door.inset)), self.doors)

    @cached_property
    def in_sight(self) -> "Fittings":
        """With a wall in place of each secret door."""
        fillings = [wall for door in self.doors if door.hidden for wall in self.unwalled(door)]
        return Fittings(_mended(self.walls, fillings), tuple(door for door in self.doors if not door.hidden))

    @cached_property
    def outline(self) -> tuple[Line | Wall, ...]:
        """The standing walls as callers see them: a plain one is only its line."""
        return tuple(wall.line if wall == Wall(wall.line) else wall for wall in self.standing.walls)


def _mended(walls: tuple[Wall, ...], fillings: list[Wall]) -> tuple[Wall, ...]:
    """Each filling becomes part of the walls that it continues, so that neither joins nor order show it."""
    every = [*walls, *fillings]
    index, moved = Walls(Fittings(tuple(every))), dict[int, int]()
    for filling, wall in enumerate(fillings, len(walls)):
        for other in index.around(wall.line):
            first, second = sorted(_followed(moved, n) for n in (filling, other))
            a, b = every[first], every[second]
            if first < second and replace(a, line=b.line) == b and (line := joined(a.line, b.line)):
                every[first], moved[second] = replace(a, line=line), first
    mended = [wall for n, wall in enumerate(every[: len(walls)]) if n not in moved]
    for n in range(len(walls), len(every)):  # One that continues nothing goes anywhere.
        if n not in moved:
            mended.insert(hash(every[n].line) % (len(mended) + 1), every[n])
    return tuple(mended)


def _followed(moved: dict[int, int], n: int) -> int:
    while n in moved:
        n = moved[n]
    return n


def _lengthened(line: Line) -> Line:
    ends = (line[1], line[0]), (line[-2], line[-1])
    before, after = (point_on(a, b, 1 + 0.25 / (dist(a, b) or 1)) for a, b in ends)
    return before, *line, after


def with_doorways(map: Map) -> Map:
    """A new game's map: each door that is drawn over a wall is a way through. A stored map stays as it is."""
    layers: list[Map | Storey] = [map, *map.storeys]
    if not any(layer.doors for layer in layers):
        return map
    walls = Fittings(tuple(Wall(as_wall(wall).line) for layer in layers for wall in layer.walls))

    def doors(layer: Map | Storey) -> tuple[Door, ...]:
        return tuple(replace(door, inset=bool(walls.along(door))) for door in layer.doors)

    return replace(map, doors=doors(map), storeys=tuple(replace(s, doors=doors(s)) for s in map.storeys))
