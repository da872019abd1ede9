"""What the stores that outlast the process have in common."""

from datetime import UTC, datetime
from functools import partial

from ...core import Store


class DurableStore(Store):
    """It supplies the clock that the core lacks."""

    clock = staticmethod(partial(datetime.now, UTC))
    can_remove = True
