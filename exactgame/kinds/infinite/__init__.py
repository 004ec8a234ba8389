"""Matrix games in which a player may name any whole number."""
