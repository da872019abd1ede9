"""The fast search, which holds no rule of its own.

A bitboard is an integer with one bit for each square of a `box`. `survey` asks the real step function about
a few squares, and gives each answer to all the squares that are alike. `compiler` turns those answers into
a bitboard for each direction and price, which `masks` keeps. `flood` then moves every square of equal cost
with one shift, and `bends` finds long ways without visiting the squares between.
"""
