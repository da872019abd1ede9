"""The creatures on a drawn board, and the list of them below it."""

from collections.abc import Container, Iterator
from itertools import chain, cycle, product

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.text import Text

from ....core import BoardState, CreatureState, Situation
from ....events import Column, Tile
from ...narration.words import amount, counted, square
from .terminal import is_unicode, table, text

_COLOURS = "cyan", "red", "magenta", "green", "yellow", "blue"


def tile_at(board: BoardState, painted: dict[Column, Tile], column: Column) -> Tile:
    return painted.get(column) or board.legend[board.rows[column[1]][column[0]]]


def _under(creature: CreatureState) -> Iterator[Column]:
    x, y, _ = creature.at
    return product(range(x, x + creature.size), range(y, y + creature.size))


def _labels(ids: list[str]) -> dict[str, str]:
    """Two cells' worth of each id, all different."""
    labels: dict[str, str] = {}
    for id in ids:
        letters = [c for c in id if c.isalnum() and (c.isascii() or is_unicode())] or ["?"]
        first = letters[0].upper()
        endings = [letters[-1]] if letters[-1].isdigit() else []
        own = [first + letter for letter in (*endings, *letters[1:])] + [first]
        spare = (
            a + b for a, b in product(first + "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "123456789abcdefghijkmnpqrstuv")
        )
        taken = set(labels.values())
        labels[id] = next(label for label in chain(own, spare) if cell_len(label) <= 2 and label not in taken)
    return labels


class Tokens:
    def __init__(self, board: BoardState, state: Situation | None) -> None:
        self._board, self._state, self._painted = board, state, dict(board.painted)
        self._creatures = creatures = list(state.creatures.values()) if state else []
        self._labels = _labels([creature.id for creature in creatures])
        self._colours = dict(zip(dict.fromkeys(c.side for c in creatures), cycle(_COLOURS)))
        self._on = {
            column: creature
            for creature in sorted(creatures, key=lambda creature: creature.at[2])
            for column in _under(creature)
        }

    def positions(self, around: str | None) -> list[Column]:
        """Where the creatures are, beginning with the one named, or else the one that acts."""
        lead = around or (self._state and self._state.actor)
        return [c.at[:2] for c in sorted(self._creatures, key=lambda creature: creature.id != lead)]

    def _altitude(self, creature: CreatureState) -> int:
        return creature.at[2] - max(tile_at(self._board, self._painted, at).floor for at in _under(creature))

    def _token(self, creature: CreatureState, width: int) -> Text:
        altitude = self._altitude(creature)
        arrow = ("↓↑" if is_unicode() else "v^")[altitude > 0] if altitude else ""
        style = f"bold reverse {self._colours[creature.side]}"
        label = self._labels[creature.id] + arrow
        return Text(set_cell_size(label if cell_len(label) >= width else f" {label}", width), style)

    def cell(self, column: Column, width: int) -> Text | None:
        creature = self._on.get(column)
        return self._token(creature, width) if creature else None

    def roster(self, shown: Container[Column]) -> Iterator[RenderableType]:
        here = [creature for creature in self._creatures if creature.at[:2] in shown]
        rows = [(self._token(c, 3), c.id, c.side, square(c.at), self._condition(c)) for c in here]
        yield table("", "", "", "", "", rows=rows)
        if elsewhere := len(self._creatures) - len(here):
            yield text(f"and {counted(elsewhere, 'creature')} elsewhere", "dim")

    def _condition(self, creature: CreatureState) -> str:
        unit, altitude = self._board.unit, self._altitude(creature) * self._board.square
        notes = [
            creature.mode != "walk" and creature.mode,
            altitude and f"{amount(abs(altitude), unit)} {'up' if altitude > 0 else 'down'}",
            creature.posture != "standing" and creature.posture,
            creature.size > 1 and f"{creature.size} × {creature.size}",
            creature.left and f"{amount(creature.left, unit)} left",
            creature.damage and f"{creature.damage} damage",
            not creature.pools.get("reactions", 1) and "no reaction left",
            not creature.can_move and "cannot move",
            not creature.can_react and "cannot react",
            creature.hidden and "hidden",
            creature.place and f"at {creature.place}",
            creature.era and f"in {creature.era}",
            creature.dimension and f"in the dimension {creature.dimension}",
            *creature.conditions,
        ]
        return ", ".join(str(note) for note in notes if note)
