"""The state as callers see it: copies, through which nobody can change the game."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from ...events import Challenge, Column, Line, Mode, Number, Plan, Speeds, Square, Stats, Tile, Trap, Voyage
from ..rules.draft import Context
from ..state.model import Phase


class CreatureState(Struct, frozen=True):
    """A creature's sheet, and what play has done to it."""

    id: str
    at: Square
    mode: Mode
    posture: str
    left: Number
    action: str | None
    """The one whose move is open."""
    damage: int
    pools: dict[str, int]
    taken: tuple[str, ...]
    side: str
    size: int
    reach: int
    speeds: Speeds
    stats: Stats
    controller: str | None
    hidden: bool
    can_move: bool
    can_react: bool
    modifiers: dict[str, int]
    """From this turn's actions, until its next turn."""
    conditions: tuple[str, ...]
    place: str | None
    era: str | None
    dimension: str | None
    voyage: Voyage | None


def _modifiers(game: Context, taken: tuple[str, ...]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for action in taken:
        for name, by in game.book.rules.actions[action].modifiers.items():
            totals[name] = totals.get(name, 0) + by
    return totals


def _conditions(game: Context, who: str) -> tuple[str, ...]:
    state, status = game.state, game.state.status[who]
    conditions = status.conditions + (status.voyage.conditions if status.voyage else ())
    if status.mode == "dig" and not state.board.fits(state.at[who], state.creatures[who].size):
        conditions += ("holding_breath",) * game.book.holds_breath(game.profile(who).stats)
    return conditions


class Creatures(Mapping[str, CreatureState]):
    """Each creature is copied out when it is asked for."""

    def __init__(self, game: Context) -> None:
        self.game = game

    def __getitem__(self, who: str) -> CreatureState:
        state = self.game.state
        sheet, status = state.creatures[who], state.status[who]
        return CreatureState(
            id=who,
            at=state.at[who],
            mode=status.mode,
            posture=status.posture,
            left=self.game.left(move := state.moves.get(who)),
            action=move.action if move else None,
            damage=status.damage,
            pools=status.pools.copy(),
            taken=status.taken,
            side=sheet.side,
            size=sheet.size,
            reach=sheet.reach,
            speeds=sheet.speeds.copy(),
            stats={
                key: value.copy() if isinstance(value, dict) else value for key, value in sheet.stats.items()
            },
            controller=sheet.controller,
            hidden=sheet.hidden,
            can_move=sheet.can_move,
            can_react=sheet.can_react,
            modifiers=_modifiers(self.game, status.taken),
            conditions=_conditions(self.game, who),
            place=status.whereabouts.get("place"),
            era=status.whereabouts.get("era"),
            dimension=status.whereabouts.get("dimension"),
            voyage=status.voyage,
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.game.state.order)

    def __len__(self) -> int:
        return len(self.game.state.order)

    def __repr__(self) -> str:
        return repr(dict(self))


class OpenWindow(Struct, frozen=True):
    id: int
    mover: str
    awaiting: tuple[str, ...]


class AwaitedRuling(Struct, frozen=True):
    who: str
    about: str
    target: str | None
    dc: int | None


class Situation(Struct, frozen=True):
    """The state of play, as `game.state` gives it."""

    version: int
    round: int
    turn: str
    actor: str
    """The creature that last acted: `phase`, `left`, `seconds` and `reactions` describe it."""
    phase: Phase
    left: Number
    seconds: int | None
    reactions: int | None
    awaiting: tuple[str, ...]
    window: OpenWindow | None
    rulings: tuple[AwaitedRuling, ...]
    order: tuple[str, ...]
    creatures: Mapping[str, CreatureState]
    challenge: Challenge | None


def situation(version: int, game: Context) -> Situation:
    state = game.state
    window, status = state.window, state.status.get(state.actor)
    return Situation(
        version=version,
        round=state.round,
        turn=state.turn,
        actor=state.actor,
        phase=state.phase,
        left=game.left(state.moves.get(state.actor)),
        seconds=status.pools.get("seconds") if status else None,
        reactions=status.pools["reactions"] if status else None,
        awaiting=window.awaiting if window else (),
        window=OpenWindow(window.id, window.mover, window.awaiting) if window else None,
        rulings=tuple(AwaitedRuling(r.who, r.about, r.target, r.dc) for r in state.rulings),
        order=state.order,
        creatures=Creatures(game),
        challenge=state.challenge,
    )


class DoorState(Struct, frozen=True):
    id: str
    line: Line
    open: bool
    window: bool


class BoardState(Struct, frozen=True):
    """The map as it now stands. `painted` overrides `rows`; only `traps` says where traps are."""

    title: str
    rulebook: str
    unit: str
    square: int
    width: int
    height: int
    ceiling: int
    rows: tuple[str, ...]
    legend: dict[str, Tile]
    painted: tuple[tuple[Column, Tile], ...]
    walls: tuple[Line, ...]
    doors: tuple[DoorState, ...]
    traps: tuple[Trap, ...]


def board_state(title: str, rulebook: str, game: Context) -> BoardState:
    board, rules = game.state.board, game.book.rules
    return BoardState(
        title=title,
        rulebook=rulebook,
        unit=rules.unit,
        square=rules.square,
        width=board.width,
        height=board.height,
        ceiling=board.ceiling,
        rows=board.rows,
        legend=board.legend.copy(),
        painted=board.edits.tiles,
        walls=board.map.walls,
        doors=tuple(DoorState(id, d.line, id in board.open_doors, d.window) for id, d in board.doors.items()),
        traps=tuple(sorted(game.state.traps.values(), key=lambda trap: trap.at)),
    )


class Route(Struct, frozen=True):
    path: Plan
    cost: Number
    affordable: bool
    """Whether the open move can pay for it."""


class Permission(Struct, frozen=True):
    allowed: bool
    code: str | None = None
    message: str | None = None

    def __bool__(self) -> bool:
        return self.allowed


class Receipt(Struct, frozen=True):
    version: int
    receipt: str
