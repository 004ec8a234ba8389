"""The search for thresholds. Nothing here is trusted."""
