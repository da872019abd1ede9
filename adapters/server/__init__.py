"""Games over HTTP and WebSocket: an ASGI app to mount in a server of one's own, or to run alone."""

from .access import HOST, SPECTATOR, Access, seats_of
from .app import Server
from .clocks import Timeouts
from .tokens import secret_in

__all__ = ["HOST", "SPECTATOR", "Access", "Server", "Timeouts", "seats_of", "secret_in"]
