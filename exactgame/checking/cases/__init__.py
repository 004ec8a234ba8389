"""The templates that prove a strategy of a formula matrix for every size at once.

`templates` states what must hold, as comparisons of sums. `cases` splits the parameters and the
reply into cases, in each of which `closed_forms` and `sums` remove every sum. What is left are
polynomial inequalities, which `feasible` decides.
"""
