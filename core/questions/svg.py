"""A game as an SVG picture, which is how it shows itself in a notebook."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape

from ...events import NEUTRAL, Line, Tile
from .answers import BoardState, CreatureState, Situation
from .floor_plan import FloorPlan, Storeys, floor_plan

SQUARE = 40
WIDEST = 720
SIDES = "#2563c9", "#c8372d", "#1f8a54", "#8b46c4", "#c46a10", "#0e8a99", "#b8367f", "#66701c"
INK, FLOOR, GREY, AIR, GLASS = "#343944", "#efe6d2", "#6b7280", "#f4f8fb", "#3f9bc9"

_LABEL = f'font-weight="700" fill="{INK}" stroke="#fff" stroke-width="3" paint-order="stroke"'
_RUNS = re.compile(r"(.)\1*", re.DOTALL)
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def tile_colour(tile: Tile) -> str:
    """Higher ground is darker."""
    if tile.air:
        return AIR
    if tile.wall:
        return INK
    if tile.water:
        return "#7db4d8" if tile.water >= 1 else "#b5d8e6"
    if tile.slippery:
        return "#d9eef0"
    if tile.difficult:
        return "#c5c08a"
    if tile.floor < 0:
        return "#a9a49c"
    return (FLOOR, "#e2d1ae", "#d6bf95", "#c9ad7e", "#bd9c6a")[min(tile.floor, 4)]


def svg(board: BoardState, state: Situation) -> str:
    """One unit of the picture is one square. It shows the storey of the creature that is acting."""
    storeys, actor = (
        Storeys(board),
        state.creatures.get(state.actor) or next(iter(state.creatures.values()), None),
    )
    plan = floor_plan(board, storeys.around(actor.at) if actor else None)
    scale = min(SQUARE, WIDEST / max(board.width, board.height))
    sides = list(dict.fromkeys(creature.side for creature in state.creatures.values()))
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" '
        f'viewBox="0 0 {board.width * SQUARE} {board.height * SQUARE}" '
        f'width="{board.width * scale:.0f}" height="{board.height * scale:.0f}" role="img" '
        'font-family="system-ui, sans-serif" text-anchor="middle">',
        f"<title>{_text(board.title or board.rulebook)}: round {state.round}, {state.phase}</title>",
        f'<g transform="scale({SQUARE})">',
        *_ground(plan),
        *(_grid(board) if scale >= 8 else ()),
        *_fittings(plan),
        "</g>",
    ]
    for creature in sorted(state.creatures.values(), key=lambda creature: creature.at[2]):
        colour = GREY if creature.side == NEUTRAL else SIDES[sides.index(creature.side) % len(SIDES)]
        if storeys.shows(plan.storey, creature.at):
            parts += _token(creature, colour, board, active=creature.id == state.turn)
    if plan.name:
        parts.append(
            f'<text transform="scale({SQUARE / scale:g})" x="6" y="16" font-size="13" text-anchor="start" '
            f"{_LABEL}>On {_text(plan.name)}</text>"
        )
    return "".join([*parts, "</svg>"])


def _text(words: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", words))


def _ground(plan: FloorPlan) -> Iterator[str]:
    """One path for each colour, made of runs of squares, so that a large map stays small."""
    yield f'<rect width="{len(plan.rows[0])}" height="{len(plan.rows)}" fill="{FLOOR}"/>'
    colours = {key: tile_colour(tile) for key, tile in plan.legend.items()}
    runs = defaultdict[str, list[str]](list)
    for y, row in enumerate(plan.rows):
        for run in _RUNS.finditer(row):
            if (colour := colours[run[1]]) != FLOOR:
                runs[colour].append(f"M{run.start()} {y}h{len(run[0])}v1H{run.start()}z")
    for colour, path in runs.items():
        yield f'<path fill="{colour}" shape-rendering="crispEdges" d="{"".join(path)}"/>'
    for (x, y), tile in plan.painted.items():
        yield f'<rect x="{x}" y="{y}" width="1" height="1" fill="{tile_colour(tile)}"/>'


def _grid(board: BoardState) -> Iterator[str]:
    across = "".join(f"M0 {y}H{board.width}" for y in range(board.height + 1))
    down = "".join(f"M{x} 0V{board.height}" for x in range(board.width + 1))
    yield f'<path stroke="{INK}" stroke-opacity=".18" stroke-width=".025" d="{across}{down}"/>'


def _fittings(plan: FloorPlan) -> Iterator[str]:
    for walls, more in (plan.walls, ""), (plan.low_walls, ' stroke-opacity=".45"'):
        for colour, clear in (INK, False), (GLASS, True):
            if lines := [wall.line for wall in walls if wall.see_through == clear]:
                yield _lines(lines, colour, more)
    for door in plan.doors:
        dashes = ' stroke-dasharray=".05 .2"' if door.open else ""
        colour = (
            "#8b46c4" if door.hidden else "#b3261e" if door.locked else GLASS if door.window else "#a8621f"
        )
        yield _lines([door.line], colour, dashes)
    for trap in plan.traps:
        (x, y), opacity = trap.at[:2], 0.4 if trap.hidden else 1
        yield f'<path fill="#b3261e" opacity="{opacity}" d="M{x} {y}m.5 .25l.27 .47h-.54z"/>'


def _lines(lines: Iterable[Line], colour: str, more: str = "") -> str:
    path = "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in line) for line in lines)
    return f'<path fill="none" stroke="{colour}" stroke-width=".13" stroke-linecap="round"{more} d="{path}"/>'


def _token(creature: CreatureState, colour: str, board: BoardState, *, active: bool) -> Iterator[str]:
    (x, y, z), half = creature.at, creature.size * SQUARE // 2
    opacity, rim = 0.55 if creature.hidden else 1, "#f2b632" if active else "#fff"
    yield f'<g transform="translate({x * SQUARE + half} {y * SQUARE + half})" opacity="{opacity}">'
    yield f"<title>{_text(creature.id)} at {x}, {y}, {z}: {creature.mode}</title>"
    yield f'<circle r="{half - 4}" fill="{colour}" stroke="{rim}" stroke-width="3"/>'
    yield f'<text y="5" font-size="14" font-weight="700" fill="#fff">{_text(creature.id[:2].upper())}</text>'
    altitude = f"{z * board.square} {board.unit}" if z else ""
    notes = (
        creature.mode * (creature.mode != "walk"),
        altitude,
        creature.place,
        creature.era,
        creature.dimension,
    )
    if badge := " ".join(filter(None, notes)):
        yield f'<text y="{half - 1}" font-size="10" {_LABEL}>{_text(badge)}</text>'
    yield "</g>"
