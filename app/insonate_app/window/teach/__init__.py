"""Teach mode: the virtual scanner, lessons, the quiz and the presentation view."""
