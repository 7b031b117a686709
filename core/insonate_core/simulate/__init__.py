"""Seeded scans with exact truth: cords, spectra and whole scanner screens."""
