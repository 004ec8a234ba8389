"""What each kind of game plugs into the commands: its reader, checker and descriptions."""
