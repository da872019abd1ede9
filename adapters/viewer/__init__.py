"""The web page that sets a game up, plays it live, or replays its log.

The JavaScript in `page/` knows no rule. It draws what `reels` gives it, asks what `forms` tells it to,
and is packed into one file by `pages`.
"""

from .pages import live_page
from .pictures import ByStorey, Picture, Pictures
from .reels import frames
from .replays import replay_page
from .scenes import drawn_map

__all__ = ["ByStorey", "Picture", "Pictures", "drawn_map", "frames", "live_page", "replay_page"]
