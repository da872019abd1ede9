"""Maps: typed in a scenario, or imported from Universal VTT, Tiled and Moving AI files.

Each format's reader draws on a `Canvas`. Then `table` applies the scenario's own paint, walls and doors.
"""

from .pictures import read_picture
from .table import LoadedMap, read_map

__all__ = ["LoadedMap", "read_map", "read_picture"]
