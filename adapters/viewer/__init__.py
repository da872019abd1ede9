"""The web page that replays a log or plays a live game.

The JavaScript in `page/` knows no rule. It draws what `reels` gives it, and `pages` packs it into one file.
"""

from .pages import Picture, live_page, replay_page
from .reels import frames

__all__ = ["Picture", "frames", "live_page", "replay_page"]
