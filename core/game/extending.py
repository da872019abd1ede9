"""Running a game's extensions within one command.

A refusal is free, so it must tell a seat nothing of secrets or of dice. A seat's command is therefore tried
first on its view, and only that trial can refuse it. The trial ends, with no objection, where a rule rolls a
die or fails for want of a secret. Then the command is played on the whole game, where a refusal by an
extension becomes the event `Prevented`, and what was paid or rolled stands.

Previews and `legal` are trials too. Answers to events run only in play.
"""

from collections.abc import Iterator
from logging import ERROR
from typing import TYPE_CHECKING, Any

from ...events import CreatureRemoved, Extended, Prevented, limits
from ..commands import Choice, Command
from ..errors import RULES, Refused
from ..logging import log
from ..rulebooks.catalogue import Custom
from ..rules.draft import Draft, Rule
from .extension import Handler
from .host import Host
from .lines import Fault, Lines
from .validation import as_declared

if TYPE_CHECKING:
    from .scenario import Basis

FAILED = "extension_failed"


class _CannotTell(BaseException):
    """A trial has come to something that it may not know."""


class Extending:
    """The extensions' part in one command, or in one trial of it, whose draft has no seed."""

    def __init__(self, basis: "Basis", version: int, seat: str | None) -> None:
        assert basis.extensions
        self.basis, self._extensions, self.version, self._seat = basis, basis.extensions, version, seat
        self._lines, self.stopped = Lines(), False
        self._running: list[Host] = []
        self._acts = self._answered = 0

    def anew(self) -> "Extending":
        return Extending(self.basis, self.version, self._seat)

    def as_declared(self, command: Command) -> Command:
        return as_declared(command, self._extensions.commands) if type(command) is Custom else command

    def apply(self, built_in: Rule, draft: Draft, command: Command) -> None:
        """Run an admitted command's vetoes, and then its rule."""
        own = self._extensions.rules.get(type(command))
        try:
            self.veto(draft, command)
            if own:
                if (mark := Extended(own.extension)) not in draft.events:
                    draft.emit(mark)
                self._run(own, draft, command)
        except _CannotTell:
            if self._running:
                raise
            self.stopped = True
        except Refused as refusal:
            if self._running or self._seat is None or draft.seed is None or refusal.code in (FAILED, "limit"):
                raise
            who = getattr(command, "who", None)
            draft.emit(Prevented(str(command.__struct_config__.tag), who, refusal.message))
            self.stopped = True
        else:
            if not own:
                built_in(draft, command)

    def veto(self, draft: Draft, command: Command) -> None:
        for handler in self._extensions.handlers("veto", type(command)):
            self._run(handler, draft, command)

    def answer(self, draft: Draft) -> None:
        """Once a command is complete, answer each of its events in turn, and then those of the answers."""
        while draft.seed is not None and not self._running and self._answered < len(draft.events):
            event = draft.events[self._answered]
            self._answered += 1
            for handler in self._extensions.handlers("answer", type(event)):
                who = getattr(event, "who", None)
                if not who or who in draft.state.creatures or type(event) is CreatureRemoved:
                    self._run(handler, draft, event)

    def offers(self, draft: Draft, who: str, may_act: bool) -> Iterator[Command]:
        for handler in self._extensions.offers:
            offered = self._run(handler, draft, who) or ()
            yield from (command for command in offered if may_act or not isinstance(command, Choice))

    def count_act(self, host: Host, handler: Handler) -> None:
        if handler.role in ("veto", "offers") or self._running[-1:] != [host]:
            raise TypeError("Only a rule or an answer can change the game, and only while it runs")
        if len(self._running) > limits.EXTENSION_DEPTH:
            raise Fault(f"its commands gave one another more than {limits.EXTENSION_DEPTH} deep")
        self._acts += 1
        if self._acts > limits.EXTENSION_ACTS:
            raise Fault(
                f"it gave more than {limits.EXTENSION_ACTS:,} commands, rolls and lines in one commit"
            )

    def meet_dice(self, draft: Draft) -> None:
        if draft.seed is None:
            raise _CannotTell

    def _run(self, handler: Handler, draft: Draft, subject: object) -> Any:
        self._running.append(host := Host(self, draft, handler, subject))
        try:
            with self._lines:
                found = handler.call(host, subject)
                return list(found) if handler.role == "offers" else None
        except Refused as refusal:
            if handler.role in ("answer", "offers") and refusal.code != "limit":
                return self._fail(handler, draft, refusal)
            if refusal.code not in RULES:  # Clients know only Footfall's codes.
                refusal.code = "vetoed"
            raise
        except (Exception, Fault, SystemExit) as error:
            return self._fail(handler, draft, error)
        finally:
            self._running.pop()

    def _fail(self, handler: Handler, draft: Draft, error: BaseException) -> None:
        if self._seat is not None and draft.seed is None:  # On a seat's view, a secret may be what it lacks.
            if handler.role == "rule":
                raise _CannotTell
            return
        if len(self._running) > 1:  # The method that gave this command must not take it for a refusal.
            raise error if isinstance(error, Fault) else Fault(f"{handler.name} raised {error!r}") from error
        log(ERROR, FAILED, exc_info=error, extension=handler.extension, version=self.version)
        if self._seat is not None:
            raise Refused(FAILED, "The game's own rules failed, and nothing has changed.") from None
        cause = error if isinstance(error, Fault) else f"{type(error).__name__}: {error}"
        message = f"The extension '{handler.extension}' failed in {handler.name}: {str(cause).rstrip('.')}."
        raise Refused(FAILED, message) from error
