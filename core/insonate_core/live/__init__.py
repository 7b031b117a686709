"""Guidance while scanning, from a stream of frames."""
