"""The page that replays a log and plays a live game, and what the engine tells it."""

from ...core.viewpoint import Viewpoint
from .bundle import live_page
from .reels import frames
from .replay import replay_page


def svg(viewpoint: Viewpoint) -> str:
    """The board and its creatures, as far as they may be seen from a viewpoint."""
    return viewpoint.svg()


__all__ = ["frames", "live_page", "replay_page", "svg"]
