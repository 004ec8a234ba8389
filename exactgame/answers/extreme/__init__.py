"""Every extreme optimal strategy of a finite game."""
