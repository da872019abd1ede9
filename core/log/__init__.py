"""The log: where a game's records are kept, how they are read, and the state at any of them.

`store` is the interface that adapters implement. `reader` checks hashes as it decodes. `history` replays
events to find a state, with `snapshots` to save it most of the work. Nothing here consults a rule.
"""
