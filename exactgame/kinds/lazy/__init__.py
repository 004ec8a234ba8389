"""Trees that are held as their rules, and never built whole."""
