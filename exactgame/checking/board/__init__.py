"""Best replies on a board, for a given number of rounds and, by induction, for every number."""
