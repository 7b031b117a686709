"""Training and evaluating the models on a clinic's own labelled scans."""
