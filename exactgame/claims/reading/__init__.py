"""Turn claims and stored answers into statements. This says what the user meant: it is trusted."""
