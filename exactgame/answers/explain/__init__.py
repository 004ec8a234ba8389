"""Worked solutions, by the methods of the classroom."""
