"""Comparisons of sums and powers, for all values of several whole names at once.

`cases` splits the names into cases, in each of which `closed_forms` and `sums` remove every sum.
What is left are polynomial inequalities, which `feasible` decides. `steps` is the way in.
"""
