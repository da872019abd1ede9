"""The grid: the board, thin walls, distance, and what one step costs.

This is the only part that knows that the grid is square. It knows nothing of turns or of other creatures,
so whatever it works out about a board is shared by every game on that board.
"""
