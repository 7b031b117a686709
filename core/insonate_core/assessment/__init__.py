"""A scan and a user's corrections in, an assessment out. Only `results` can be imported without torch."""
