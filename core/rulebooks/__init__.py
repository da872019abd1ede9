"""The rulebooks. Each is one module that states only how it differs from the defaults.

`options` is the data that a book, a scenario or house rules may set. `base` has the hooks for what data
cannot say, and `party` what a hook can do off the grid. Nothing outside this package names a book.
"""

from .acidquest import AcidQuest, AcidQuestStats
from .eternus import Eternus, EternusAction, EternusStats
from .metanoia import Metanoia, MetanoiaStats, Paradox, Repair
from .norova import NorOva, NorOvaStats
from .pf2 import Pf2, Pf2Stats
from .srd5 import Srd5, Srd5Stats
from .unbound import Unbound, UnboundStats

__all__ = [
    "AcidQuest",
    "AcidQuestStats",
    "Eternus",
    "EternusAction",
    "EternusStats",
    "Metanoia",
    "MetanoiaStats",
    "NorOva",
    "NorOvaStats",
    "Paradox",
    "Pf2",
    "Pf2Stats",
    "Repair",
    "Srd5",
    "Srd5Stats",
    "Unbound",
    "UnboundStats",
]
