"""What the stores that outlast the process have in common."""

from datetime import UTC, datetime
from functools import partial

from ...core import Store
from ...core.toolkit import Log


class DurableStore(Store):
    """It supplies the clock that the core lacks."""

    clock = staticmethod(partial(datetime.now, UTC))
    can_remove = True

    def origin(self, encounter: str) -> str:
        """A game that 0.1.0 began has none, so that the links to it go on working."""
        header = Log(self, encounter).header()
        return header.hash if header.format > 1 or header.earlier_seeds else ""
