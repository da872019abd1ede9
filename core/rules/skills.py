"""Skill checks against the host's DC, and challenges made of them."""

from msgspec.structs import replace

from ...events.journeys import Challenge, ChallengeEnded, ChallengeSet, Checked
from .. import commands
from ..draft import Draft
from ..errors import Refused
from ..reading import keyword


def _die(draft: Draft) -> str:
    if (die := draft.book.rules.check_die) is None:
        raise Refused("action_unavailable", f"{draft.book.title} has no skill checks for Footfall to roll.")
    return die


def roll_check(draft: Draft, who: str, skill: str, dc: int, modifier: int | None = None) -> bool:
    if modifier is None:
        modifier = draft.book.modifier(draft.profile(who).stats, skill)
    total = draft.roll(who, _die(draft), skill).total + modifier
    draft.emit(Checked(who, skill, dc, total, total >= dc))
    return total >= dc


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


def challenge(draft: Draft, command: commands.Challenge) -> None:
    """A new challenge takes the place of an open one, which is lost."""
    _die(draft)
    if abandoned := draft.state.challenge:
        draft.emit(ChallengeEnded(abandoned.name, False))
    draft.emit(ChallengeSet(Challenge(command.name, command.successes, command.failures, command.dc)))
