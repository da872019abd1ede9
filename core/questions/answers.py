"""The state as callers see it: copies, through which nobody can change the game."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from ...events import (
    Answer,
    Challenge,
    Effect,
    Json,
    Line,
    Link,
    Mode,
    Number,
    Place,
    Plan,
    Ruling,
    Speeds,
    Square,
    Stats,
    Tile,
    Trap,
    Voyage,
    Wall,
)
from ..rules.draft import Context
from ..rules.opening import left_to
from ..space.prices import SQUEEZING
from ..state.data import GAME, NO_DATA
from ..state.key import position_key
from ..state.layers import changed_speeds, effects_on, unmounted
from ..state.model import Phase, State
from ..state.zones import placed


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
    waiting: bool
    known_to: tuple[str, ...]
    ignores: tuple[str, ...]
    link: Link | None
    """The creature that it rides, or is dragged by."""
    standing_order: Answer
    data: Json


def _modifiers(game: Context, taken: tuple[str, ...]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for action in taken:
        for name, by in game.book.rules.actions[action].modifiers.items():
            totals[name] = totals.get(name, 0) + by
    return totals


def _conditions(game: Context, who: str) -> tuple[str, ...]:
    state, status = game.state, game.state.status[who]
    conditions = status.conditions + (status.voyage.conditions if status.voyage else ())
    digs, at, size = status.mode == "dig", state.at[who], state.creatures[who].size
    if digs and state.board.encloses(at, size) and not state.board.fits(at, size):
        conditions += ("holding_breath",) * game.book.holds_breath(game.profile(who).stats)
    elif game.book.rules.squeezing and not state.board.fits(at, size):
        conditions += (SQUEEZING,)
    return conditions


class Creatures(Mapping[str, CreatureState]):
    """Each creature is copied out when it is first asked for."""

    def __init__(self, game: Context) -> None:
        self.game = game
        self._copies: dict[str, CreatureState] = {}

    def __getitem__(self, who: str) -> CreatureState:
        return self._copies.get(who) or self._copies.setdefault(who, self._copy(who))

    def __eq__(self, other: object) -> bool:
        return self is other or super().__eq__(other)

    def _copy(self, who: str) -> CreatureState:
        state = self.game.state
        sheet, status, move = state.creatures[who], state.status[who], state.moves.get(who)
        speeds = sheet.speeds.copy()
        if who in state.own_sheets:
            sheet, speeds = unmounted(state, who), changed_speeds(speeds, effects_on(state, who))
        return CreatureState(
            id=who,
            at=state.at[who],
            mode=status.mode,
            posture=status.posture,
            left=left_to(self.game, who),
            action=move.action if move else None,
            damage=status.damage,
            pools=status.pools.copy(),
            taken=status.taken,
            side=sheet.side,
            size=sheet.size,
            reach=sheet.reach,
            speeds=speeds,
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
            waiting=sheet.waiting,
            known_to=sheet.known_to,
            ignores=sheet.ignores,
            link=state.links.get(who),
            standing_order=state.standing_orders.get(who, "ask"),
            data=state.data.get(who, NO_DATA).whole,
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.game.state.order)

    def __len__(self) -> int:
        return len(self.game.state.order)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _CopiedCreatures, (dict(self),), {"key": self.key}

    @property
    def key(self) -> str:
        return position_key(self.game.state)


class _CopiedCreatures(dict[str, CreatureState]):
    """What a pickle makes of `Creatures`, which leaves the game behind."""

    key: str


class Effects(Mapping[str, Effect]):
    """Each effect is copied out when it is asked for, with its zone where it lies now."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __getitem__(self, name: str) -> Effect:
        effect = self._state.effects[name]
        return replace(
            effect, speeds=effect.speeds.copy(), zone=effect.zone and placed(self._state, effect.zone)
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._state.effects)

    def __len__(self) -> int:
        return len(self._state.effects)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class OpenWindow(Struct, frozen=True):
    id: int
    mover: str
    awaiting: tuple[str, ...]


class AwaitedRuling(Struct, frozen=True):
    who: str
    about: str
    target: str | None
    dc: int | None


def _awaited(ruling: Ruling) -> AwaitedRuling:
    return AwaitedRuling(ruling.who, ruling.about, ruling.target, ruling.dc)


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
    exploring: bool
    effects: Mapping[str, Effect]
    data: Json

    @property
    def key(self) -> str:
        """Equal for equal positions however they were reached, in any process."""
        return cast(Creatures, self.creatures).key


def situation(version: int, game: Context) -> Situation:
    state = game.state
    window, status = state.window, state.status.get(state.actor)
    return Situation(
        version=version,
        round=state.round,
        turn=state.turn,
        actor=state.actor,
        phase=state.phase,
        left=left_to(game, state.actor),
        seconds=status.pools.get("seconds") if status else None,
        reactions=status.pools["reactions"] if status else None,
        awaiting=window.awaiting if window else (),
        window=OpenWindow(window.id, window.mover, window.awaiting) if window else None,
        rulings=tuple(map(_awaited, state.rulings)),
        order=state.order,
        creatures=Creatures(game),
        challenge=state.challenge,
        exploring=state.exploring,
        effects=Effects(state) if state.effects else {},
        data=state.data.get(GAME, NO_DATA).whole,
    )


class DoorState(Struct, frozen=True):
    id: str
    line: Line
    open: bool
    window: bool
    locked: bool = False
    hidden: bool = False
    bottom: int | None = None
    top: int | None = None


class StoreyState(Struct, frozen=True):
    floor: int
    rows: tuple[str, ...]
    """The heights of their tiles count from `floor`."""


class BoardState(Struct, frozen=True):
    """The map as it now stands. `painted` overrides `rows`; only `traps` says where traps are.

    What is painted or trapped on a storey has that storey's altitude after its column.
    """

    title: str
    rulebook: str
    unit: str
    square: int
    width: int
    height: int
    ceiling: int
    rows: tuple[str, ...]
    legend: dict[str, Tile]
    painted: tuple[tuple[Place, Tile], ...]
    walls: tuple[Line | Wall, ...]
    doors: tuple[DoorState, ...]
    traps: tuple[Trap, ...]
    storeys: tuple[StoreyState, ...] = ()
    scene: int = 0
    """How many times the game has gone on to another map."""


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
        walls=board.fittings.outline,
        doors=tuple(
            DoorState(id, d.line, id in board.open_doors, d.window, d.locked, d.hidden, d.bottom, d.top)
            for id, d in board.doors.items()
        ),
        traps=tuple(sorted(game.state.traps.values(), key=lambda trap: trap.at)),
        scene=game.state.scene,
        storeys=tuple(map(StoreyState, board.storeys, board.layout.layers[1:])),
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
