"""The referee: commands, rules, history, questions and audit. It has no I/O and no clock.

This module has every name that a host needs; `toolkit` has the rest of what adapters use. Each part of the
core imports only those before it: `space`, `state`, `rulebooks`, `rules`, `log`, `questions`, `game`.
"""

from typing import TYPE_CHECKING

from ..events import (
    Commit as Commit,
    Creature as Creature,
    Door as Door,
    Map as Map,
    Storey as Storey,
    Tile as Tile,
    Trap as Trap,
    Wall as Wall,
)
from .commands import *
from .commands import (
    Area as Area,
    BetweenMoves as BetweenMoves,
    Choice as Choice,
    Movement as Movement,
    Until as Until,
)
from .errors import (
    BadInput as BadInput,
    DamagedLog as DamagedLog,
    FootfallError as FootfallError,
    Refused as Refused,
    StoreError as StoreError,
    UnknownEncounter as UnknownEncounter,
    Unsupported as Unsupported,
    VersionTaken as VersionTaken,
)
from .game.audit import (
    Audit as Audit,
    Backdated as Backdated,
    SuppliedDice as SuppliedDice,
    Unjudged as Unjudged,
    audit as audit,
)
from .game.encounter import Encounter as Encounter
from .game.extension import Extension as Extension, answer as answer, rule as rule, veto as veto
from .game.host import Host as Host
from .game.reports import Report as Report
from .game.scenario import Scenario as Scenario
from .game.seat import Seat as Seat
from .game.viewpoint import Viewpoint as Viewpoint
from .log.store import MemoryStore as MemoryStore, Store as Store
from .questions.answers import (
    AwaitedRuling as AwaitedRuling,
    BoardState as BoardState,
    CreatureState as CreatureState,
    DoorState as DoorState,
    OpenWindow as OpenWindow,
    Permission as Permission,
    Receipt as Receipt,
    Route as Route,
    Situation as Situation,
)
from .questions.changes import Transition as Transition
from .questions.preview import Preview as Preview, Provocation as Provocation, Step as Step
from .questions.threats import Relation as Relation, Spared as Spared
from .rulebooks import *
from .rulebooks.base import Rulebook as Rulebook
from .rulebooks.bodies import Body as Body, Entry as Entry, JumpRange as JumpRange, Stats as Stats
from .rulebooks.catalogue import Amend as Amend, Batch as Batch, Custom as Custom, Travel as Travel
from .rulebooks.options import Action as Action, Rules as Rules, Scale as Scale
from .rulebooks.party import Member as Member, Party as Party
from .state.model import Status as Status
from .sums import Sum as Sum

if not TYPE_CHECKING:  # A star import must not bring in `game` or `logging`.
    __all__ = [
        name
        for name, value in globals().items()
        if name[0] != "_" and getattr(value, "__module__", "").startswith("footfall.")
    ]
