"""The rulebooks that come with Footfall, and the commands of all of them together.

A request is read before its game is known, so there is one `Travel` with the fields of every book.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Union

from msgspec import Meta, defstruct
from msgspec.structs import fields

from ...events import Amount, Mode, Name, limits, tagged
from .. import commands
from ..commands import HOST_ONLY, Command, Journey, Redo, Undo, Upgrade
from .acidquest import AcidQuest
from .base import Rulebook
from .eternus import Eternus
from .metanoia import Metanoia
from .norova import NorOva
from .pf2 import Pf2
from .srd5 import Srd5
from .unbound import Unbound

Rulebooks = Iterable[type[Rulebook]]

BUILT_IN: tuple[type[Rulebook], ...] = (Unbound, AcidQuest, NorOva, Eternus, Metanoia, Srd5, Pf2)
DEFAULT = BUILT_IN[0].name


def rulebooks_by_name(others: Rulebooks = ()) -> dict[str, type[Rulebook]]:
    """The built-in books and any others."""
    return {book.name: book for book in (*BUILT_IN, *others)}


class Custom(Command, tag="custom"):
    """An extension's command as it is stored, so that a log can be read without the extension."""

    open_to_seats = True
    name: Name
    fields: dict[str, Any] = {}


if TYPE_CHECKING:
    Play = Command

    class Travel(Journey):
        def __init__(
            self,
            party: Iterable[str],
            scale: str | None = None,
            periods: int = 1,
            mode: Mode | None = None,
            **fields: Any,
        ) -> None: ...
else:
    _OWN = {
        f.name: (f.name, f.type, f.default)
        for book in BUILT_IN
        for f in fields(book.journey)
        if f.name not in Journey.__struct_fields__
    }
    Travel = defstruct("Travel", _OWN.values(), bases=(Journey,), module=__name__, tag="travel")
    _SHARED = [kind for kind in tagged(Command, commands) if kind not in (Journey, Undo, Redo, Upgrade)]
    Play = Union[*_SHARED, Travel, Custom, *(kind for book in BUILT_IN for kind in book.commands)]


class Batch(Command, tag="batch"):
    """All or none: one commit, and one undo."""

    open_to_seats = True
    commands: Annotated[tuple[Play, ...], Meta(min_length=1, max_length=limits.BATCH)]
    seat: Annotated[Name | None, HOST_ONLY] = None
    """The seat whose request the host is carrying out. It is only recorded: the rights are the host's."""


class Amend(Command, tag="amend"):
    """Replace the command at a version or, without `command`, strike it. Those after it are decided again."""

    version: Amount
    command: Play | Batch | None = None


if TYPE_CHECKING:
    AnyCommand = Command
    Recorded = Command
else:
    AnyCommand = Play | Batch | Undo | Redo | Amend
    Recorded = AnyCommand | Upgrade
    """Any command that a log can hold."""
