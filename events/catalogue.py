"""The union of every event that a log can hold."""

from typing import TYPE_CHECKING, Union

from . import changes, effects, extensions, journeys, moves, reactions, turns
from .values import Event, tagged

if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = Union[*tagged(Event, turns, moves, reactions, journeys, changes, effects, extensions)]
