"""Finds the squares that walls cut off from where a map is played, such as the rock around a cave."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from math import dist, floor

from ...events import Column, Line
from .canvas import Canvas, Span
from .geometry import crossed, nudged

_SMALLEST_CAVE = 0.05
"""As a share of the map. Less than that, walled in, is a pillar."""
_WIDEST_MOUTHS = 0.25


class _Regions:
    """The parts of a map between which some lines leave no straight step."""

    def __init__(self, canvas: Canvas, lines: list[Line]) -> None:
        edges = (edge for line in lines for edge in crossed(nudged(line)))
        self.edges = [edge for edge in edges if all(map(canvas.contains, edge))]
        breaks: list[set[int]] = [{0, canvas.width} for _ in range(canvas.height)]
        shut: list[set[int]] = [set() for _ in range(canvas.height)]
        for here, (x, y) in self.edges:
            (breaks if here[1] == y else shut)[y].add(x)
        self._breaks = list(map(sorted, breaks))
        self._firsts = [0, *accumulate(len(row) - 1 for row in breaks)]
        self._parents = list(range(self._firsts[-1]))
        for y in range(1, canvas.height):
            for start, end in pairwise(sorted(breaks[y - 1] | breaks[y])):
                if not shut[y].issuperset(range(start, end)):
                    self._parents[self.of((start, y))] = self.of((start, y - 1))
        self.spans: dict[int, list[Span]] = defaultdict(list)
        for y, row in enumerate(self._breaks):
            for start, end in pairwise(row):
                self.spans[self.of((start, y))].append((y, start, end))

    def of(self, column: Column) -> int:
        parents, (x, y) = self._parents, column
        n = self._firsts[y] + bisect(self._breaks[y], x) - 1
        while parents[n] != n:
            parents[n] = parents[parents[n]]
            n = parents[n]
        return n


def outdoors(canvas: Canvas) -> list[Span]:
    """What reaches the map's edge with every door shut."""
    regions = _Regions(canvas, [*canvas.walls, *(door.line for door in canvas.doors)])
    return [span for spans in regions.spans.values() if _mouths(spans, canvas) for span in spans]


def cut_off(canvas: Canvas) -> list[Span]:
    """A map is played beside its doors. If it has none, it is played in its caves."""
    regions = _Regions(canvas, canvas.walls)
    spans = regions.spans
    played = {regions.of(at) for door in canvas.doors for at in _beside(door.line) if canvas.contains(at)}
    played = played or _caves(spans, Counter(regions.of(at) for edge in regions.edges for at in edge), canvas)
    return [span for region in spans.keys() - played for span in spans[region]] if played else []


def _caves(spans: dict[int, list[Span]], walled: Counter[int], canvas: Canvas) -> set[int]:
    """The roomy regions that walls bound far more than the map's edge does, or else those with most wall."""
    least = _SMALLEST_CAVE * canvas.width * canvas.height
    roomy = [region for region in spans if sum(end - start for _, start, end in spans[region]) >= least]
    caves = {region for region in roomy if _mouths(spans[region], canvas) <= _WIDEST_MOUTHS * walled[region]}
    most = max((walled[region] for region in roomy), default=0)
    return caves or {region for region in roomy if walled[region] == most}


def _mouths(spans: list[Span], canvas: Canvas) -> int:
    """How much of the map's edge a region has."""
    rims = 0, canvas.height - 1
    return sum((start == 0) + (end == canvas.width) + (end - start) * (y in rims) for y, start, end in spans)


def _beside(door: Line) -> Iterator[Column]:
    for (x0, y0), (x1, y1) in pairwise(door):
        reach = 0.6 / dist((x0, y0), (x1, y1))
        for side in -reach, reach:
            yield floor((x0 + x1) / 2 + (y0 - y1) * side), floor((y0 + y1) / 2 + (x1 - x0) * side)
