"""What an automaton secures on a board with a delay."""
