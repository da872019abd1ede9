"""The rulebooks that come with Footfall."""

from collections.abc import Iterable

from .acidquest import AcidQuest
from .base import Rulebook
from .eternus import Eternus
from .metanoia import Metanoia
from .norova import NorOva
from .unbound import Unbound

BUILT_IN: tuple[type[Rulebook], ...] = (Unbound, AcidQuest, NorOva, Eternus, Metanoia)
DEFAULT = BUILT_IN[0].name


def shelf(others: Iterable[type[Rulebook]] = ()) -> dict[str, type[Rulebook]]:
    """The built-in books and any others, by name."""
    return {book.name: book for book in (*BUILT_IN, *others)}
