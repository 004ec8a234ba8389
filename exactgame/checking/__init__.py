"""The kernel: the only code that makes a `Theorem`. It imports no search.

`statements` says what can be proved, and `theorems` holds every rule that proves it. The first
rule, `check`, asks the game's own `Checker`, of which each kind of game has one.
"""
