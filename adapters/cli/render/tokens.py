"""The creatures on a drawn board, and the list of them below it."""

from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import chain, cycle, product

from rich.cells import cell_len, set_cell_size
from rich.console import RenderableType
from rich.text import Text

from ....core import BoardState, CreatureState, Situation
from ....core.toolkit import Storeys, storey_name
from ....events import Column, Square
from ...narration.words import amount, counted, square
from .terminal import is_unicode, table, text

_COLOURS = "cyan", "red", "magenta", "green", "yellow", "blue"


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
        self._board, self._state, self._storeys = board, state, Storeys(board)
        self._creatures = creatures = list(state.creatures.values()) if state else []
        self._labels = _labels([creature.id for creature in creatures])
        self._colours = dict(zip(dict.fromkeys(c.side for c in creatures), cycle(_COLOURS)))

    def squares(self, around: str | None) -> list[Square]:
        """Where the creatures are, beginning with the one named, or else the one that acts."""
        lead = around or (self._state and self._state.actor)
        return [c.at for c in sorted(self._creatures, key=lambda creature: creature.id != lead)]

    def _altitude(self, creature: CreatureState, storey: int | None = None) -> int:
        """Above the floor under it; or below a storey that looks down on it."""
        z = creature.at[2]
        if storey is not None and storey != self._storeys.around(creature.at):
            return z - storey
        return z - max(self._storeys.under((x, y, z))[1] for x, y in _under(creature))

    def _token(self, creature: CreatureState, width: int, storey: int | None = None) -> Text:
        altitude = self._altitude(creature, storey)
        arrow = ("↓↑" if is_unicode() else "v^")[altitude > 0] if altitude else ""
        style = f"bold reverse {self._colours[creature.side]}"
        label = self._labels[creature.id] + arrow
        return Text(set_cell_size(label if cell_len(label) >= width else f" {label}", width), style)

    def on(self, storey: int | None) -> dict[Column, Callable[[int], Text]]:
        """What draws the highest token in each column of a storey, at some width."""
        return {
            column: partial(self._token, creature, storey=storey)
            for creature in sorted(self._creatures, key=lambda creature: creature.at[2])
            if self._storeys.shows(storey, creature.at)
            for column in _under(creature)
        }

    def roster(self, shown: Container[Column]) -> Iterator[RenderableType]:
        here = [creature for creature in self._creatures if creature.at[:2] in shown]
        rows = [(self._token(c, 3), c.id, c.side, square(c.at), self._condition(c)) for c in here]
        yield table("", "", "", "", "", rows=rows)
        if elsewhere := len(self._creatures) - len(here):
            yield text(f"and {counted(elsewhere, 'creature')} elsewhere", "dim")

    def _condition(self, creature: CreatureState) -> str:
        unit, altitude = self._board.unit, self._altitude(creature) * self._board.square
        storey, _ = self._storeys.under(creature.at)
        notes = [
            storey is not None and f"on {storey_name(self._board, storey)}",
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
