"""Everything that Footfall raises."""

from collections.abc import Iterable
from typing import Any

from ..events import Number

RULES = {
    "invalid": "A command must be well formed, and name things that exist.",
    "forbidden": "A seat commands only its own creatures; outcomes, dice and forced movement are the host's.",
    "conflict": "A command applies to the version that its sender saw, and its id is used once.",
    "not_your_turn": "A creature acts on its own turn.",
    "no_movement": "A creature has no movement until an action grants some.",
    "action_unfinished": "A move is finished or abandoned before the next action.",
    "action_unavailable": "An action must be paid for, and allowed after those already taken.",
    "not_adjacent": "Each step goes to a neighbouring square.",
    "blocked": "Nothing passes through a solid, a wall or a closed door, or cuts a corner.",
    "locked": "A creature cannot open a locked door.",
    "no_footing": "A creature goes only where its mode of movement holds it.",
    "too_far": "A creature covers no more distance than it has been granted.",
    "off_line": "Some actions confine a move to a line or an area.",
    "enemy_in_the_way": "An enemy's square is closed until the mover wins a way in.",
    "no_way_out": "Entering another creature's square needs enough movement to leave it.",
    "inside_creature": "A move does not end in another creature's square.",
    "occupied": "Two creatures do not share a square.",
    "mode_unavailable": "A creature uses only the modes of movement that it has.",
    "speed_spent": "A switch of mode must leave some distance at the new speed.",
    "reaction_pending": "A paused move waits for every reaction and ruling.",
    "not_awaited": "Only those who were asked may answer, and only once.",
    "nothing_to_undo": "Undo takes back a command that still stands.",
    "nothing_to_redo": "Redo takes back an undo, until a new command is given.",
    "no_route": "A route leads over squares that the creature can enter.",
    "out_of_sight": "A teleport reaches only a square that the creature can see.",
    "overloaded": "A party carries no more load or passengers than its means of travel allow.",
    "unknown_coordinates": "A Jump Drive goes only where someone in the party knows the coordinates.",
    "under_way": "A party arrives from one voyage before it begins another.",
    "unseen": "What is hidden can prevent a command, and is not named.",
    "vetoed": "A game may have rules of its own, beyond its rulebook's.",
    "extension_failed": "A fault in a game's own rules changes nothing.",
    "limit": "Footfall refuses work past its stated limits.",
}


class FootfallError(Exception):
    """The base of all our errors. Its message is written for people."""


class Refused(FootfallError):
    """A command or question that the rules do not allow. Nothing has changed."""

    def __init__(
        self,
        code: str,
        message: str,
        square: tuple[int, ...] | None = None,
        needed: Number | None = None,
        left: Number | None = None,
        rule: str | None = None,
    ) -> None:
        super().__init__(code, message, square, needed, left, rule)
        self.code, self.message, self.rule = code, message, rule or RULES[code]
        self.square, self.needed, self.left = square, needed, left

    def __str__(self) -> str:
        return self.message

    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


class BadInput(FootfallError):
    """A scenario, map or set of rules that cannot be played."""


class StoreError(FootfallError):
    """A store could not do what was asked. The game is as it was."""


class VersionTaken(StoreError):
    """Another writer has stored this version first."""


class UnknownEncounter(StoreError):
    """The store holds no such encounter."""


class DamagedLog(FootfallError):
    """A stored record is not what was written."""

    def __init__(self, version: int, cause: str) -> None:
        super().__init__(version, cause)
        self.version, self.cause = version, cause

    def __str__(self) -> str:
        return f"line {self.version + 1} (version {self.version}) is damaged: {self.cause}"


class Unsupported(FootfallError):
    """A log needs a format or a rulebook that this installation does not have."""


def no_such(kind: str, word: object, valid: Iterable[str]) -> str:
    """A message for a wrong word, which names the nearest valid one and some others."""
    from difflib import get_close_matches  # Slow to import, and needed only for mistakes.

    words, shown = list(valid), str(word)[:100]
    nearest = get_close_matches(shown.casefold(), words, 1)
    guess = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listed = ", ".join(words[:30]) + (", …" if len(words) > 30 else "")
    return f"There is no {kind} '{shown}'.{guess} Valid: {listed or 'none'}."


def unavailable(message: str, rule: str, **figures: Any) -> Refused:
    """The refusal of an action or a journey, under a rule of its own."""
    return Refused("action_unavailable", message, rule=rule, **figures)
