"""Checks. For most, the game waits for the host's ruling; a book with a `check_die` also has skill checks."""

from msgspec.structs import replace

from ...events import (
    Afflicted,
    Challenge,
    ChallengeEnded,
    ChallengeSet,
    Checked,
    MoveAdjusted,
    MoveOpened,
    PassageOpened,
    Ruled,
    Ruling,
    RulingRequested,
)
from .. import commands
from ..commands import Enter
from ..errors import Refused, unavailable
from ..parsing import keyword
from ..rulebooks.bodies import hostile
from ..space.step import Edge
from ..sums import working_of
from .draft import Context, Draft, rule
from .falls import close_move
from .forced import shove
from .modes import can_begin, too_far, used_up
from .occupancy import occupants
from .passing import close_if_over
from .paths import resume_path
from .steps import priced_among
from .threats import in_reach, pause, provoke_in_place, why_no_reaction
from .travel.party import Travellers
from .turns import resume


def ask_for_ruling(draft: Draft, ruling: Ruling, success: bool | None) -> None:
    """Ask for a ruling, and give it at once if the host already has."""
    draft.emit(RulingRequested(ruling.who, ruling))
    if success is not None:
        apply_ruling(draft, ruling, success)


def apply_ruling(draft: Draft, ruling: Ruling, success: bool) -> None:
    state, who = draft.state, ruling.who
    draft.emit(Ruled(who, ruling.about, success))
    if not state.rulings:
        resume(draft, state.actor)
    if ruling.risk and not success:
        draft.emit(Afflicted(who, ruling.risk))
    elif ruling.path is not None:
        _resume_or_close(draft, ruling, success)
    elif ruling.opens:
        mode, move = ruling.opens
        sheet, at = state.creatures[who], state.at[who]
        # The host may have moved the creature while it waited.
        able = can_begin(state.board, mode, at, draft.profile(who))
        if success and sheet.can_move and able:
            draft.emit(MoveOpened(who, mode, move))
    elif ruling.target and (action := draft.book.rules.actions.get(ruling.about)) and action.pushes:
        if success and in_reach(draft, who, ruling.target):  # The host may have moved either meanwhile.
            shove(draft, who, ruling.target, action.pushes)
    elif ruling.target and who in state.moves and draft.book.actions[state.moves[who].action].tumbles:
        _tumble(draft, who, ruling.target, success)
    elif ruling.target and success:
        draft.emit(PassageOpened(who, ruling.target))
    elif ruling.target:
        _fail_entry(draft, who, ruling.target)
    if who == state.actor:
        close_if_over(draft, who)


def _resume_or_close(draft: Draft, ruling: Ruling, success: bool) -> None:
    who, move = ruling.who, draft.state.moves[ruling.who]
    if not success:
        close_move(draft, who, ruling.about)
        return
    if move.heading:
        draft.emit(MoveAdjusted(who, replace(move, heading=None), 0, ruling.about))
    if ruling.path:
        resume_path(draft, who, ruling.path, answered=False)


@rule
def enter(draft: Draft, command: Enter) -> None:
    """Try for a way into an enemy's square: a free action within a move."""
    state, who, target = draft.state, command.who, command.target
    foe = draft.profile(target).sheet
    move = state.moves[who]
    tumbling = [name for name, action in draft.book.rules.actions.items() if action.tumbles]
    if not (draft.book.rules.enter or tumbling):
        raise draft.book.has_no("way into an enemy's square")
    if move.through or not (draft.book.rules.enter or move.action in tumbling):
        rule = f"Each '{tumbling[0]}' has one attempt to enter an enemy's square."
        raise unavailable(f"{who} cannot try for {target}'s square in this move.", rule)
    if not hostile(state.creatures[who], foe) or target in state.status[who].passages:
        raise Refused("invalid", f"{target}'s square is not closed to {who}.")
    if (step := _step_into(draft, who, target)) is None:
        raise Refused("not_adjacent", f"{who} is not one step from {target}.", state.at[target])
    if move.spent + step[1] > move.limit:
        raise too_far(draft, who, move, step[0], draft.book.metric.between(move.spent, move.spent + step[1]))
    ask_for_ruling(draft, Ruling(who, "enter", target), command.success)


def _step_into(game: Context, who: str, target: str) -> Edge | None:
    steps, move, at = game.steps(who), game.state.moves[who], game.state.at[who]
    move = replace(move, through=target) if game.book.actions[move.action].tumbles else move
    into = (
        priced_among(game, game.profile(who), move, steps.gait, at, step, others)
        for step in steps.exits(at)
        if target in (others := occupants(game, who, step[0]))
    )
    return min(into, key=lambda step: step[1], default=None)


def _tumble(draft: Draft, who: str, target: str, success: bool) -> None:
    """A failure ends the move, and provokes as leaving the square would."""
    move = draft.state.moves[who]
    if success:
        draft.emit(MoveAdjusted(who, replace(move, through=target), 0, "enter"))
    else:
        draft.emit(
            MoveAdjusted(who, replace(used_up(draft, move), through=None), -draft.left(move), "tumble")
        )
        provoke_in_place(draft, who)


def _fail_entry(draft: Draft, who: str, target: str) -> None:
    """A failed entry loses the step's price, and provokes that foe."""
    state = draft.state
    if step := _step_into(draft, who, target):
        move, foe = state.moves[who], state.creatures[target]
        price = draft.book.metric.straight if foe.hidden else step[1]  # The true one would place the foe.
        after = replace(move, spent=min(move.spent + price, move.limit))
        draft.emit(MoveAdjusted(who, after, round(draft.left(after) - draft.left(move), 6), "enter"))
        if foe in draft.profile(who).foes and not why_no_reaction(draft, who, move, foe):
            pause(draft, who, (), [target])


# Skill checks, which Footfall does roll


def _die(game: Context) -> str:
    if (die := game.book.rules.check_die) is None:
        raise game.book.has_no("skill checks for Footfall to roll")
    return die


def roll_check(draft: Draft, who: str, skill: str, dc: int, modifier: int | None = None) -> bool:
    if modifier is None:
        modifier = draft.book.modifier(draft.profile(who).stats, skill)
    party = Travellers(draft, [who])
    total = draft.book.check_total(party, party.members[0], skill, _die(draft), modifier)
    draft.emit(Checked(who, skill, dc, int(total), total >= dc, working_of(total)))
    return total >= dc


@rule
def check(draft: Draft, command: commands.Check) -> None:
    draft.profile(command.who)
    _die(draft)
    challenge = draft.state.challenge
    dc = challenge.dc if challenge and command.dc is None else command.dc
    if dc is None:
        raise Refused("invalid", "A check needs the host's `dc`, of its own or from an open challenge.")
    success = roll_check(draft, command.who, keyword(command.skill), dc, command.modifier)
    if challenge:
        tally = replace(challenge, passed=challenge.passed + success, failed=challenge.failed + (not success))
        draft.emit(ChallengeSet(tally))
        if tally.passed == tally.successes or tally.failed == tally.failures:
            draft.emit(ChallengeEnded(tally.name, success))


@rule
def challenge(draft: Draft, command: commands.Challenge) -> None:
    """A new challenge takes the place of an open one, which is lost."""
    _die(draft)
    if abandoned := draft.state.challenge:
        draft.emit(ChallengeEnded(abandoned.name, False))
    draft.emit(ChallengeSet(Challenge(command.name, command.successes, command.failures, command.dc)))
