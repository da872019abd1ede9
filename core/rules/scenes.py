"""The course of an evening: exploring, fights, and going on to another map."""

from ...events import (
    EXPLORE,
    Detached,
    EffectEnded,
    ExplorationBegan,
    FightBegan,
    Map,
    ModeTaken,
    Refreshed,
    Reordered,
    SceneChanged,
    Square,
)
from ..commands import Explore, Fight, Scene
from ..errors import Refused
from ..space.fittings import with_doorways
from ..state.maps import empty_state
from .draft import Draft, rule
from .effects import end_due_effects
from .falls import close_move
from .host import full_order, supporting_mode, taking_out
from .occupancy import free_square
from .turns import interrupt_actor, pass_turn


def _stop_everyone(draft: Draft, cause: str = "halted") -> None:
    close_move(draft, draft.state.actor, cause)
    interrupt_actor(draft)
    for who in list(draft.state.moves):
        close_move(draft, who, cause)


@rule
def explore(draft: Draft, command: Explore) -> None:
    if draft.state.exploring:
        raise Refused("invalid", "The party is already exploring.")
    _stop_everyone(draft, EXPLORE)
    draft.emit(ExplorationBegan())
    end_due_effects(draft)


@rule
def fight(draft: Draft, command: Fight) -> None:
    state, order = draft.state, full_order(draft, command.order or draft.state.order)
    _stop_everyone(draft)
    draft.emit(FightBegan())
    if order != state.order:
        draft.emit(Reordered(order))
    for who in order:
        draft.emit(Refreshed(who, draft.profile(who).first_pools))
    pass_turn(draft)


@rule
def scene(draft: Draft, command: Scene) -> None:
    """A rider comes with its mount. Effects that are fixed to the old map end."""
    state = draft.state
    board = empty_state(map := with_doorways(command.map)).board
    at = {who: board.square(place, draft.profile(who).size) for who, place in command.creatures.items()}
    _stop_everyone(draft, "placed")  # A turn's own move is taken up again there.
    for rider, mount in state.riders.items():
        if mount in at and at.setdefault(rider, at[mount]) != at[mount]:
            draft.emit(Detached(rider, "scene"))
    with taking_out(draft, [who for who in state.order if who not in at]):
        _arrive(draft, map, at)


def _arrive(draft: Draft, map: Map, at: dict[str, Square]) -> None:
    state = draft.state
    for name in [name for name, effect in state.effects.items() if not effect.bearer]:
        draft.emit(EffectEnded(name, "scene"))
    draft.emit(SceneChanged(at, map))
    for who in (who for who in at if who not in state.riders):
        mode = supporting_mode(state.board, draft.profile(who), at[who], None)
        if mode != state.status[who].mode:
            draft.emit(ModeTaken(who, mode))
        free_square(draft, who, at[who], mode)
