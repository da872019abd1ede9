"""The rulebooks. Each is one module that states only how it differs from the defaults.

`options` is the data that a book, a scenario or house rules may set. `base` has the hooks for what data
cannot say, and `party` what a hook can do off the grid. Nothing outside this package names a book.
"""

from .acidquest import AcidQuest
from .eternus import Eternus, EternusAction
from .metanoia import Metanoia, Paradox
from .norova import NorOva
from .unbound import Unbound

__all__ = ["AcidQuest", "Eternus", "EternusAction", "Metanoia", "NorOva", "Paradox", "Unbound"]
