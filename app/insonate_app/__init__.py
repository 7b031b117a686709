"""The window and the command line. Neither holds clinical logic."""
