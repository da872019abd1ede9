"""All that happens off the grid: journeys, rests and waiting.

`journeys` has the commands, and gathers the party for each. The figures are each book's own, and its
hooks work them out through the `party`.
"""
