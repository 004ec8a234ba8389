"""What a strategy secures in a game with states."""
