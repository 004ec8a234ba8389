"""Look for theorems, and put them into words. Nothing here is trusted."""
