"""What a strategy guarantees in a game on the unit square."""
