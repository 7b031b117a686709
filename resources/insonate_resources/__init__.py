"""Files that ship with Insonate."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
ICON = Path(__file__).parent / "icon.svg"
LESSONS = Path(__file__).parent / "lessons"
SAMPLES = Path(__file__).parent / "samples"
GRAPHS = Path(__file__).parent / "graphs"
