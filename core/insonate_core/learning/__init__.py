"""What the networks share: their trunk, weights files, device and training loop."""
