"""What follows by itself from any command."""

from .draft import Draft
from .links import end_broken_link
from .opening import close_free_move, take_up_turn_move
from .passing import stop_if_stuck
from .reactions import answer_by_standing_orders, continue_play
from .turns import give_back_turn

_STEPS = end_broken_link, answer_by_standing_orders, close_free_move, give_back_turn, take_up_turn_move


def aftermath(draft: Draft) -> None:
    """Each step can lead to another, as when an answer lets a path go on over a ledge."""
    if draft.state.links:  # Whoever it drags may have taken a mover's way out of another creature.
        stop_if_stuck(draft, draft.state.actor)
    while any(step(draft) for step in _STEPS):
        continue_play(draft)
