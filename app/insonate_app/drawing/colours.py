"""Colours that stay legible on a dark scan."""

from insonate_core.terms import Clarity

TEXT, MUTED, ACCENT = "#e4e8ed", "#97a1ad", "#62c4f5"
GREEN, AMBER, RED = "#55d68f", "#f0c352", "#ff7b72"
OF_CLARITY = {Clarity.GOOD: GREEN, Clarity.MODERATE: AMBER, Clarity.POOR: RED}
