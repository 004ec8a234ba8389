"""Chip games on a cycle, their paths, and their flow form."""
