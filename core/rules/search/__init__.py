"""Reachable and routes.

Both use the board's bitboards where they can, and otherwise go square by square in `dijkstra`: for √2
diagonals, free descents, slippery ground, leaps, confined moves, and routes that switch modes. Either way,
`overlay` says what creatures change.
"""
