"""Boards with a delay: Gleason's game and its kin."""
