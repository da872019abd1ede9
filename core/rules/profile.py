"""A creature's profile: what follows from its sheet, its book and the other sheets, until one changes."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from ...events import EXPLORE, Mode, Sheet, Square, TileChange, Zone
from ..rulebooks.base import Rulebook
from ..rulebooks.bodies import Body, hostile
from ..space.board import Board
from ..space.prices import DRAGGING, Gait
from ..space.step import can_stay, can_stay_squeezed, has_room
from ..state.layers import changed_speeds, effects_on
from ..state.model import State
from ..state.zones import ground, is_shared, placed, with_zones

K = TypeVar("K")


def knows(sheet: Sheet, other: Sheet) -> bool:
    """A hidden creature is known to its controller's and its `known_to`'s; among the host's, to its side."""
    if not other.hidden or sheet.controller in other.known_to:
        return True
    return sheet.controller == other.controller and (sheet.controller is not None or sheet.side == other.side)


class _Gaits(dict[tuple[str, str, str], Gait]):
    """By mode, posture, and the action whose move is open, if any."""

    def __init__(self, book: Rulebook, walking: Gait, speeds: dict[Mode, int]) -> None:
        self._book, self._walking, self._speeds = book, walking, speeds

    def __missing__(self, key: tuple[str, str, str]) -> Gait:
        mode, posture, name = key
        rules, action, walking = self._book.rules, self._book.actions[name or EXPLORE], self._walking
        gait = self[key] = replace(
            walking,
            mode=mode,
            unskilled=mode in rules.innate_modes and mode not in self._speeds,
            swimmer="swim" in self._speeds or action.only_mode == "swim",
            deepest=walking.deepest if action.fords is None else min(action.fords, walking.deepest),
            factor=rules.postures[posture],
            squeezes=walking.squeezes and mode != "dig",
        )
        return gait


def _whole(figures: dict[K, int]) -> dict[K, int]:
    """A hook may have divided, and a log with a fraction there could not be read again."""
    return {name: int(figure) for name, figure in figures.items()}


def elsewhere(book: Rulebook, state: State, who: str) -> frozenset[str]:
    """Those in another place or time, who neither block a creature, threaten it nor push it."""
    if not any(status.whereabouts for status in state.status.values()):
        return frozenset()
    locales = {other: book.locale(status.whereabouts) for other, status in state.status.items()}
    own = locales.get(who, book.locale({}))
    return frozenset(other for other, locale in locales.items() if locale != own)


def _affects(state: State, zone: Zone, sheet: Sheet) -> bool:
    """An aura spares its own creature with any riders. A hidden one's, if felt, would give it away."""
    names = {sheet.id, sheet.side}
    if zone.around:
        bearer, riders = state.creatures[zone.around], state.riders
        same_body = riders.get(sheet.id, sheet.id) == riders.get(bearer.id, bearer.id)
        if same_body or bearer.hidden:
            return False
        names.add("enemies" if hostile(sheet, bearer) else "allies" if sheet.side == bearer.side else "")
    return zone.affects is None or not names.isdisjoint(zone.affects)


