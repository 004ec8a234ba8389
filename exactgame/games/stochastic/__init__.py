"""Games with states: written out, or given by indexed rules."""
