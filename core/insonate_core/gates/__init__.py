"""Where to put the gate: Faster R-CNN with a branch for the vessel's angle."""
