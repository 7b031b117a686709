"""Files that ship with Insonate."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
SAMPLES = Path(__file__).parent / "samples"
