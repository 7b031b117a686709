"""Files that ship with Insonate."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
LESSONS = Path(__file__).parent / "lessons"
SAMPLES = Path(__file__).parent / "samples"
