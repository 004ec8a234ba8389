"""Value iteration on beliefs, and the automata and potentials that come of it."""
