"""Geometry: the board, lines, distance and search. It knows nothing of creatures or turns."""
