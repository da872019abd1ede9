"""How creatures stand to one another: distance and reach, the squares threatened, and who got no reaction."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from msgspec import Struct

from ...events import Event, Moved, MovePaused, Number, ReactionOffered, Slid, Square
from ..rulebooks.bodies import hostile
from ..rules.draft import Context
from ..rules.threats import in_reach, provoked, threatened_by, threatening, why_no_reaction
from ..space.geometry import corners, gap
from .changes import states_around


class Relation(Struct, frozen=True):
    distance: Number
    hostile: bool
    in_reach: bool
    """Whether `who` can reach the target, along a clear line."""
    clear: bool
    favour: bool
    """Whether attacks on the target have favour."""


def relation(game: Context, who: str, target: str) -> Relation:
    mine, its = game.profile(who), game.profile(target)
    board, metric, at = game.state.board, game.book.metric, game.state.at
    here, there = at[who], at[target]
    return Relation(
        distance=metric.distance(metric.span(gap(here, mine.size, there, its.size))),
        hostile=hostile(mine.sheet, its.sheet),
        in_reach=in_reach(game, who, target),
        clear=target not in mine.elsewhere
        and any(
            board.clear_line(a, b, sight=True)
            for a in corners(here, mine.size)
            for b in corners(there, its.size)
        ),
        favour=game.book.favour(game.state.status[target], its.speeds, board.supports(there, its.size)),
    )


def threats(game: Context, who: str) -> dict[str, tuple[Square, ...]]:
    """Each enemy that could react to a creature now, and the squares that it threatens."""
    move = game.state.moves.get(who)
    foes = [foe for foe in game.profile(who).foes if not why_no_reaction(game, who, move, foe)]
    game.work(sum((foe.size + 2 * foe.reach) ** 3 * (2 + foe.reach) for foe in foes) // 4)
    return {foe.id: threatened_by(game, foe) for foe in foes}


class Spared(Struct, frozen=True):
    """An enemy within reach of a mover that was offered no reaction."""

    who: str
    mover: str
    at: Square
    """The first threatened square that the mover left."""
    reason: str
    action: str


def spared(game: Context, events: Sequence[Event], seat: str | None) -> list[Spared]:
    """Those in the commit that follows a state. A seat is told only of creatures that it then saw."""
    found: dict[tuple[str, str], Spared] = {}
    window = game.state.window
    paused = bool(window and not window.entered)  # The square of a pause is gone over when it pauses.
    provokes = game.book.rules.provoke != "never" and not game.state.exploring
    for event, state, _ in states_around(game.state, events) if provokes else ():
        steps: Sequence[tuple[Square, Square | None, bool]] = []
        if isinstance(event, MovePaused) and not event.entered:
            steps, paused = [(state.at[event.who], None, False)], True
        elif isinstance(event, Moved) and not isinstance(event, Slid):
            move = state.moves[event.who]
            safe = (move.spent + ticks <= move.safe_until for ticks in accumulate(event.prices))
            steps = list(zip((state.at[event.who], *event.path), event.path, safe, strict=False))[paused:]
            paused = False
        elif isinstance(event, ReactionOffered):  # A hidden foe may react after all, on a standing order.
            found = {
                pair: one for pair, one in found.items() if (one.who, one.reason) != (event.who, "hidden")
            }
        for step in steps:
            for one in _leaving(Context(state, game.book, game), event.who, *step, seat):  # type: ignore[attr-defined]
                found.setdefault((one.who, one.mover), one)
    return list(found.values())


def _leaving(
    game: Context, who: str, here: Square, there: Square | None, safe: bool, seat: str | None
) -> Iterator[Spared]:
    state, mover = game.state, game.state.creatures[who]
    move, seen = state.moves[who], state.creatures if seat is None else state.creatures.seen_by(seat)
    foes = [foe for foe in game.profile(who).foes if foe.id in seen] if who in seen else []
    for foe in threatening(game, foes, mover.size, here):
        reason = "safe_action" if safe else why_no_reaction(game, who, move, foe)
        if not reason and there and not provoked(game, [foe], mover.size, here, there):
            reason = "still_in_reach"
        if reason and (there or reason != "already_asked"):  # At a pause, it may be being asked right now.
            yield Spared(foe.id, who, here, reason, move.action)
