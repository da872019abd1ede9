"""Games over HTTP and WebSocket: an ASGI app to mount in a server of one's own, or to run alone.

`app` is what a host calls. A request goes through `routes` or `streams`, where `auth` and `tokens` say who
sent it, to a game that `games` holds in memory. `clocks` plays for whoever takes too long.
"""

from .app import Server
from .auth import seats_of
from .clocks import Timeouts
from .tokens import HOST, SPECTATOR, Access, host_named, secret_in

__all__ = ["HOST", "SPECTATOR", "Access", "Server", "Timeouts", "host_named", "seats_of", "secret_in"]
