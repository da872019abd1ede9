"""The rules that all books share, one concept to a module.

A rule is a function of a `Draft` and a command. It reads the draft's state, and either emits events or
raises `Refused`. `decide` is the way in. A book changes what a rule does through its options and hooks.
"""
