"""Looking back over a whole archive."""
