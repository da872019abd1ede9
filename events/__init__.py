"""What can happen in a game, and how it is stored.

An event is a frozen struct that says what happened, and nothing of why. Its tag and its defaults are part
of the log's format. Every event, and every value in one, can be imported from here.
"""

from .catalogue import AnyEvent as AnyEvent
from .changes import *
from .creatures import *
from .effects import *
from .extensions import *
from .journeys import *
from .moves import *
from .reactions import *
from .records import Commit as Commit
from .terrain import *
from .turns import *
from .values import *
