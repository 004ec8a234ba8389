"""How the value depends on one parameter: the search, and the result of `study`."""
