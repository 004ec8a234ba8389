"""Chip games on a board."""
