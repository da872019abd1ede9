"""The state of a game, and the three tables about it.

`machine` says in which phase each event and command may come. `evolve` says what each event does to the
state, and is the only code that changes one. `visibility` says what a seat may see of each. None of them
consults a rulebook, so a log replays without its rules.
"""