class Profile:
    def __init__(self, book: Rulebook, state: State, sheet: Sheet) -> None:
        rules, self._book, self._roster = book.rules, book, state.creatures
        self.elsewhere = elsewhere(book, state, sheet.id)
        others = [o for o in state.creatures.values() if o.id != sheet.id and o.id not in self.elsewhere]
        self.id, self.sheet, self.size = sheet.id, sheet, sheet.size
        self.stats = book.read_stats(sheet)
        self.effects = effects_on(state, sheet.id)
        self.speeds = speeds = _whole(book.speeds(sheet, self.stats))
        if self.effects:
            self.speeds = speeds = {
                mode: new for mode, new in changed_speeds(speeds, self.effects).items() if new
            }
        links = {who: link for who, link in state.links.items() if link.to == sheet.id}
        self.drags = next((who for who, link in links.items() if link.kind == "dragged"), None)
        load = self._load()
        if load == "half_speed":
            self.speeds = speeds = {mode: speed // 2 for mode, speed in speeds.items() if speed > 1}
        self.zones = {
            name: zone
            for name, effect in state.effects.items()
            if (zone := effect.zone) and zone.around not in self.elsewhere and _affects(state, zone, sheet)
        }
        """Those that affect it, by the names of their effects."""
        self.has_own_board = any(
            zone.tile != TileChange() and (sheet.ignores or not is_shared(zone))
            for zone in self.zones.values()
        )
        self._own_board: tuple[object, Board] | None = None
        innate = dict.fromkeys(rules.innate_modes if "walk" in speeds else (), speeds.get("walk", 0))
        self.modes = innate | speeds
        """Its speed in every mode open to it, including those that everyone has."""
        self.least_size = max(1, sheet.size - rules.squeezing)
        """The room that it needs on the board."""
        walking = Gait(
            book.step_rules, "walk", sheet.size, False, False, sheet.knees, book.deepest_water(self.stats), 1
        )
        burden, squeezes = DRAGGING * (load == "difficult"), self.least_size < sheet.size
        self.gaits = _Gaits(
            book, replace(walking, ignores=sheet.ignores, burden=burden, squeezes=squeezes), speeds
        )
        self.turn_pools = rules.turn | {"reactions": rules.reactions}
        self.among_large = sheet.size > 1 or any(other.size > 1 for other in others)
        """Whether it could overlap a creature that is at another square."""
        self.unseen = frozenset(other.id for other in others if not knows(sheet, other))
        riders = state.riders
        self.intangible = self.elsewhere.union(riders, filter(None, [riders.get(sheet.id)]))
        """Those whom it cannot run into. A rider takes up no room beyond its mount's."""
        self.unnoticed = self.unseen | self.intangible | {sheet.id}
        """Those whom its searches leave out."""
        provokes = rules.provoke != "never" or rules.provoke_entering
        self.foes = tuple(
            other
            for other in others
            if provokes and hostile(sheet, other) and book.may_react(self.body(other.id).stats)
        )
        """Those whom its steps might provoke."""
        self.foe_reach = max((foe.size + foe.reach for foe in self.foes), default=0)
        digs = "dig" in self.modes or any(action.mode == "dig" for action in rules.actions.values())
        self.may_be_interrupted = digs or bool(self.foes or self.zones or self.drags)
        """Whether more can come of its steps than their price, such as a reaction or a tunnel."""
        self.shares_squares = (
            book.shares_squares
            or self.stats.size_class == "tiny"
            or (rules.tiny_with_larger and not all(self.body(other.id).size_class for other in others))
        )
        self._passable: dict[str, bool] = {}
        self._slowing: dict[str, bool] = {}

    def _load(self) -> str | None:
        """What dragging does to it, if anything."""
        gap = self._book.rules.drag_size_gap
        if not self.drags or (
            gap is not None and self.body(self.id).size_class - self.body(self.drags).size_class >= gap
        ):
            return None
        return self._book.rules.dragging

    @property
    def full_pools(self) -> dict[str, int]:
        """Its lasting pools, when full."""
        return _whole(self._book.pools(self.sheet, self.stats))

    @property
    def first_pools(self) -> dict[str, int]:
        """What it has to spend in a fight, before its first turn."""
        return self.turn_pools | ({} if self._book.rules.early_reactions else {"reactions": 0})

    def board(self, state: State) -> Board:
        """The board that its steps are priced on, which has the zones that affect it."""
        if not self.has_own_board:
            return state.board
        key = (
            state.board,
            state.own_tiles,
            [state.at[zone.around] for zone in self.zones.values() if zone.around],
        )
        if not (known := self._own_board) or known[0] != key:
            zones = (placed(state, zone) for zone in self.zones.values())
            known = self._own_board = key, with_zones(ground(state), zones, self.sheet.ignores)
        return known[1]

    def has_room(self, board: Board, mode: str, at: Square) -> bool:
        """Whether it can be in a square at all, squeezing if it may. A digger does not squeeze."""
        return has_room(board, mode, at, self.size if mode == "dig" else self.least_size)

    def is_held(self, board: Board, mode: str, at: Square) -> bool:
        """Whether a mode holds it in a square. For `walk`, that is whether it is on a floor or in water."""
        return (can_stay if self.least_size == self.size else can_stay_squeezed)(board, mode, at, self.size)

    def body(self, who: str) -> Body:
        """Any creature of the roster, as a hook is given it."""
        bodies, sheet = self._roster.bodies, self._roster[who]
        body: Body = bodies.get(who) or bodies.setdefault(who, Body(sheet, self._book.read_stats(sheet)))
        return body

    def may_pass(self, other: str) -> bool:
        if other not in self._passable:
            self._passable[other] = self._book.may_pass(self.body(self.id), self.body(other))
        return self._passable[other]

    def is_slowed_by(self, other: str) -> bool:
        """Whether that creature's square is difficult to it. The price would place a hidden one."""
        if other not in self._slowing:
            rules, mine, its = self._book.rules, self.body(self.id), self.body(other)
            easy = its.sheet.hidden or its.is_any(rules.easy_spaces, mine)
            self._slowing[other] = its.is_any(rules.difficult_spaces, mine) and not easy
        return self._slowing[other]

    def may_share(self, others: Iterable[str]) -> bool:
        return self.shares_squares and self._book.may_share(self.body(self.id), tuple(map(self.body, others)))
