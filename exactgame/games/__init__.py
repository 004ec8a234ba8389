"""Immutable games and their strategies. Player 0 maximises and player 1 minimises."""
