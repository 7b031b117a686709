"""Drawing evidence with Qt, for the window and for exports alike."""
