"""Questions about a game, which change nothing.

`requests` has them as they are sent, and `answers` the state as callers see it. Each question is answered by
the rules that would decide the command, on a read-only context or a throwaway draft.
"""
