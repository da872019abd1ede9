"""Riders and dragging: how a link is made, how it ends, and when it can no longer hold."""

from ...events import Attached, Detached, Link, ModeTaken, Place, Placed, Revealed
from ..commands import Attach, Detach
from ..errors import Refused
from ..rulebooks.bodies import Body
from ..space.geometry import gap
from ..state.layers import unmounted
from .draft import Context, Draft, rule
from .falls import close_move
from .modes import can_fly, pay_share
from .occupancy import free_square, require_together, side_by_side
from .opening import take_up_turn_move
from .passing import require_outside
from .profile import Profile
from .sheets import after_change, make_room


@rule
def attach(draft: Draft, command: Attach) -> None:
    state, who, to = draft.state, command.who, command.to
    follower, leader = draft.profile(who), draft.profile(to)
    require_together(draft, who, to)
    if objection := _objection(draft, command):
        raise Refused("invalid", objection)
    if not side_by_side(draft, who, state.at[who], to, state.at[to]):
        rule = "Two creatures are attached side by side, with no wall between them."
        raise Refused("not_adjacent", f"{who} is not beside {to}.", state.at[to], rule=rule)
    for party in follower, leader:
        require_outside(draft, party.id)
        if party.sheet.hidden:
            draft.emit(Revealed(party.id, state.at[party.id]))
    if command.kind == "rider":
        _pay_for_riding(draft, who, "mounting")
        close_move(draft, who, "mounted")
    draft.emit(Attached(who, to, command.kind))
    for party in follower, leader:
        after_change(draft, party, command.kind)


def _objection(game: Context, command: Attach) -> str | None:
    links, who, to = game.state.links, command.who, command.to
    if who == to:
        return f"{who} cannot be attached to itself."
    if tied := next((party for party in (who, to) if party in links), None):
        return f"{tied} is attached to {links[tied].to}. Detach it first."
    if command.kind == "dragged":
        return game.profile(to).drags and f"{to} already drags {game.profile(to).drags}."
    if any(link.to == who for link in links.values()):
        return f"{who} has a creature attached to it, and so cannot ride."
    return None if _can_carry(game, to, who) else f"{who} is too large to ride {to}."


def _can_carry(game: Context, mount: str, rider: str) -> bool:
    sheet, body, least = (
        unmounted(game.state, rider),
        game.profile(mount).body(mount),
        game.book.rules.mount_size_gap,
    )
    return sheet.size <= body.sheet.size and (
        least is None or body.size_class - Body(sheet, game.book.read_stats(sheet)).size_class >= least
    )


def _pay_for_riding(draft: Draft, who: str, what: str) -> None:
    """Outside the rider's own turn, it is the host who is setting the scene."""
    state, rules = draft.state, draft.book.rules
    if rules.mount_cost and who == state.turn and (rules.turn_move or who in state.moves):
        pay_share(draft, who, rules.mount_cost, what)


@rule
def detach(draft: Draft, command: Detach) -> None:
    state, who = draft.state, draft.profile(command.who).id
    if (link := state.links.get(who)) is None:
        raise Refused("invalid", f"{who} is not attached to anyone.")
    if command.to is None:
        end_link(draft, who, "host")
    elif link.kind == "rider":
        _dismount_to(draft, who, link, command.to)
    else:
        raise Refused("invalid", "`to` is where a rider gets down.")
    if link.kind == "rider" and take_up_turn_move(draft):
        _pay_for_riding(draft, who, "dismounting")


def _dismount_to(draft: Draft, who: str, link: Link, place: Place) -> None:
    old = draft.profile(who)
    draft.emit(Detached(who, "host"))
    to = free_square(draft, who, place)
    if not side_by_side(draft, who, to, link.to, draft.state.at[link.to]):
        raise Refused(
            "not_adjacent", f"{to} is not beside {link.to}.", to, rule="A rider gets down beside its mount."
        )
    draft.emit(Placed(who, to, "walk"))
    after_change(draft, old, "detached")


def end_link(draft: Draft, who: str, cause: str) -> None:
    parties = draft.profile(who), draft.profile(draft.state.links[who].to)
    draft.emit(Detached(who, cause))
    set_down(draft, *parties)


def set_down(draft: Draft, follower: Profile, *others: Profile) -> None:
    """After a link has ended, the one that went along flies, falls, or is put beside its mount."""
    state, who = draft.state, follower.id
    if not draft.profile(who).is_held(state.board, state.status[who].mode, state.at[who]) and can_fly(
        draft, who
    ):
        draft.emit(ModeTaken(who, "fly"))
    for party in follower, *others:
        after_change(draft, party, "detached")
    if who not in state.moves:
        make_room(draft, who)


def end_broken_link(draft: Draft) -> bool:
    """End one link that can no longer hold. Returns whether there was any."""
    draft.work(len(draft.state.links))
    broken = next((who for who, link in draft.state.links.items() if not _holds(draft, who, link)), None)
    if broken:
        end_link(draft, broken, "parted")
    return broken is not None


def _holds(game: Context, who: str, link: Link) -> bool:
    state, follower = game.state, game.profile(who)
    here, there = state.at[who], state.at[link.to]
    if link.to in follower.elsewhere:
        return False
    if link.kind == "dragged":
        overlap = not any(gap(here, follower.size, there, state.creatures[link.to].size))
        return overlap or side_by_side(game, who, here, link.to, there)
    fits = _can_carry(game, link.to, who)
    return here == there and fits and follower.has_room(state.board, "walk", here)
