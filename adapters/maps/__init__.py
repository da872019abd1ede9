"""Maps: typed in a scenario, or imported from Universal VTT, Tiled and Moving AI files."""

from .pictures import read_picture

__all__ = ["read_picture"]
