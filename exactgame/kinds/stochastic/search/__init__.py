"""The searches for games with states. Nothing here is trusted."""
