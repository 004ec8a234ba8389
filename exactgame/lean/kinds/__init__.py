"""How each kind of game is stated in Lean, and the hints that its checker takes."""
