"""What follows by itself from any command: links break, standing orders answer, and a free move ends."""

from .draft import Draft
from .links import end_broken_link
from .reactions import answer_by_standing_orders, continue_play
from .scenes import close_free_move


def aftermath(draft: Draft) -> None:
    """Each of these can lead to another, as when an answer lets a path go on over a ledge."""
    while end_broken_link(draft) or answer_by_standing_orders(draft) or close_free_move(draft):
        continue_play(draft)
