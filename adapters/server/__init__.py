"""Games over HTTP and WebSocket: an ASGI app to mount in a server of one's own, or to run alone.

`app` is what a host calls. A request goes through `routes`, where `auth` says who sent it,
to a game that `games` holds in memory. `clocks` plays for whoever takes too long.
"""

from .app import Server
from .auth import HOST, SPECTATOR, Access, seats_of, secret_in
from .clocks import Timeouts

__all__ = ["HOST", "SPECTATOR", "Access", "Server", "Timeouts", "seats_of", "secret_in"]
