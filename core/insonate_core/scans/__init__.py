"""Files in, frames out. A file is known by its content, never by its name, and is never written to."""

from insonate_core.scans.opening import is_folder, open_scan, scan_files
from insonate_core.scans.scan import Scan, Still, StripRegion

__all__ = ["Scan", "Still", "StripRegion", "is_folder", "open_scan", "scan_files"]
