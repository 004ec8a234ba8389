"""The named games and the audits of the sources."""
