"""The questions as they are sent. Each is a method of `Viewpoint`, with these arguments."""

from typing import Any, Literal, dataclass_transform

from msgspec import Struct, field
from msgspec.structs import asdict

from ...events import Amount, Column, Mode, Name, Place
from ..rulebooks.catalogue import AnyCommand


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Question(
    Struct, frozen=True, kw_only=True, tag_field="ask", omit_defaults=True, forbid_unknown_fields=True
):
    version: Amount | None = None
    """Ask it of the game as it was then."""
    by: Name | None = None
    """The seat in whose view the host asks it."""

    def arguments(self) -> dict[str, Any]:
        """Its own fields."""
        return {name: value for name, value in asdict(self).items() if name not in Question.__struct_fields__}


class AskState(Question, tag="state"):
    pass


class AskBoard(Question, tag="board"):
    pass


class AskRules(Question, tag="rules"):
    pass


class AskPatch(Question, tag="patch"):
    since: Amount | None = None


class AskReachable(Question, tag="reachable"):
    who: Name
    action: Name | None = None
    mode: Mode | None = None
    hold: bool = False
    target: Name | None = None
    seconds: Amount | None = None
    area: Column | None = None
    switching: bool = False
    safe: bool = False
    jumping: bool = False


class AskRoute(Question, tag="route"):
    who: Name
    to: Place
    switching: bool = False
    safe: bool = False
    jumping: bool = False


class AskPreview(Question, tag="preview"):
    command: AnyCommand


class AskRelation(Question, tag="relation"):
    who: Name
    target: Name


class AskRates(Question, tag="rates"):
    who: Name


class AskLegal(Question, tag="legal"):
    who: Name | None = None


class AskUndo(Question, tag="can_undo"):
    to: Literal["turn"] | Amount | None = None


class AskThreatened(Question, tag="threatened"):
    who: Name


class AskSpared(Question, tag="spared"):
    pass


class AskReceipt(Question, tag="receipt"):
    pass


class AskCommits(Question, tag="commits"):
    since: Amount = 0
    until: Amount | None = None


AnyQuestion = (
    AskState
    | AskBoard
    | AskRules
    | AskPatch
    | AskReachable
    | AskRoute
    | AskPreview
    | AskRelation
    | AskRates
    | AskLegal
    | AskUndo
    | AskThreatened
    | AskSpared
    | AskReceipt
    | AskCommits
)
