"""A whole game, put together from the parts above.

A `scenario` starts one. `submit` turns a command into a draft of the next commit, and the `referee` stores
that before anyone hears of it. People hold an `encounter` or a `seat`, which are both a `viewpoint`.
`audit` runs a stored log through the same `submit`.
"""
