"""Postures: what it takes to leave one, and what follows from taking one up."""

from ...events import PostureChanged
from ..errors import unavailable
from ..state.layers import unmounted
from .draft import Draft
from .falls import close_if_spent
from .modes import pay_share
from .passing import require_way_out
from .sheets import after_change


def take_posture(draft: Draft, who: str, name: str) -> None:
    rules, profile, present = draft.book.rules, draft.profile(who), draft.state.status[who].posture
    gets_up = rules.postures[name] < rules.postures[present] or (name == "standing" != present)
    if gets_up and not unmounted(draft.state, who).can_move:
        raise unavailable(f"{who} is unable to move.", "Whoever cannot move cannot get up.")
    if (share := rules.posture_costs.get(present)) and name != present and not draft.state.exploring:
        pay_share(draft, who, share, "getting up")
    draft.emit(PostureChanged(who, name))
    if draft.state.status[who].mode == "fly":
        after_change(draft, profile, "posture")
    require_way_out(draft, who)
    close_if_spent(draft, who)
