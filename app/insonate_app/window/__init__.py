"""The window. `session` holds its state, `workers` do all that is slow, and the rest show or edit that state."""
