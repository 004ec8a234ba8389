"""Tables of solutions over parameter values."""
