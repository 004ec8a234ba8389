"""Games with states whose whole parameters are free."""
