"""Maps: typed in a scenario, or imported from Universal VTT, Tiled and Moving AI files."""

from .pictures import read_picture
from .table import Chart, read_map

__all__ = ["Chart", "read_map", "read_picture"]
