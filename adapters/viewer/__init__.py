"""The page that replays a log and plays a live game, and what the engine tells it."""

from .bundle import live_page
from .reels import frames
from .replay import Picture, replay_page

__all__ = ["Picture", "frames", "live_page", "replay_page"]
