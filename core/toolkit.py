"""What adapters need of the core, beyond what hosts do. It may change between releases."""

from .dice import parse_dice as parse_dice
from .errors import RULES as RULES, no_such as no_such
from .game import protocol as protocol
from .game.audit import Backdated as Backdated, SuppliedDice as SuppliedDice, Unjudged as Unjudged
from .game.extension import (
    ExtensionClasses as ExtensionClasses,
    combined as combined,
    extensions_by_name as extensions_by_name,
)
from .game.protocol import a_page_of as a_page_of, encode as encode
from .game.scenario import bare_board as bare_board
from .game.seat import Participant as Participant, unshared as unshared
from .game.validation import as_stored as as_stored
from .log.reader import UNREADABLE as UNREADABLE, Log as Log, find_encounter as find_encounter
from .log.store import (
    Append as Append,
    not_held as not_held,
    not_in_play as not_in_play,
    not_next as not_next,
    one_page as one_page,
)
from .logging import LOGGER as LOGGER, log as log
from .parsing import keyword as keyword, read_as as read_as
from .questions import requests as requests
from .questions.answers import DoorState as DoorState
from .questions.changes import transitions_from as transitions_from
from .questions.floor_plan import (
    FloorPlan as FloorPlan,
    Storeys as Storeys,
    floor_plan as floor_plan,
    storey_name as storey_name,
)
from .questions.patches import Operation as Operation
from .questions.requests import AnyQuestion as AnyQuestion, Question as Question
from .questions.svg import GREY as GREY, SIDES as SIDES, tile_colour as tile_colour
from .rulebooks.catalogue import (
    BUILT_IN as BUILT_IN,
    DEFAULT as DEFAULT,
    AnyCommand as AnyCommand,
    Recorded as Recorded,
    Rulebooks as Rulebooks,
    rulebooks_by_name as rulebooks_by_name,
)
from .rules.reactions import ATTACK as ATTACK
from .space.board import Board as Board
from .space.geometry import Metric as Metric, ramp as ramp
from .space.walls import Walls as Walls
from .state.machine import PHASES as PHASES, refusals as refusals
from .state.visibility import SPECTATOR as SPECTATOR
from .sums import spelt as spelt, tidy as tidy, total as total
